#include "sim/simulation.h"

#include <algorithm>
#include <map>

#include "sim/caching/invalidator.h"
#include "sim/caching/upkeep.h"
#include "sim/lake/writer.h"
#include "sim/prefetcher.h"
#include "sim/queries.h"
#include "sim/upcoming_events.h"

namespace lakesim {
namespace {

// The backlog at which a run is stopped. It bounds memory, and no burst that clears comes near it.
constexpr std::int64_t kMostWaitingQueries = 100'000;
constexpr std::int64_t kMostWaitingPartitions = 4'000'000;
constexpr std::size_t kMostQueuedCalls = 4'000'000;

// A queue this long that has grown without a break for half of the period is not going to clear.
constexpr std::size_t kHopelessQueue = 20;
constexpr Duration kShortestTrend = std::chrono::minutes(10);

constexpr std::uint64_t kEventsBetweenReports = 1 << 16;

class Simulation {
 public:
  explicit Simulation(const RunSettings& run)
      : run_(&run),
        world_(run),
        loader_(world_, run.key.with("jitter"),
                [this](Requester& query) { queries_.resume(static_cast<Query&>(query)); }),
        invalidator_(world_, run.key.with("polls")),
        editor_(world_.lake, world_.kernel, invalidator_),
        writer_(world_.lake, editor_, world_.kernel),
        lookups_(world_, loader_),
        planner_(world_, lookups_),
        scans_(world_, editor_),
        queries_(world_, planner_, scans_, run),
        upkeep_(world_, loader_, run.key.with("upkeep")),
        prefetcher_(world_) {
    world_.kernel.schedule<&Simulation::pass_edge>(run.period.start, Phase::expiry, this, 0);
  }

  RunResult run() {
    Kernel& kernel = world_.kernel;
    UpcomingEvents source(
        world_.workload.events(run_->key.with("workload")), run_->first_query_at,
        [&](std::span<const Event> batch) { prefetcher_.prepare_for(batch); },
        run_->has_spare_thread);
    const Event* event = source.next();
    for (std::uint64_t count = 0; !overloaded_ && (event != nullptr || !kernel.idle());) {
      const bool from_kernel =
          event == nullptr ||
          (!kernel.idle() &&
           kernel.has_due_by(event->at, event->is_write() ? Phase::write : Phase::arrival));
      const Time next = from_kernel ? kernel.next_time() : event->at;
      // From then on only writes can change a result.
      const bool all_planned =
          period_ended_ && queries_.all_open_are_reading() && run_->period.is_over(next);
      if (all_planned && queries_.open() == 0) {
        break;
      }
      if (all_planned) {
        source.end_queries();
      }
      if (from_kernel) {
        kernel.run_next();
      } else if (all_planned && event->is_query()) {
        event = source.next();  // It was made before the source was told to stop.
        continue;
      } else {
        kernel.advance_to(next);
        take(*event);
        event = source.next();
      }

      reuse_retired_keys();
      world_.lake.free_idle_locations();
      if (world_.lake.dropped_partitions().is_search_due()) {
        reuse_partition_keys();
      }
      if (++count % kEventsBetweenReports == 0) {
        report_progress();
      }
    }
    return result();
  }

 private:
  void take(const Event& event) {
    if (event.is_write()) {
      const bool is_moved =
          run_->moves_instead_of_overwriting && event.style->action == Action::overwrite_in_place;
      take_write(is_moved ? as_move(event) : event);
    } else {
      queries_.arrive(event);
      overloaded_ = planner_.waiting_queries() > kMostWaitingQueries ||
                    planner_.waiting_partitions() > kMostWaitingPartitions ||
                    longest_queue() > kMostQueuedCalls;
    }
  }

  Event as_move(Event overwrite) {
    const WriteStyle& style = *overwrite.style;
    const WriteStyle moving{
        .action = Action::move_partition, .select = style.select, .takes = style.takes};
    overwrite.style = &moving_styles_.try_emplace(&style, moving).first->second;
    return overwrite;
  }

  void take_write(const Event& event) {
    if (run_->period.contains(event.at) && !event.is_outside_period &&
        event.style->action != Action::refresh_table) {
      Recorder::table_written(world_.lake.table(event.table), event);
    }
    if (event.style->own && !event.is_outside_period) {
      planner_.look_up_for_writer(event);
    }
    writer_.start(event);
  }

