#include "analysis/predict/races.h"

#include <algorithm>
#include <cmath>

#include "analysis/predict/key_writers.h"
#include "analysis/predict/selection_profile.h"
#include "sim/reading/read_file.h"

namespace lakesim {
namespace {

// What becomes of a partition that was overwritten between its listing and its reading.
struct OverwriteOutcome {
  double short_read = 0;
  double failed = 0;
  double scan_seconds = 0;
};

OverwriteOutcome outcome_of_overwrite(const TableShape& shape, const WriteStyle& style,
                                      double partitions, const ReaderSettings& reader,
                                      Throughput throughput) {
  const bool grows = style.file_size && !style.file_size->drawn;
  const Drawn<Bytes> drawn = style.drawn_size(shape.file_size);
  const double files = partitions * static_cast<double>(shape.files_per_partition);
  const ScanPlan plan(reader, shape.layout.format,
                      {std::llround(std::ceil(files)),
                       files * static_cast<double>(drawn.mean().count), drawn.quantile(0.99)},
                      throughput);
  // 16 and 17 have no common factor, so no quantile of the old sizes equals one of the new.
  const std::vector<Bytes> before = representatives(drawn, 16);
  std::vector<Bytes> after = representatives(drawn, 17);
  double short_file = 0;
  double failed_file = 0;
  for (const Bytes listed : before) {
    if (grows) {
      after = {
          {std::llround(static_cast<double>(listed.count) * (1 + style.file_size->grow.fraction))}};
    }
    for (const Bytes written : after) {
      const ObjectState state{{}, version_of_size(shape.layout, written, shape.row_size, 2)};
      const Outcome outcome =
          read_file(reader, shape.layout, plan,
                    {version_of_size(shape.layout, listed, shape.row_size, 1), {&state, 1}})
              .outcome;
      const double chance = 1 / static_cast<double>(before.size() * after.size());
      short_file += outcome == Outcome::short_read ? chance : 0;
      failed_file += outcome == Outcome::failed ? chance : 0;
    }
  }
  const auto all_files = [&](double chance) {
    return std::pow(std::max(0.0, chance), static_cast<double>(shape.files_per_partition));
  };
  return {all_files(1 - failed_file) - all_files(1 - failed_file - short_file),
          1 - all_files(1 - failed_file), to_seconds(plan.length())};
}

std::string unmet_assumption_for_races(const GroupDemand& group, const WriteStream& overwrite,
                                       const ReaderSettings& reader) {
  const WriteStyle& style = overwrite.style;
  const TableShape& shape = group.settings->shape;
  const bool is_lines =
      shape.layout.format == FileFormat::csv || shape.layout.format == FileFormat::json;
  for (const WriteStream* stream : group.writes) {
    if (stream->style.disturbs_readers() &&
        (stream != &overwrite || style.action != Action::overwrite_in_place)) {
      return "files are deleted, caught half written, or overwritten by several streams";
    }
  }
  if (reader.actions > 1 || reader.asks_for_each_file() || reader.wait_for_marker) {
    return "the reader reads more than once, or applies a remedy";
  }
  if (style.row_size || (style.file_size && !style.file_size->drawn && !is_lines)) {
    return "the damage depends on how many overwrites a listing has missed";
  }
  return {};
}

}  // namespace

RaceChances race_chances(const KeyPopulation& files, std::size_t read, const ReaderSettings& reader,
                         const Model& model) {
  const GroupDemand& group = *files.group;
  const auto disturbs = [](const WriteStream* stream) { return stream->style.disturbs_readers(); };
  const auto found = std::ranges::find_if(group.writes, disturbs);
  if (found == group.writes.end()) {
    return {};
  }
  const WriteStyle& style = (*found)->style;
  const ReadDemand& demand = group.reads[read];
  const KeyBands& bands = group.per_partition;
  const KeyWriters writers(files,
                           [](Action action) { return action == Action::overwrite_in_place; });
  const OverwriteOutcome after_overwrite =
      outcome_of_overwrite(group.settings->shape, style, demand.partitions, reader,
                           model.scenario->platform.object_store.throughput);
  const std::vector<Duration> delays = representatives(demand.stream->read_delay, 32);

  Approximation changed;  // The chance that a listing is out of date when its files are opened.
  double at_risk = 0;
  double in_run = 0;
  double aged = 0;
  for (std::size_t band = 0; band < bands.widths.size(); ++band) {
    if (!writers.reaches(band) || bands.read[read][band] == 0) {
      continue;
    }
    const auto written = [&](double age) {
      double sum = 0;
      for (const Duration delay : delays) {
        sum += writers.chance_written(
            band, age + to_seconds(delay) + files.load_seconds + after_overwrite.scan_seconds / 2);
      }
      return sum / static_cast<double>(delays.size());
    };
    const double looked_up = bands.widths[band] * bands.read[read][band];
    double fresh = looked_up;
    for (std::size_t bin = 0; bin < files.hits_by_age.size(); ++bin) {
      const double hits = files.hits_by_age[bin][read][band] / demand.rate;
      const double age = (files.ages[bin] + files.ages[bin + 1]) / 2;
      const double chance = written(age);
      changed.value += hits * chance;
      aged += hits * chance * age;
      in_run += hits * (chance - within_run(model.period, age, written));
      changed.add_error(hits * chance * unsteadiness(files, age) / 2, kSensitiveAges);
      fresh -= hits;
    }
    changed.value += fresh * written(0);
    changed.add_error(looked_up * writers.chance_written(band, after_overwrite.scan_seconds),
                      "files are often overwritten while they are being read");
    at_risk += bands.widths[band];
  }
  changed.add_error(in_run, kAgesGrowWithRun);
  changed.add_error(std::min(changed.value, changed.value * files.stale_name_list_share +
                                                aged * group.partitions_added),
                    kShiftingPartitions);
  changed.inherit_error(files.hits, files.hits.value > 0 ? changed.value / files.hits.value : 0);
  const Drawn<Bytes>& first_sizes = group.settings->shape.file_size;
  if (style.drawn_size(first_sizes) != first_sizes) {
    const auto unwritten = [&](double seconds) { return 1 - writers.chance_written(0, seconds); };
    const bool keeps_meeting_old_sizes =
        group.partitions_added > 0 || bands.widths.size() > 2 || at_risk > 1;
    const double start = std::max(0.0, to_seconds(model.period.start) - files.longest_lifetime);
    changed.add_error(
        changed.value *
            (keeps_meeting_old_sizes
                 ? 1
                 : within_run(model.period, Approximation::kUnknown,
                              [&](double time) {
                                return unwritten(std::max(start, time - files.longest_lifetime));
                              })),
        "the files start with other sizes than the writes give them");
  }
  if (group.is_written_by(Action::append_file)) {
    changed.add_error(
        changed.value * (after_overwrite.short_read + after_overwrite.failed > 0
                             ? 1 - std::max(after_overwrite.short_read, after_overwrite.failed)
                             : 0),
        "appends change the number of files that an overwrite hits");
  }
  if (at_risk > 1 && demand.selects_several) {
    changed.rule_out(
        "a query can meet several overwritten partitions, whose listings age together");
  }
  for (const std::string& unmet_assumption :
       {writers.unmet_assumption(), group.unmet_assumptions[Tier::files],
        unmet_assumption_for_races(group, **found, reader)}) {
    if (!unmet_assumption.empty()) {
      changed.rule_out(unmet_assumption);
    }
  }
  RaceChances chances{{changed.value * after_overwrite.short_read},
                      {changed.value * after_overwrite.failed}};
  chances.short_read.inherit_error(changed, std::max(after_overwrite.short_read, 0.5));
  const bool never_fails = after_overwrite.failed == 0 && !style.file_size && reader.attempts > 1;
  chances.failed.inherit_error(changed, never_fails ? 0 : std::max(after_overwrite.failed, 0.5));
  return chances;
}

}  // namespace lakesim
