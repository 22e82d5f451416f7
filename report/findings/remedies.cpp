#include "report/findings/remedies.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "report/findings/harm.h"
#include "report/findings/settings_sentence.h"

namespace lakesim {
namespace {

class RemedyFinder {
 public:
  RemedyFinder(const Incident& incident, const CellSetup& setup)
      : incident_(&incident), setup_(&setup), tables_(&setup.group(incident.group)) {}

  std::vector<Remedy> find() && {
    shorten_the_window();
    switch (incident_->cause) {
      case Cause::stale_length:
      case Cause::mixed_versions:
      case Cause::resumed_get:
      case Cause::change_detected:
        wait_for_the_write();
        write_new_files();
        guard_the_reader();
        break;
      case Cause::unfinished_write:
        wait_for_the_write();
        write_new_files();
        break;
      case Cause::deleted_file:
        keep_old_files();
        break;
      case Cause::cleaned_up:
        if (tables_->old_files_expire) {
          offer("older_than, retention", "keep old snapshots longer",
                "Their files stay readable. They must outlast any cached pointer, and the read "
                "after it.");
        }
        break;
      case Cause::reused_path:
        offer("action: replace_files", "overwrite the table, and do not drop it",
              "The log goes on from its last version, so no path gets new content.");
        break;
      case Cause::call_failed:
        make_fewer_calls();
        break;
      default:
        break;
    }
    return std::move(remedies_);
  }

 private:
  void offer(std::string setting, std::string advice, std::string effect) {
    remedies_.push_back({std::move(setting), std::move(advice), std::move(effect)});
  }

  // An option for the cache that misled the query. A preset gives each format caches of its own.
  std::string in_its_tier(std::string_view option) const {
    const std::string tiers =
        fmt::format("tiers: {{{}: {{{}}}}}", name_of(incident_->tier), option);
    return incident_->table_format == TableFormat::hive
               ? tiers
               : fmt::format("formats: {{{}: {{{}}}}}", name_of(incident_->table_format), tiers);
  }

  // The window runs from the fetch of the metadata to the read. A TTL bounds the part of it before
  // the query arrives, and the read delay is the part after.
  void shorten_the_window() {
    const Incident& incident = *incident_;
    if (!incident.written_at) {
      return;
    }
    const Time written = *incident.written_at;
    const bool is_hive = incident.table_format == TableFormat::hive;
    const Freshness& freshness =
        (is_hive ? setup_->rules : setup_->rules_of_formats[incident.table_format])[incident.tier]
            .freshness;
    const bool outlived_its_ttl = freshness.expire == Expire::after_access &&
                                  incident.arrived_at - incident.fetched_at > freshness.ttl;
    if (written <= incident.arrived_at && outlived_its_ttl) {
      offer(is_hive ? "expire: after_write" : in_its_tier("expire: after_write"),
            fmt::format("expire {} by their age, not by their last use", entries_of(incident.tier)),
            fmt::format("Each read restarted the entry's TTL of {}, so it was never loaded again.",
                        rounded(freshness.ttl)));
    } else if (written <= incident.arrived_at && incident.from_cache) {
      offer(in_its_tier("ttl: ..."),
            fmt::format("cache {} for less time, or not at all", entries_of(incident.tier)),
            fmt::format("The entry was {} old, so a shorter TTL would have expired it. Other "
                        "queries can still meet a write within the TTL.",
                        rounded(incident.arrived_at - incident.fetched_at)));
    } else if (written > incident.planned_at && incident.read_at && written < *incident.read_at &&
               !tables_->written_in_steps) {  // An earlier read would meet the partial output.
      offer("read_delay", "start reading sooner after planning",
            fmt::format("The write came {} after planning{}. A shorter delay narrows this window, "
                        "but does not close it.",
                        rounded(written - incident.planned_at),
                        incident.from_cache ? ", so no TTL would have helped" : ""));
    }
  }

  // A marker helps only if the write was already under way when the files were listed.
  void wait_for_the_write() {
    const Incident& incident = *incident_;
    const bool was_under_way =
        incident.cause == Cause::unfinished_write ||
        (incident.written_at && tables_->longest_write > Duration::zero() &&
         *incident.written_at - incident.fetched_at <= tables_->longest_write);
    if (was_under_way && !setup_->reader.wait_for_marker) {
      offer("reader: {wait_for_marker: true}", "wait for the write's completion marker",
            "The listing waits until the write has finished. A write that starts after the listing "
            "still gets through.");
    }
  }

  // A new partition is no help if it, too, can be seen half written.
  void write_new_files() {
    if (tables_->written_in_steps || incident_->cause == Cause::unfinished_write) {
      offer("action: commit_snapshot", "commit each write as a snapshot",
            "The new files appear together, or not at all.");
    } else if (tables_->overwritten_in_place) {
      offer("action: add_partition or commit_snapshot",
            "write each run to a new partition or snapshot",
            "Each run writes new files, so none changes under a reader. A cache may then serve an "
            "older run, whole.");
    }
  }

