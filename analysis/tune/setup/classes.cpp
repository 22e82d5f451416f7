#include "analysis/tune/setup/classes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string_view>

namespace lakesim {
namespace {

// A table belongs to the first kind that fits it, so the riskiest come first.
enum class ClassKind : std::uint8_t {
  overwritten,
  replaced_often,
  replaced,
  appended_often,
  appended,
  new_partitions,
  altered,
  unchanged,
  iceberg_often,
  iceberg,
  delta_often,
  delta,
};

struct KindName {
  std::string_view name;
  std::string_view description;
};

constexpr std::array<KindName, 12> kKindNames{{
    {"overwritten", "have files overwritten in place"},
    {"replaced_often", "have their files replaced every two hours or more often"},
    {"replaced", "have their files replaced now and then"},
    {"appended_often", "gain files every two hours or more often"},
    {"appended", "gain files now and then"},
    {"new_partitions", "only gain, lose or move whole partitions"},
    {"altered", "have only their schema changed"},
    {"unchanged", "the logs never write"},
    {"iceberg_often", "are Iceberg's, with a commit every two hours or more often"},
    {"iceberg", "are Iceberg's, with few commits or none"},
    {"delta_often", "are Delta Lake's, with a commit every two hours or more often"},
    {"delta", "are Delta Lake's, with few commits or none"},
}};

constexpr Duration kLongestGapOfOften = std::chrono::hours(2);

// A smaller class is not split, because each part would show too little of its risk.
constexpr std::int64_t kFewestReadsToSplit = 4000;
constexpr double kLeastGainOfSplit = 0.05;

struct ReadTable {
  std::string name;
  std::int64_t reads = 0;
};

ClassKind kind_of(const TableTraffic& table, TableFormat format, Duration length) {
  using enum Action;
  const auto count = [&](std::initializer_list<Action> actions) {
    std::int64_t sum = 0;
    for (const Action action : actions) {
      sum += table.writes[action];
    }
    return sum;
  };
  const auto by_frequency = [&](std::int64_t writes, ClassKind often, ClassKind seldom) {
    return writes > 1 && length / writes <= kLongestGapOfOften ? often : seldom;
  };
  if (format != TableFormat::hive) {
    const std::int64_t commits = count({add_partition, drop_partition, append_file,
                                        overwrite_in_place, replace_files, commit_snapshot});
    return format == TableFormat::iceberg
               ? by_frequency(commits, ClassKind::iceberg_often, ClassKind::iceberg)
               : by_frequency(commits, ClassKind::delta_often, ClassKind::delta);
  }
  // A table that is made again has new files under its old paths.
  const bool is_made_again = count({create_table}) > (count({drop_table}) > 0 ? 0 : 1);
  if (count({overwrite_in_place}) > 0 || is_made_again) {
    return ClassKind::overwritten;
  }
  if (const std::int64_t writes = count({replace_files, compact, drop_table}); writes > 0) {
    return by_frequency(writes, ClassKind::replaced_often, ClassKind::replaced);
  }
  if (const std::int64_t writes = count({append_file}); writes > 0) {
    return by_frequency(writes, ClassKind::appended_often, ClassKind::appended);
  }
  if (count({add_partition, drop_partition, move_partition}) > 0) {
    return ClassKind::new_partitions;
  }
  return count({alter_schema}) > 0 ? ClassKind::altered : ClassKind::unchanged;
}

// With a TTL of T, n tables cost about n / T calls, and their r reads run a risk in proportion to
// r * T. At the best T both grow with the square root of n * r, so the split makes the sum of those
// roots least. Returns how many of `tables`, which has the most read first, are busy; or 0.
std::size_t busy_tables(std::span<const ReadTable> tables) {
  double all = 0;
  for (const ReadTable& table : tables) {
    all += static_cast<double>(table.reads);
  }
  const auto count = static_cast<double>(tables.size());
  double least = (1 - kLeastGainOfSplit) * std::sqrt(count * all);
  double reads = 0;
  std::size_t best = 0;
  for (std::size_t busy = 1; busy < tables.size() && all >= kFewestReadsToSplit; ++busy) {
    reads += static_cast<double>(tables[busy - 1].reads);
    const auto share = static_cast<double>(busy);
    const double cost = std::sqrt(share * reads) + std::sqrt((count - share) * (all - reads));
    if (cost < least) {
      least = cost;
      best = busy;
    }
  }
  return best;
}

TunedClass class_of(const Model& model, std::string name, std::string description,
                    std::span<const ReadTable> tables) {
  while (std::ranges::count(model.scenario->tables, name, &TableGroup::name) > 0) {
    name += "_tables";
  }
  TunedClass result{std::move(name), std::move(description)};
  for (const ReadTable& table : tables) {
    result.tables.push_back(table.name);
  }
  return result;
}

}  // namespace

std::vector<TunedClass> classes_of(const Model& model, const LogActivity& activity,
                                   bool split_by_reads) {
  const Catalog& catalog = model.workload.catalog();
  EnumArray<ClassKind, std::vector<ReadTable>, kKindNames.size()> by_kind;
  for (const auto& [id, use] : activity.tables) {
    const Catalog::Table table = catalog.table(id);
    if (use.reads > 0 && table.group == model.scenario->tables.size()) {
      by_kind[kind_of(use, model.workload.format_of(table), activity.length)].push_back(
          {catalog.table_name(id), use.reads});
    }
  }
  std::vector<TunedClass> classes;
  for (std::size_t kind = 0; kind < by_kind.size(); ++kind) {
    std::vector<ReadTable>& tables = by_kind.at(kind);
    std::ranges::sort(tables, [](const ReadTable& first, const ReadTable& second) {
      return first.reads != second.reads ? first.reads > second.reads : first.name < second.name;
    });
    const std::string name(kKindNames[kind].name);
    const std::string description(kKindNames[kind].description);
    const std::size_t busy = split_by_reads ? busy_tables(tables) : 0;
    if (busy > 0) {
      classes.push_back(class_of(model, name + "_busy", description + ", and are read the most",
                                 std::span(tables).first(busy)));
      classes.push_back(class_of(model, name + "_quiet", description + ", and are read less",
                                 std::span(tables).subspan(busy)));
    } else if (!tables.empty()) {
      classes.push_back(class_of(model, name, description, tables));
    }
  }
  return classes;
}

}  // namespace lakesim
