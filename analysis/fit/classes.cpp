#include "analysis/fit/classes.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace lakesim {
namespace {

// Each class's upper limit on the mean partitions that a read takes, and its groups' prefix.
constexpr std::array<std::pair<double, std::string_view>, 4> kWidthClasses{
    {{0, ""}, {4, "narrow_"}, {32, "wide_"}, {1e300, "widest_"}}};

// The partitions that the reads of one class took, and could have taken.
class WidthMeter {
 public:
  void add(const WalkedRead& read) {
    ++reads_by_width_[std::max<std::int64_t>(1, std::ssize(read.partitions))];
    available_ += read.partitions_in_table;
    taken_ += static_cast<double>(read.partitions.size());
  }

  // `initial` is the mean of the tables' partitions at time 0.
  void describe(TableClass& tables, double initial) const {
    const auto whole = [](double count) {
      return static_cast<std::uint32_t>(std::clamp<double>(std::round(count), 1, kMostPartitions));
    };
    if (taken_ > 0.97 * available_) {
      tables.partitions = whole(initial);
      tables.patterns.emplace_back(Selection{}, whole(available_ / tables.reads));
      return;
    }
    const Drawn<std::int64_t> width = widths(tables.reads);
    tables.partitions =
        whole(std::max(available_ / tables.reads, static_cast<double>(width.values().back())));
    // From the most concentrated to the least.
    tables.patterns.emplace_back(Selection{.latest = width}, tables.partitions);
    for (double half_life = 0.5; half_life < tables.partitions / 2.0; half_life *= 2) {
      tables.patterns.emplace_back(Selection{.recent = Selection::Recent{half_life, width}},
                                   tables.partitions);
    }
    tables.patterns.emplace_back(Selection{.random = width}, tables.partitions);
  }

 private:
  // Sorts the reads by how many partitions they take, cuts them into eight equal parts, and gives
  // each part's mean. The means are rounded so that their sum is kept.
  Drawn<std::int64_t> widths(double reads) const {
    constexpr int kParts = 8;
    std::vector<std::int64_t> parts;
    std::int64_t given = 0;
    for (int part = 1; part <= kParts; ++part) {
      double left = reads * part / kParts;
      double sum = 0;
      for (const auto& [width, count] : reads_by_width_) {
        sum += static_cast<double>(width) * std::min(left, count);
        left -= std::min(left, count);
      }
      parts.push_back(
          std::clamp<std::int64_t>(std::llround(sum * kParts / reads) - given, 1, kMostPartitions));
      given += parts.back();
    }
    std::ranges::sort(parts);
    return parts.front() == parts.back()
               ? Drawn<std::int64_t>(parts.front())
               : Drawn<std::int64_t>(Drawn<std::int64_t>::Kind::choice, parts);
  }

  std::map<std::int64_t, double> reads_by_width_;
  double available_ = 0;
  double taken_ = 0;
};

}  // namespace

void SignatureMeter::add(const WalkedRead& read) {
  reuse_.add(read);
  ++reads_[read.table];
}

void SignatureMeter::add_to(Signature& sum, double reads) const {
  const auto add_level = [&](Reuse& to, const Reuse& from) {
    to.lookups += from.lookups / reads;
    for (std::size_t probe = 0; probe < kProbeTtls.size(); ++probe) {
      to.hits[probe] += from.hits[probe] / reads;
      to.reused[probe] += from.reused[probe] / reads;
    }
  };
  const ReuseByLevel reuse = reuse_.result();
  add_level(sum.reuse.tables, reuse.tables);
  add_level(sum.reuse.partitions, reuse.partitions);

  std::map<double, double> tables_by_reads;  // Ordered, so that the sums are repeatable.
  for (const auto& [table, count] : reads_) {
    ++tables_by_reads[count];
  }
  for (const auto& [count, tables] : tables_by_reads) {
    const Signature::PopularityCurve popularity = Signature::popularity_of(count);
    for (std::size_t i = 0; i < popularity.size(); ++i) {
      sum.popularity[i] += popularity[i] * count * tables / reads;
    }
  }
}

std::vector<TableClass> classify_tables(const Workload& workload, const LogProfile& profile) {
  std::vector<TableClass> classes(kWidthClasses.size());
  std::vector<double> initial(classes.size());
  std::vector<std::uint8_t> class_of(profile.tables.size());
  const double lookups = profile.reuse.tables.lookups + profile.reuse.partitions.lookups;
  for (const TableId table : profile.by_reads) {
    const auto reads = static_cast<double>(profile.tables[table].reads);
    const auto partitions = static_cast<double>(profile.tables[table].partition_reads);
    while (partitions / reads > kWidthClasses[class_of[table]].first) {
      ++class_of[table];
    }
    TableClass& tables = classes[class_of[table]];
    tables.tables.push_back(table);
    tables.reads += reads;
    tables.share_of_lookups += (reads + partitions) / lookups;
    initial[class_of[table]] += reads * initial_partitions(workload.catalog(), table);
  }

  std::vector<WidthMeter> widths(classes.size());
  std::deque<SignatureMeter> meters;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    meters.emplace_back(profile.span);
  }
  const auto on_read = [&](const WalkedRead& read) {
    meters[class_of[read.table]].add(read);
    widths[class_of[read.table]].add(read);
    classes[class_of[read.table]].read_times.add(read.at, profile.span);
  };
  walk_workload(workload, {}, profile.span, on_read, [&](const WalkedWrite& write) {
    const Event& event = write.event;
    if (profile.tables[event.table].reads > 0) {
      classes[class_of[event.table]].write_times[event.style->action].add(event.at, profile.span);
    }
  });
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (classes[i].reads > 0) {
      classes[i].prefix = kWidthClasses[i].second;
      meters[i].add_to(classes[i].signature, classes[i].reads);
    }
    if (classes[i].reads > 0 && i > 0) {
      widths[i].describe(classes[i], initial[i] / classes[i].reads);
    }
  }
  std::erase_if(classes, [](const TableClass& tables) { return tables.reads == 0; });
  return classes;
}

}  // namespace lakesim
