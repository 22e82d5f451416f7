#include "workloads/logs/reconcile/repeats.h"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <vector>

namespace lakesim {
namespace {

// Records this close are paired before any that are further apart. Some logs have whole seconds.
constexpr Duration kSameMoment = std::chrono::seconds(2);

bool changes_files(Action action) {
  using enum Action;
  return action == add_partition || action == append_file || action == overwrite_in_place ||
         action == replace_files || action == move_partition || action == commit_snapshot;
}

// Of two records of one write, the one that is higher by this measure gives the action.
std::pair<bool, std::ptrdiff_t> specificity(const WriteRecord& write) {
  using enum Action;
  constexpr std::array kRising{alter_schema,   append_file,   replace_files,  overwrite_in_place,
                               move_partition, add_partition, drop_partition, commit_snapshot};
  return {!write.is_guess, std::ranges::find(kRising, write.action) - kRising.begin()};
}

// A row that says that it is not the engine's own cannot repeat a statement that the engine logged.
bool may_have_one_writer(const WriteRecord& one, const WriteRecord& other) {
  const auto rules_out = [](const WriteRecord& statement, const WriteRecord& row) {
    return statement.origin == WriteOrigin::replayed_engine && statement.is_statement &&
           row.origin == WriteOrigin::another_writer;
  };
  return !rules_out(one, other) && !rules_out(other, one);
}

// One write, as far as it has been put together from the logs' records.
struct PairedWrite {
  WriteRecord record;
  std::uint64_t partition;                      // A hash of its values; 0 if no record names it.
  absl::InlinedVector<std::uint32_t, 2> files;  // Those that recorded it. The first is the lowest.
};

// How alike two records must be to be paired. The tests are tried in this order.
enum class Likeness : std::uint8_t {
  same_action,
  changes_files,      // As an append and an add_partition.
  removes_files,      // A bucket shows a dropped partition as files that were deleted.
  alters_table,       // A metastore shows a commit as a change to the table.
  partition_unnamed,  // The first does not say which partition it changed.
  files_of_unnamed,   // The same, with different actions on files.
  guess,              // The first does not know its action.
  unnamed_guess,      // The first knows neither.
};

// Two records are alike if they have equal keys. `is_first` says which of the two this one is.
std::optional<std::uint64_t> likeness_key(Likeness likeness, const PairedWrite& write,
                                          bool is_first) {
  const Action action = write.record.action;
  const bool is_guess = write.record.is_guess;
  const bool is_unnamed = write.partition == 0;
  const auto key_if = [](bool applies, std::uint64_t key) {
    return applies ? std::optional(key) : std::nullopt;
  };
  if (action == Action::refresh_table && likeness != Likeness::same_action) {
    return std::nullopt;
  }
  switch (likeness) {
    case Likeness::same_action:
      return write.partition + static_cast<std::uint64_t>(action);
    case Likeness::changes_files:
      return key_if(changes_files(action), write.partition);
    case Likeness::removes_files:
      return key_if(action == (is_first ? Action::replace_files : Action::drop_partition),
                    write.partition);
    case Likeness::alters_table:
      return key_if(action == (is_first ? Action::alter_schema : Action::commit_snapshot), 0);
    case Likeness::partition_unnamed:
      return key_if(!is_first || is_unnamed, static_cast<std::uint64_t>(action));
    case Likeness::files_of_unnamed:
      return key_if(changes_files(action) && (!is_first || is_unnamed), 0);
    case Likeness::guess:
      return key_if(!is_first || is_guess, write.partition);
    case Likeness::unnamed_guess:
      return key_if(!is_first || (is_guess && is_unnamed), 0);
  }
  return std::nullopt;
}

// The writes to one table that follow each other closely enough to hold repeats.
class WriteCluster {
 public:
  WriteCluster(std::span<const LogSummary> logs, const ResolvedTargets& targets,
               std::span<const std::uint32_t> twins,
               const std::function<void(const WriteRecord&)>& visit)
      : logs_(logs), targets_(&targets), twins_(twins), visit_(&visit) {}

