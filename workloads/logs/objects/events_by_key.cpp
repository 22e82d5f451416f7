#include "workloads/logs/objects/events_by_key.h"

#include <algorithm>
#include <deque>
#include <string>
#include <tuple>

#include "base/random.h"
#include "io/packed_record.h"
#include "workloads/logs/reconcile/repeats.h"
#include "workloads/logs/store/event_store.h"

namespace lakesim {
namespace {

bool changes_object(const ObjectEvent& event) {
  return event.operation == ObjectOperation::put || event.operation == ObjectOperation::remove;
}

// Of the events of one object at one time, removes those that a log holds twice. S3 sometimes
// delivers a line again, and two lists of versions may overlap.
void drop_duplicate_rows(std::vector<ObjectEvent>& events) {
  const auto content = [](const ObjectEvent& event) {
    return std::tie(event.format, event.operation, event.id, event.bytes, event.client);
  };
  std::ranges::sort(events, {}, [&](const ObjectEvent& event) {
    return std::tuple_cat(content(event), std::tie(event.file, event.row));
  });
  std::size_t kept = 0;
  for (std::size_t next = 1; next < events.size(); ++next) {
    const bool is_duplicate = content(events[next]) == content(events[kept]) &&
                              (events[next].id != 0 || events[next].file != events[kept].file);
    if (!is_duplicate) {
      events[++kept] = events[next];
    }
  }
  events.resize(kept + 1);
}

// Pairs the records that logs of different formats have of one change to an object.
class RecentChanges {
 public:
  enum class Match : std::uint8_t { none, latest, earlier };

  void clear() { changes_.clear(); }

  // Changes come in time order. Says which of those before it this one repeats.
  Match add(const ObjectEvent& event) {
    while (changes_.size() > kMostKept ||
           (changes_.size() > 1 && event.time - changes_.front().time > kRepeatWindow)) {
      changes_.pop_front();
    }
    const std::uint32_t format = std::uint32_t{1} << (event.format % 32);
    for (Change& change : changes_) {
      if ((change.formats & format) == 0 && change.may_be(event)) {
        change.formats |= format;
        return &change == &changes_.back() ? Match::latest : Match::earlier;
      }
    }
    changes_.push_back({event.time, event.bytes, event.operation, format});
    return Match::none;
  }

 private:
  static constexpr std::size_t kMostKept = 256;

  struct Change {
    Timestamp time;
    std::int64_t bytes;
    ObjectOperation operation;
    std::uint32_t formats;  // A bit for each one that has recorded it.

    // A list of versions dates a multipart upload by its start, and a log of requests by its end.
    // So puts of one size may be much further apart than other records of one change.
    bool may_be(const ObjectEvent& event) const {
      constexpr Duration kLongestUpload = std::chrono::hours(1);
      const bool has_sizes = operation == ObjectOperation::put && bytes >= 0 && event.bytes >= 0;
      return operation == event.operation && (!has_sizes || bytes == event.bytes) &&
             event.time - time <= (has_sizes ? kLongestUpload : kRepeatWindow);
    }
  };

  std::deque<Change> changes_;
};

}  // namespace

void EventsByKey::add(const ObjectEvent& event, std::string_view key) {
  sorter_.add(by_group_and_time(event.key_hash + scramble(event.bucket), event.time),
              pack_record(event, key, record_));
}

void EventsByKey::drain(ObjectVisitor visit) {
  std::vector<ObjectEvent> moment;  // The events of one object at one time.
  std::string key;
  RecentChanges recent;
  const auto visit_moment = [&] {
    if (moment.size() > 1) {
      drop_duplicate_rows(moment);
      std::ranges::sort(moment, {}, [](const ObjectEvent& event) {
        return std::tuple(!changes_object(event), event.format, event.order());
      });
    }
    for (ObjectEvent& event : moment) {
      using enum RecentChanges::Match;
      const auto match = changes_object(event) ? recent.add(event) : none;
      if (match == latest && event.operation == ObjectOperation::put) {
        event.operation = ObjectOperation::head;
        event.repeats_put = true;
      }
      if (match == none || event.repeats_put) {
        visit(event, key);
      }
    }
    moment.clear();
  };
  sorter_.drain([&](SortKey /*rank*/, Words record) {
    const auto [event, text] = unpack_record<ObjectEvent>(record);
    const bool is_new_object = moment.empty() || !is_same_object(moment.back(), event);
    if (is_new_object || moment.back().time != event.time) {
      visit_moment();
    }
    if (is_new_object) {
      recent.clear();
      key.clear();
    }
    if (key.empty()) {
      key = text;
    }
    moment.push_back(event);
  });
  visit_moment();
}

}  // namespace lakesim
