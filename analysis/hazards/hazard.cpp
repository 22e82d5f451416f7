#include "analysis/hazards/hazard.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace lakesim {
namespace {

// Logs of requests have whole seconds, so nothing is known of the order within one.
Timestamp whole_second(Timestamp time) { return std::chrono::floor<std::chrono::seconds>(time); }

}  // namespace

void KeyAudit::add(const ObjectEvent& event) {
  is_unversioned_ = versions_.empty() && event.is_unversioned;
  hazard_.bucket = event.bucket;
  if (event.operation == ObjectOperation::put || event.repeats_put) {
    hazard_.last_writer = event.client != 0 ? event.client : hazard_.last_writer;
  }
  if (event.operation == ObjectOperation::put) {
    versions_.push_back({whole_second(event.time), event.size()});
    return;
  }
  // S3 also accepts the delete of a key that is not there, but then logs no size.
  if (event.operation != ObjectOperation::remove || event.size()) {
    note_size(event);
  }
  if (event.operation == ObjectOperation::remove) {
    versions_.push_back({whole_second(event.time), std::nullopt, false});
  } else if (event.operation == ObjectOperation::get) {
    const Verdict verdict = judge(event);
    ++hazard_.reads;
    hazard_.unjudged_reads += verdict == Verdict::unknown ? 1 : 0;
    if (verdict == Verdict::raced) {
      ++hazard_.raced_reads;
      hazard_.last_race = event.time;
      hazard_.last_raced_reader = event.client;
    }
  }
}

// A request shows the size of a version whose put is older than the logs, or was logged without it.
void KeyAudit::note_size(const ObjectEvent& event) {
  if (versions_.empty()) {
    versions_.push_back({Timestamp::min(), event.size()});
  }
  Version& current = versions_.back();
  if (current.exists && !current.size &&
      (event.repeats_put || whole_second(event.time) > current.since)) {
    current.size = event.size();
  }
}

KeyAudit::Verdict KeyAudit::judge(const ObjectEvent& read) const {
  if (read.listed_at == Timestamp::min()) {
    return Verdict::unknown;
  }
  // The listing saw the version from before its second, or any that was put within that second.
  auto [first, end] =
      std::ranges::equal_range(versions_, whole_second(read.listed_at), {}, &Version::since);
  first -= first == versions_.begin() ? 0 : 1;

  // If the read gives no size, it met the current version, unless that was put in the same second.
  const Version& current = versions_.back();
  const std::optional<Bytes> met = read.size()                               ? read.size()
                                   : whole_second(read.time) > current.since ? current.size
                                                                             : std::nullopt;
  std::optional<Verdict> verdict;
  for (auto listed = first; listed != end; ++listed) {
    if (!listed->exists) {
      continue;
    }
    Verdict if_listed = Verdict::unknown;
    if (met && listed->size) {
      if_listed = *met > *listed->size ? Verdict::raced : Verdict::whole;
    } else if (&*listed == &current) {
      if_listed = Verdict::whole;
    }
    verdict = verdict.value_or(if_listed) == if_listed ? if_listed : Verdict::unknown;
  }
  return verdict.value_or(Verdict::unknown);
}

void KeyAudit::count_overwrite(const Version& before, const Version& after) {
  hazard_.first_overwrite = hazard_.overwrites++ == 0 ? after.since : hazard_.first_overwrite;
  hazard_.last_overwrite = after.since;
  hazard_.after_delete += &before + 1 != &after ? 1 : 0;
  if (!before.size || !after.size) {
    ++hazard_.size_unknown;
  } else if (*after.size > *before.size) {
    ++hazard_.grew;
    hazard_.largest_tail_share =
        std::max(hazard_.largest_tail_share, 1 - static_cast<double>(before.size->count) /
                                                     static_cast<double>(after.size->count));
  } else {
    ++(*after.size < *before.size ? hazard_.shrank : hazard_.same_size);
  }
}

Hazard KeyAudit::finish() {
  const Version* before = nullptr;
  for (const Version& version : versions_) {
    if (!version.exists) {
      continue;
    }
    if (before != nullptr) {
      count_overwrite(*before, version);
    }
    if (version.size) {
      hazard_.smallest = std::min(hazard_.smallest.value_or(*version.size), *version.size);
      hazard_.largest = std::max(hazard_.largest.value_or(*version.size), *version.size);
    }
    before = &version;
  }
  versions_.clear();
  is_unversioned_ = false;
  return std::exchange(hazard_, {});
}

}  // namespace lakesim