  // Writes come by table, and then by time.
  void add(const WriteRecord& write) {
    const auto& [table, partition] = targets_->targets[write.target];
    if (!writes_.empty() && (twins_[table] != table_ || write.time - last_ > kRepeatWindow)) {
      finish();
    } else if (writes_.size() >= capacity_) {
      // A table that is written without a pause is paired a stretch at a time.
      pair_and_release(write.time - 2 * kRepeatWindow);
      capacity_ = std::max(kUsualCapacity, 2 * writes_.size());
    }
    table_ = twins_[table];
    last_ = write.time;
    const std::uint64_t values =
        partition.empty() ? 0 : hash_of_id(partition_values(partition) + '/');
    writes_.push_back({write, values, {write.file}});
  }

  void finish() { pair_and_release(Timestamp::max()); }

 private:
  static constexpr std::size_t kUsualCapacity = 1 << 14;

  struct Candidate {
    std::uint64_t key;
    Timestamp time;
    std::uint64_t order;
    PairedWrite* write;
  };

  void pair_and_release(Timestamp before) {
    files_.clear();
    for (const PairedWrite& write : writes_) {
      if (std::ranges::find(files_, write.files.front()) == files_.end()) {
        files_.push_back(write.files.front());
      }
    }
    std::ranges::sort(files_);
    for (std::size_t i = 1; i < files_.size(); ++i) {
      pair_with_earlier_logs(files_[i]);
    }
    std::erase_if(writes_, [&](const PairedWrite& write) {
      const bool is_done = write.record.is_repeat || write.record.time < before;
      if (is_done) {
        (*visit_)(write.record);
      }
      return is_done;
    });
  }

  void pair_with_earlier_logs(std::uint32_t file) {
    using enum Likeness;
    for (const Duration window : {Duration(), kSameMoment, kRepeatWindow}) {
      for (const Likeness likeness : {same_action, changes_files, removes_files, alters_table,
                                      partition_unnamed, files_of_unnamed, guess, unnamed_guess}) {
        const bool is_symmetric = likeness == same_action || likeness == changes_files;
        if (window == Duration() && likeness != same_action) {
          break;
        }
        if (!pair_alike(file, likeness, true, window) ||
            (!is_symmetric && !pair_alike(file, likeness, false, window))) {
          return;
        }
      }
    }
  }

  // Pairs the records of `file` with those of earlier logs, the oldest first. Returns false if one
  // side has no records left to pair.
  bool pair_alike(std::uint32_t file, Likeness likeness, bool file_is_first, Duration window) {
    ours_.clear();
    theirs_.clear();
    bool any_ours = false;
    bool any_theirs = false;
    for (PairedWrite& write : writes_) {
      const bool is_ours = write.files.front() == file;
      if (write.record.is_repeat || (!is_ours && !may_repeat_in(write, file))) {
        continue;
      }
      (is_ours ? any_ours : any_theirs) = true;
      if (const auto key = likeness_key(likeness, write, is_ours == file_is_first)) {
        (is_ours ? ours_ : theirs_)
            .push_back({*key, write.record.time, write.record.order, &write});
      }
    }
    const auto rank = [](const Candidate& each) {
      return std::tie(each.key, each.time, each.order);
    };
    std::ranges::sort(ours_, {}, rank);
    std::ranges::sort(theirs_, {}, rank);
    auto our = ours_.begin();
    auto their = theirs_.begin();
    while (our != ours_.end() && their != theirs_.end()) {
      if (our->key == their->key && std::chrono::abs(our->time - their->time) <= window &&
          may_have_one_writer(our->write->record, their->write->record)) {
        merge(*(their++)->write, *(our++)->write);
      } else if (rank(*our) < rank(*their)) {
        ++our;
      } else {
        ++their;
      }
    }
    return any_ours && any_theirs;
  }

