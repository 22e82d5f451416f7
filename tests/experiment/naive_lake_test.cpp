// The simulation against a second, naive reading of the model, on random logs.
#include <fmt/format.h>
#include <rapidcheck.h>

#include <algorithm>
#include <list>
#include <map>

#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// Instant services, one shared LRU counted in entries, and one TTL. Values are plain numbers, and
// the truth keeps its whole history.
class NaiveLake {
 public:
  NaiveLake(std::size_t capacity, int ttl, int partitions) : capacity_(capacity), ttl_(ttl) {
    for (const char* table : {"a", "b"}) {
      std::vector<int>& names = lists_.emplace_back();
      for (int i = 0; i < partitions; ++i) {
        names.push_back(new_partition(0));
      }
      truth_[std::string("names ") + table] = {{0, static_cast<int>(lists_.size()) - 1}};
      truth_[std::string("schema ") + table] = {{0, 0}};
    }
  }

  void write(int now, Action action, const std::string& table) {
    std::vector<int> names = lists_[truth_["names " + table].back().value];
    if (action == Action::alter_schema) {
      truth_["schema " + table].push_back({now, 0});
    } else if (action == Action::add_partition ||
               (names.empty() && action != Action::drop_partition)) {
      names.push_back(new_partition(now));
      rename(now, table, names);
    } else if (action == Action::drop_partition && !names.empty()) {
      truth_[files_key(names.front())].push_back({now, kGone});
      truth_[fmt::format("partition {}", names.front())].push_back({now, kGone});
      names.erase(names.begin());
      rename(now, table, names);
    } else if (action == Action::move_partition) {
      truth_[fmt::format("partition {}", names.back())].push_back({now, new_location(now)});
    } else if (action != Action::drop_partition) {  // A listing's value is its set of names.
      auto& history = truth_[files_key(names.back())];
      history.push_back({now, history.back().value + (action == Action::append_file     ? 1
                                                      : action == Action::replace_files ? 1000
                                                                                        : 0)});
    }
  }

  void read(int now, const std::string& table) {
    bool stale = look_up(now, {"schema " + table})[0].is_stale;
    bool failed = false;
    const std::vector<int> names = lists_[look_up(now, {"names " + table})[0].value];
    for (const int partition : lists_[truth_["names " + table].back().value]) {
      stale = stale || std::ranges::count(names, partition) == 0;
    }
    std::vector<std::string> keys;
    keys.reserve(names.size());
    for (const int partition : names) {
      keys.push_back(fmt::format("partition {}", partition));
    }
    std::vector<std::string> locations;
    for (const Answer& location : look_up(now, keys)) {
      stale = stale || location.is_stale;
      if (location.value != kGone) {
        locations.push_back(fmt::format("files {}", location.value));
      }
    }
    const std::vector<Answer> listings = look_up(now, locations);
    for (std::size_t i = 0; i < listings.size(); ++i) {
      const int current = truth_[locations[i]].back().value;
      failed = failed || current == kGone || current / 1000 != listings[i].value / 1000;
      stale = stale || current != listings[i].value;
    }
    ++counts[failed ? "failed" : stale ? "stale" : "correct"];
  }

  std::map<std::string, double> counts;

 private:
  static constexpr int kGone = -1;

  struct State {
    int since;
    int value;
  };
  struct Entry {
    std::string key;
    std::size_t version;
    int stored;
  };
  struct Answer {
    int value;
    bool is_stale;
  };

  int new_location(int now) {
    truth_[fmt::format("files {}", ++made_)] = {{now, 0}};
    return made_;
  }
  int new_partition(int now) {
    const int location = new_location(now);
    truth_[fmt::format("partition {}", location)] = {{now, location}};
    return location;
  }
  std::string files_key(int partition) {
    return fmt::format("files {}", truth_[fmt::format("partition {}", partition)].back().value);
  }
  void rename(int now, const std::string& table, const std::vector<int>& names) {
    lists_.push_back(names);
    truth_["names " + table].push_back({now, static_cast<int>(lists_.size()) - 1});
  }

  std::vector<Answer> look_up(int now, const std::vector<std::string>& keys) {
    std::erase_if(cache_, [&](const Entry& entry) { return now - entry.stored >= ttl_; });
    std::vector<Answer> answers;
    std::vector<Entry> loaded;
    for (const std::string& key : keys) {
      const std::vector<State>& history = truth_[key];
      std::size_t version = history.size() - 1;
      if (const auto entry = std::ranges::find(cache_, key, &Entry::key); entry != cache_.end()) {
        version = entry->version;
        cache_.splice(cache_.end(), cache_, entry);
        ++counts["hits"];
      } else if (history.back().value != kGone) {
        loaded.push_back({key, version, now});
      }
      ++counts["lookups"];
      answers.push_back({history[version].value, version + 1 < history.size()});
      if (answers.back().is_stale) {
        ++counts["stale lookups"];
        counts["staleness"] += now - history[version + 1].since;
      }
    }
    cache_.insert(cache_.end(), loaded.begin(), loaded.end());
    while (cache_.size() > capacity_) {
      cache_.pop_front();
    }
    return answers;
  }

  std::size_t capacity_;
  int ttl_;
  int made_ = 0;
  std::map<std::string, std::vector<State>> truth_;
  std::vector<std::vector<int>> lists_;
  std::list<Entry> cache_;
};

int between(int least, int most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

}  // namespace

TEST_CASE("look-ups and outcomes equal those of a naive model") {
  CHECK(rc::check([] {
    const int capacity = between(1, 30);
    const int ttl = between(1, 80);
    const int partitions = between(1, 4);
    NaiveLake naive(capacity, ttl, partitions);
    naive.write(0, Action::alter_schema, "a");
    std::string rows = "0,alter_schema,a;";
    for (int now = 1; now <= 150; ++now) {
      const std::string table = between(0, 1) == 0 ? "a" : "b";
      const int kind = now == 1 ? 99 : between(0, 24);
      if (kind <= static_cast<int>(Action::move_partition)) {
        naive.write(now, static_cast<Action>(kind), table);
        // The naive model has no lengths, so every file keeps the usual one.
        rows += fmt::format("{},{},{},,128MB;", now, name_of(static_cast<Action>(kind)), table);
      } else {
        naive.read(now, table);
        rows += fmt::format("{},read,{};", now, table);
      }
    }
    const Cell cell =
        replay_of(rows, fmt::format("{{capacity: {}, ttl: {}s}}", capacity, ttl),
                  fmt::format("tables: {{all: {{match: '*', partitions: {}}}}}", partitions));
    const auto total = [&](const char* rate, double of) {
      return std::round(cell.summary[rate].value.value_or(0) * of);
    };
    const double lookups = *cell.summary["lookups"].value;
    const double queries = *cell.summary["queries"].value;
    RC_ASSERT(lookups == naive.counts["lookups"]);
    RC_ASSERT(*cell.summary["hits"].value == naive.counts["hits"]);
    RC_ASSERT(total("stale_lookup_rate", lookups) == naive.counts["stale lookups"]);
    RC_ASSERT(total("staleness_mean_s", naive.counts["stale lookups"]) ==
              naive.counts["staleness"]);
    RC_ASSERT(total("failed_rate", queries) == naive.counts["failed"]);
    RC_ASSERT(total("stale_query_rate", queries) == naive.counts["stale"]);
  }));
}

}  // namespace lakesim
