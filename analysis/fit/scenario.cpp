#include "analysis/fit/scenario.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lakesim {
namespace {

// A one-off table costs nothing until it is read, so a group of them is made large enough for a run
// this many times as long as the log.
constexpr double kSpareTables = 16;

double three_digits(double value) { return parse<double>(fmt::format("{:.2e}", value)); }

Setting fitted_rate(double per_second) {
  const auto [unit, seconds] = per_second >= 1          ? std::pair("s", 1)
                               : per_second * 60 >= 1   ? std::pair("m", 60)
                               : per_second * 3600 >= 1 ? std::pair("h", 3600)
                                                        : std::pair("d", 86'400);
  return Setting::of(fmt::format("{}/{}", three_digits(per_second * seconds), unit));
}

Setting fitted_duration(double seconds) {
  return write_setting(from_seconds(three_digits(seconds < 10 ? seconds : std::round(seconds))));
}

class ScenarioWriter {
 public:
  ScenarioWriter(const LogProfile& profile, const Catalog& catalog, double scale)
      : profile_(profile), catalog_(catalog), span_(to_seconds(profile.span)), scale_(scale) {
    scenario_.put("duration",
                  write_setting(Duration(std::chrono::ceil<std::chrono::seconds>(profile.span))));
    scenario_.put("tables", Setting::map());
    scenario_.put("queries", Setting::map());
  }

  void add(const TableClass& tables, const Traffic& traffic, double all_one_off) {
    const std::string name = new_name(tables.prefix, traffic);
    const double reads = traffic.share * tables.reads;
    double count = std::max(1.0, std::round(reads / traffic.reads_per_table(span_)));
    add_queries(name, traffic, reads, count, tables.read_times);
    if (traffic.kind == Traffic::Kind::one_off) {
      const double room = 0.9 * kMostTables / all_one_off;
      count =
          std::max(1.0, three_digits(count * std::min(room, std::max(kSpareTables, 2 * scale_))));
    }
    add_group(name, tables, static_cast<std::int64_t>(count));
    add_writes(name, tables, traffic.reads_per_table(span_));
  }

  Setting take() { return std::move(scenario_); }

 private:
  std::string new_name(const std::string& prefix, const Traffic& traffic) const {
    const std::string stem = prefix + (traffic.kind == Traffic::Kind::steady     ? "steady"
                                       : traffic.kind == Traffic::Kind::periodic ? "periodic"
                                       : traffic.chance > 0                      ? "bursts"
                                                                                 : "one_off");
    // A group's tables are NAME_0, NAME_1 and so on, so further groups take a letter.
    std::string name = stem;
    for (char letter = 'b'; scenario_.find("tables")->find(name) != nullptr; ++letter) {
      name = stem + '_' + letter;
    }
    return name;
  }

  void add_queries(const std::string& name, const Traffic& traffic, double reads, double count,
                   const DailyCycle& times) {
    Setting& stream = scenario_.find("queries")->put(name, Setting::map());
    stream.put("tables", Setting::of(name));
    if (traffic.kind == Traffic::Kind::periodic) {
      // Rounded up: a period just short of an equal TTL would turn misses into hits.
      const Duration every = from_seconds(traffic.interval / count / scale_);
      const Duration unit =
          every > std::chrono::seconds(1) ? std::chrono::milliseconds(1) : Duration(1000);
      stream.put_path("arrival.every",
                      write_setting(std::max(unit, (every + unit - Duration(1)) / unit * unit)));
    } else {
      stream.put_path("arrival.poisson",
                      fitted_rate(scale_ * reads / traffic.chain_length() / span_));
      if (const auto wave = times.wave()) {
        stream.put_path("arrival.day_night", write_setting(*wave));
      }
    }
    if (traffic.kind != Traffic::Kind::steady) {
      stream.put("popularity", Setting::of("once"));
    }
    if (traffic.chance > 0) {
      Setting& repeat = stream.put("repeats", Setting::map());
      repeat.put("chance", Setting::of(fmt::format("{:.4g}", traffic.chance)));
      repeat.put_path("gap.exponential", fitted_duration(traffic.gap));
    }
    if (traffic.pattern != nullptr) {
      stream.put("select", write_setting(traffic.pattern->select));
    }
  }

  // Files are like those of the class's hottest table.
  void add_group(const std::string& name, const TableClass& tables, std::int64_t count) {
    const TableShape& shape = *catalog_.table(tables.tables.front()).shape;
    const TableShape usual;
    Setting& group = scenario_.find("tables")->put(name, Setting::map());
    const auto put_unless_usual = [&](std::string_view key, const auto& value,
                                      const auto& otherwise) {
      if (value != otherwise) {
        group.put(key, write_setting(value));
      }
    };
    group.put("count", write_setting(count));
    put_unless_usual("partitions", std::int64_t{tables.partitions}, usual.partitions);
    put_unless_usual("files_per_partition", shape.files_per_partition, usual.files_per_partition);
    put_unless_usual("format", shape.layout.format, usual.layout.format);
    put_unless_usual("file_size", written_size().value_or(shape.file_size), usual.file_size);
  }

  // Eight equally likely sizes: the median of each eighth of the logged ones.
  std::optional<Drawn<Bytes>> written_size() const {
    std::vector<Bytes> sizes = profile_.written_sizes;
    if (sizes.empty()) {
      return std::nullopt;
    }
    std::ranges::sort(sizes);
    std::vector<Bytes> choices;
    for (std::size_t sixteenths = 1; sixteenths < 16; sixteenths += 2) {
      const Bytes size = sizes[sizes.size() * sixteenths / 16];
      choices.push_back({std::llround(three_digits(static_cast<double>(size.count)))});
    }
    return choices.front() == choices.back() ? Drawn<Bytes>(choices.front())
                                             : Drawn<Bytes>(Drawn<Bytes>::Kind::choice, choices);
  }

  // The mean writes of the class's tables, weighted towards those with about this many reads.
  EnumArray<Action, double> writes_of_like(const TableClass& tables, double reads) const {
    const auto distance = [&](TableId table) {
      return std::pow(std::log(static_cast<double>(profile_.tables[table].reads) / reads), 2);
    };
    const double nearest = distance(std::ranges::min(tables.tables, {}, distance));
    EnumArray<Action, double> writes{};
    double weights = 0;
    for (const TableId table : tables.tables) {
      const TableUse& use = profile_.tables[table];
      const double weight =
          static_cast<double>(use.reads) * std::exp(2 * (nearest - distance(table)));
      weights += weight;
      for (const Action action : all_of<Action>()) {
        writes[action] += weight * use.writes[action];
      }
    }
    std::ranges::for_each(writes, [&](double& sum) { sum /= weights; });
    return writes;
  }

  void add_writes(const std::string& name, const TableClass& tables, double reads_per_table) {
    const auto writes = writes_of_like(tables, reads_per_table);
    for (const Action action : all_of<Action>()) {
      const bool changes_list = action == Action::add_partition || action == Action::drop_partition;
      if (writes[action] < 0.01 || (changes_list && tables.partitions == 0) ||
          action == Action::create_table) {
        continue;
      }
      // A fitted table must outlive the run, so a drop stands in as a change to the table.
      const Action fitted = action == Action::drop_table ? Action::alter_schema : action;
      Setting stream;
      stream.put("tables", Setting::of(name));
      stream.put("action", write_setting(fitted));
      const WriteHabits& habits = profile_.writes[action];
      const double back = habits.back / static_cast<double>(habits.count);
      if (back > 0.1 && tables.partitions > 1 && !changes_list && fitted != Action::alter_schema) {
        // The half-life of the geometric distribution with this mean.
        const double half_life = three_digits(1 / std::log2(1 + 1 / back));
        stream.put("select",
                   write_setting(back > 0.4 * tables.partitions
                                     ? Selection{.random = Drawn<std::int64_t>(1)}
                                     : Selection{.recent = Selection::Recent{half_life}}));
      }
      const std::vector<Setting> schedules =
          write_schedules(writes[action], habits, tables.write_times[action]);
      for (std::size_t i = 0; i < schedules.size(); ++i) {
        stream.put("schedule", schedules[i]);
        const std::string number = schedules.size() > 1 ? fmt::format("_{}", i + 1) : "";
        scenario_.put_path(fmt::format("writes.{}_{}{}", name, name_of(action), number), stream);
      }
    }
  }

  // Schedules that between them give each table `writes` in the span, at the logged times of day.
  std::vector<Setting> write_schedules(double writes, const WriteHabits& habits,
                                       const DailyCycle& times) const {
    constexpr Duration kDay = std::chrono::days(1);
    const auto is_daily = [&](const DailyCycle::Slot& slot) {
      return std::abs(slot.share * writes * to_seconds(kDay) / span_ - 1) < 0.1;
    };
    std::vector<Setting> schedules;
    if (const auto slots = times.slots(); !slots.empty() && std::ranges::all_of(slots, is_daily)) {
      for (const DailyCycle::Slot& slot : slots) {
        schedules.push_back(
            write_setting(Schedule{.every = kDay, .at = slot.start, .jitter = slot.length}));
      }
      return schedules;
    }
    Setting& schedule = schedules.emplace_back();
    const auto wave = times.wave();
    if (!wave && 2 * habits.regular_gaps > habits.gaps) {
      schedule.put("every", fitted_duration(span_ / writes));
    } else {
      schedule.put("poisson", fitted_rate(writes / span_));
    }
    if (wave) {
      schedule.put("day_night", write_setting(*wave));
    }
    return schedules;
  }

  const LogProfile& profile_;
  const Catalog& catalog_;
  double span_;
  double scale_;
  Setting scenario_;
};

}  // namespace

Setting scenario_of_mixtures(std::span<const FittedClass> classes, const LogProfile& profile,
                             const Catalog& catalog, double scale) {
  double all_one_off = 1;
  for (const auto& [tables, mixture] : classes) {
    for (const Traffic& traffic : mixture) {
      const bool one_off = traffic.kind == Traffic::Kind::one_off;
      all_one_off += one_off ? traffic.share * tables->reads / traffic.chain_length() : 0;
    }
  }
  ScenarioWriter writer(profile, catalog, scale);
  for (const auto& [tables, mixture] : classes) {
    for (const Traffic& traffic : mixture) {
      writer.add(*tables, traffic, all_one_off);
    }
  }
  return writer.take();
}

}  // namespace lakesim