  std::size_t longest_queue() const {
    return std::max(world_.metastore.queue_length(), world_.object_store.queue_length());
  }

  // Closes the bin that ends here, if one does, and opens the next.
  void pass_edge(std::uint64_t edge) {
    const Period& period = run_->period;
    const Bin closed = edge > 0 ? Bin(edge - 1) : std::nullopt;
    period_ended_ = edge == Period::kBins;
    if (!period_ended_) {
      world_.recorder.open_bin(static_cast<int>(edge));
      world_.kernel.schedule<&Simulation::pass_edge>(period.edge(static_cast<int>(edge + 1)),
                                                     Phase::expiry, this, edge + 1);
    }
    for (Node& node : world_.nodes) {
      node.account(closed, 1 / static_cast<double>(world_.nodes.size()));
    }
    const double busy = world_.metastore.take_busy_seconds();
    if (closed) {
      world_.recorder.tally(*closed)[Count::busy_seconds] += busy;
    }
    if (edge == Period::kBins / 2) {
      queue_halfway_ = longest_queue();
    }
    // A log ends, and then its backlog does clear.
    if (period_ended_ && world_.workload.trace() == nullptr && period.length >= kShortestTrend) {
      overloaded_ =
          overloaded_ || is_hopeless(world_.metastore) || is_hopeless(world_.object_store);
    }
  }

  bool is_hopeless(const Service& service) const {
    return service.queue_length() > std::max(kHopelessQueue, queue_halfway_ + queue_halfway_ / 8) &&
           service.backed_up_since() < run_->period.edge(Period::kBins / 2);
  }

  void reuse_retired_keys() {
    ResourceKeys& keys = world_.lake.resource_keys();
    while (keys.has_retired()) {  // Forgetting one may retire more.
      const ResourceKeys::Retired retired = keys.take_retired();
      for (Node& node : world_.nodes) {
        node.forget(retired);
      }
      lookups_.forget(retired.tier, retired.key);
      keys.reuse(retired);
    }
  }

  void reuse_partition_keys() {
    const auto is_in_use = [&](const DroppedPartitions::Dropped& partition) {
      return partition.at >= invalidator_.heard_until() ||
             std::ranges::any_of(world_.nodes, [&](Node& node) {
               const std::optional<KeyId> id = node.known_id(Tier::partitions, partition.key);
               return id && node.store_of(Tier::partitions).is_in_use(*id);
             });
    };
    for (const LakeKey key : world_.lake.free_dropped_partitions(is_in_use)) {
      for (Node& node : world_.nodes) {
        node.forget_partition(key);
      }
      lookups_.forget(Tier::partitions, key);
    }
  }

  void report_progress() {
    overloaded_ = overloaded_ || longest_queue() > kMostQueuedCalls;
    if (run_->on_progress && world_.kernel.now() < run_->period.end()) {
      run_->on_progress(to_seconds(world_.kernel.now()) / to_seconds(run_->period.end()));
    }
  }

  RunResult result() {
    const Platform& platform = world_.platform;
    if (run_->observer != nullptr) {
      world_.recorder.report_totals(*run_->observer);
    }
    RunResult result = world_.recorder.finish(world_.lake, hazards_of(world_));
    std::erase_if(result.tiers, [&](const Scope& scope) {
      const auto* tier = std::ranges::find(kTiers, scope.name, &TierDefinition::name);
      return !world_.caches.in_use.at(tier - kTiers.begin());
    });
    result.overloaded = overloaded_;
    result.knows.writes = world_.workload.knows_writes();
    result.knows.backwards = lookups_.watches_order();
    result.knows.workers = platform.metastore.service.workers != Quota();
    return result;
  }

  const RunSettings* run_;
  World world_;
  Loader loader_;
  Invalidator invalidator_;
  LakeEditor editor_;
  Writer writer_;
  Lookups lookups_;
  Planner planner_;
  Scans scans_;
  Queries queries_;
  Upkeep upkeep_;
  Prefetcher prefetcher_;
  std::map<const WriteStyle*, WriteStyle> moving_styles_;
  bool period_ended_ = false;
  bool overloaded_ = false;
  std::size_t queue_halfway_ = 0;
};

}  // namespace

RunResult simulate(const RunSettings& run) { return Simulation(run).run(); }

}  // namespace lakesim