  bool may_repeat_in(const PairedWrite& write, std::uint32_t file) const {
    return write.files.front() < file &&
           std::ranges::find(write.files, file) == write.files.end() &&
           !are_consecutive(logs_[write.files.front()], logs_[file]);
  }

  // `kept` becomes the one record of the write, and `other` its repeat.
  void merge(PairedWrite& kept, PairedWrite& other) const {
    const std::uint32_t kept_table = table_of(kept);
    const std::uint32_t other_table = table_of(other);
    WriteRecord& one = kept.record;
    WriteRecord& two = other.record;
    if (kept_table != other_table) {
      // A write through another catalog passes by the caches of the one that is read.
      (kept_table == table_ ? two : one).origin = WriteOrigin::unknown;
    }
    // The engine's time is the one that fits its queries. Failing that, a log can only be late.
    const auto is_own = [](const WriteRecord& write) {
      return write.origin == WriteOrigin::replayed_engine;
    };
    if (std::pair(!is_own(two), two.time) < std::pair(!is_own(one), one.time)) {
      std::swap(one, two);
      std::swap(kept.partition, other.partition);
    }
    if (std::pair(table_of(other) == table_, other.partition != 0) >
        std::pair(table_of(kept) == table_, kept.partition != 0)) {
      one.target = two.target;
      kept.partition = other.partition;
    }
    if (specificity(two) > specificity(one)) {
      one.action = two.action;
    }
    one.size = one.size ? one.size : two.size;
    one.is_guess = one.is_guess && two.is_guess;
    one.adds_if_new = one.adds_if_new && two.adds_if_new;
    one.is_statement = one.is_statement || two.is_statement;
    one.if_absent = one.if_absent && two.if_absent;
    one.if_present = one.if_present && two.if_present;
    two.is_repeat = true;
    kept.files.insert(kept.files.end(), other.files.begin(), other.files.end());
  }

  std::uint32_t table_of(const PairedWrite& write) const {
    return targets_->targets[write.record.target].table;
  }

  std::span<const LogSummary> logs_;
  const ResolvedTargets* targets_;
  std::span<const std::uint32_t> twins_;
  const std::function<void(const WriteRecord&)>* visit_;
  std::uint32_t table_ = 0;
  Timestamp last_{};
  std::size_t capacity_ = kUsualCapacity;
  std::vector<PairedWrite> writes_;
  std::vector<std::uint32_t> files_;
  std::vector<Candidate> ours_;
  std::vector<Candidate> theirs_;
};

}  // namespace

bool are_consecutive(const LogSummary& one, const LogSummary& other) {
  const bool overlap = one.last > other.first && other.last > one.first;
  if (overlap || one.format != other.format || one.has_queries != other.has_queries) {
    return false;
  }
  // Logs that are too short to tell are taken for two records of the same moment.
  const Duration longest = std::max(one.last - one.first, other.last - other.first);
  return longest > (one.has_queries ? Duration() : kRepeatWindow);
}

void RepeatedWrites::add(const WriteRecord& write) {
  by_table_.add(by_group_and_time(twins_[targets_->targets[write.target].table], write.time),
                write.packed());
}

void RepeatedWrites::drain(const std::function<void(const WriteRecord&)>& visit) {
  WriteCluster cluster(logs_, *targets_, twins_, visit);
  by_table_.drain([&](SortKey /*key*/, Words write) { cluster.add(WriteRecord::unpacked(write)); });
  cluster.finish();
}

bool RepeatedQueries::is_repeat(Timestamp time, std::uint32_t file, std::uint64_t signature,
                                bool has_id) {
  if (time != std::exchange(time_, time)) {
    counts_.clear();
  }
  auto& counts = counts_[signature];
  auto* own = std::ranges::find(counts, file, &Count::file);
  const std::uint32_t number =
      ++(own != counts.end() ? *own : counts.emplace_back(Count{file, 0})).queries;
  return std::ranges::any_of(counts, [&](const Count& other) {
    return other.file != file && other.queries >= number &&
           (has_id || !are_consecutive(logs_[other.file], logs_[file]));
  });
}

}  // namespace lakesim