  void guard_the_reader() {
    const ReaderSettings& reader = setup_->reader;
    if (reader.pins_listed(ChangeDetection::version_id)) {
      return;
    }
    // Where a write comes in steps, the listed version may be the partial one.
    if (!tables_->written_in_steps) {
      offer("reader: {change_detection: version_id, pinned_at: listing}",
            "read the version that was listed",
            "Tasks read the listed version whole, so the answer may be old. The bucket must keep "
            "versions.");
    }
    if (incident_->cause == Cause::stale_length && !reader.asks_for_each_file()) {
      offer("reader: {recheck_length: true}", "ask for each file's length again before reading",
            "The job asks for each length again when it starts, at one request a file. An "
            "overwrite after that still gets through.");
    }
    if (incident_->outcome != Outcome::failed && !reader.pins_listed(ChangeDetection::etag)) {
      offer("reader: {preset: etag_checked}", "check each file's ETag, so that the query fails",
            "The query fails with an error, where it would have been wrong with none.");
    }
  }

  void keep_old_files() {
    const std::string effect =
        "Old files stay readable. The retention must outlast any cached listing and the read after "
        "it.";
    if (tables_->old_files_expire) {
      offer("retention", "keep the old files longer", effect);
    }
    if (tables_->files_replaced) {
      offer("action: commit_snapshot or move_partition, with a long retention",
            "write to a new location, and keep the old files", effect);
    }
  }

  void make_fewer_calls() {
    offer("enabled, ttl, capacity", "cache more", "More hits mean fewer calls that can fail.");
    for (const std::string& option : setup_->rate_limits) {
      offer(option, "ask for a higher rate limit", "Fewer calls are throttled.");
    }
  }

  const Incident* incident_;
  const CellSetup* setup_;
  const CellSetup::Group* tables_;
  std::vector<Remedy> remedies_;
};

struct RaceKind {
  Cause cause;
  std::string_view metric;
  std::string_view what_happens;
};

constexpr std::array<RaceKind, 4> kRaceKinds{{
    {Cause::stale_length, "races_stale_length", "a file is overwritten after it was listed"},
    {Cause::mixed_versions, "races_between_tasks", "a file is overwritten while tasks read it"},
    {Cause::resumed_get, "races_resumed_get", "an interrupted GET resumes in a new version"},
    {Cause::unfinished_write, "races_unfinished_write", "a query reads an unfinished write"},
}};

// "a; or b; or c". Empty if nothing would have helped.
std::string advice_for(const Incident& incident, const Cell& cell) {
  constexpr std::size_t kMostRemedies = 3;
  std::vector<std::string> advice;
  for (const Remedy& remedy : remedies_for(incident, setup_of(cell))) {
    advice.push_back(remedy.advice);
  }
  advice.resize(std::min(advice.size(), kMostRemedies));
  return fmt::format("{}", fmt::join(advice, "; or "));
}

std::string lost_rows_remedy(const Cell& cell) {
  const RaceKind kind = std::ranges::max(kRaceKinds, {}, [&](const RaceKind& each) {
    return cell.summary[each.metric].value.value_or(0);
  });
  const auto example = std::ranges::find_if(cell.incidents, [&](const Incident& incident) {
    return incident.cause == kind.cause &&
           (incident.outcome == Outcome::short_read || incident.outcome == Outcome::mixed);
  });
  if (example == cell.incidents.end()) {
    return {};
  }
  const std::string advice = advice_for(*example, cell);
  return fmt::format("rows go missing when {}.{}", kind.what_happens,
                     advice.empty() ? "" : fmt::format(" To lose fewer, {}.", advice));
}

}  // namespace

std::vector<Remedy> remedies_for(const Incident& incident, const CellSetup& setup) {
  return RemedyFinder(incident, setup).find();
}

std::string remedy_sentences(const Cell& cell) {
  if (kLostRows.share(cell.summary) > 0) {
    return lost_rows_remedy(cell);
  }
  const bool fails = kFailures.share(cell.summary) > 0;
  if (!fails && kTooOld.share(cell.summary) == 0) {
    return {};
  }
  // The causes of these are not counted, so the advice speaks of the example alone.
  const auto example = std::ranges::find(cell.incidents, fails ? Outcome::failed : Outcome::stale,
                                         &Incident::outcome);
  const std::string advice = example == cell.incidents.end() ? "" : advice_for(*example, cell);
  return advice.empty()
             ? ""
             : fmt::format("a query on {} {}. To prevent cases like it, {}.", quote(example->table),
                           fails ? "failed" : "was stale", advice);
}

}  // namespace lakesim
