#include "report/inspect/hazard_report.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <optional>
#include <system_error>

#include "analysis/hazards/bucket_audit.h"
#include "base/text.h"
#include "io/csv.h"
#include "io/timestamp.h"

namespace lakesim {
namespace {

constexpr std::size_t kHazardsShown = 5;

// A key that has no reads has no races. One whose reads all lack evidence has an unknown number.
bool races_are_known(const Hazard& hazard, const ObjectLog& log) {
  return log.has_reads() && (hazard.reads == 0 || hazard.unjudged_reads < hazard.reads);
}

constexpr std::string_view kHazardColumns =
    "key,bucket,overwrites,after_delete,first_overwrite,last_overwrite,mean_interval_s,grew,shrank,"
    "same_size,size_unknown,min_bytes,max_bytes,max_tail_share,reads,raced_reads,unjudged_reads,"
    "last_race,last_raced_reader,last_writer\n";

// What the logs do not say is an empty cell.
std::string hazard_record(const Hazard& hazard, std::string_view key, const ObjectLog& log) {
  const auto count_if = [](bool is_known, std::int64_t count) {
    return is_known ? std::to_string(count) : std::string();
  };
  const auto bytes = [](std::optional<Bytes> size) {
    return size ? std::to_string(size->count) : std::string();
  };
  const auto time = [](Timestamp at) { return format_timestamp(at, "%Y-%m-%dT%H:%M:%SZ"); };
  const bool has_sizes = hazard.has_sizes();
  const bool has_raced = hazard.raced_reads > 0;
  const double span = to_seconds(hazard.last_overwrite - hazard.first_overwrite);
  return csv_record(std::vector<std::string>{
      spreadsheet_text(key),
      spreadsheet_text(log.bucket_name(hazard.bucket)),
      std::to_string(hazard.overwrites),
      std::to_string(hazard.after_delete),
      time(hazard.first_overwrite),
      time(hazard.last_overwrite),
      hazard.overwrites > 1
          ? fmt::format("{:.0f}", span / static_cast<double>(hazard.overwrites - 1))
          : "",
      count_if(has_sizes, hazard.grew),
      count_if(has_sizes, hazard.shrank),
      count_if(has_sizes, hazard.same_size),
      std::to_string(hazard.size_unknown),
      bytes(hazard.smallest),
      bytes(hazard.largest),
      has_sizes ? fmt::format("{:.4g}", hazard.largest_tail_share) : "",
      count_if(log.has_reads(), hazard.reads),
      count_if(races_are_known(hazard, log), hazard.raced_reads),
      count_if(log.has_reads(), hazard.unjudged_reads),
      has_raced ? time(hazard.last_race) : "",
      has_raced ? spreadsheet_text(log.client_name(hazard.last_raced_reader)) : "",
      spreadsheet_text(log.client_name(hazard.last_writer))});
}

std::vector<TextTable::Field> hazard_row(const Hazard& hazard, std::string_view key,
                                         const ObjectLog& log) {
  const auto count_if = [](bool is_known, std::int64_t count) {
    return is_known ? with_commas(count) : "unknown";
  };
  std::string size = hazard.smallest ? rounded(*hazard.smallest) : "unknown";
  if (hazard.smallest != hazard.largest) {
    size += " to " + rounded(*hazard.largest);
  }
  return {std::string(key.empty() ? "(the list has no keys)" : key),
          with_commas(hazard.overwrites),
          count_if(hazard.has_sizes(), hazard.grew),
          size,
          count_if(log.has_reads(), hazard.reads),
          count_if(races_are_known(hazard, log), hazard.raced_reads)};
}

std::string overwrites_finding(const HazardTotals& totals) {
  std::string text;
  if (totals.keys == 0) {
    text = totals.written_keys == 0
               ? "The logs show no data file being written."
               : fmt::format("The logs show no overwrite in place of the {} written.",
                             counted(totals.written_keys, "data file"));
  } else {
    text = fmt::format("{} of the {} written {} overwritten in place, {} in all.",
                       with_commas(totals.keys), counted(totals.written_keys, "data file"),
                       totals.keys == 1 ? "is" : "are", counted(totals.overwrites, "time"));
    if (totals.keys_that_grew > 0) {
      text += fmt::format(
          " {} grew. A reader that lists a file before it grows and opens it afterwards can lose "
          "rows with no error.",
          counted(totals.keys_that_grew, "file"));
    } else if (totals.size_unknown == 0) {
      text += " None has grown so far, but one that does can be read short with no error.";
    }
    if (totals.size_unknown > 0) {
      text += fmt::format(" For {}, the logs do not show whether the file grew.",
                          counted(totals.size_unknown, "overwrite"));
    }
  }
  if (totals.unversioned_keys > 0) {
    text += fmt::format(
        " Overwrites are unknown for {} written while the bucket's versioning was off; its server "
        "access log would show them.",
        counted(totals.unversioned_keys, "file"));
  }
  return text;
}

std::string races_finding(const HazardTotals& totals, const ObjectLog& log) {
  if (!log.has_reads()) {
    return "Unknown, because the logs have no reads of objects. Add the bucket's server access "
           "log to count them.";
  }
  if (totals.reads == 0) {
    return "The logs have no read of these files.";
  }
  constexpr std::string_view kCauses =
      "the logs lack the reader's listing, a size, or the order of events within a second";
  if (totals.unjudged_reads == totals.reads) {
    return fmt::format("Unknown. These files have {}, but {}.", counted(totals.reads, "read"),
                       kCauses);
  }
  std::string text = fmt::format(
      "{} of the {} of these files met a longer file than the reader had last listed{}.",
      totals.raced_reads == 0 ? "None" : with_commas(totals.raced_reads),
      counted(totals.reads, "read"),
      totals.raced_reads == 0 ? "" : ", and may have come back short");
  if (totals.unjudged_reads > 0) {
    text += fmt::format(" {} cannot be judged, because {}.", counted(totals.unjudged_reads, "read"),
                        kCauses);
  }
  return text;
}

// docs/hazards.md gives the evidence for each.
std::vector<std::pair<std::string, std::string>> hazard_remedies() {
  return {{"Writer",
           "To end the risk, never put to a key twice: write each run to a new folder or "
           "partition, or make the table Iceberg or Delta."},
          {"In Glue",
           "Start the reader from a trigger on the writer's SUCCEEDED state, not from a schedule, "
           "and do not let the writer's next run overlap it."},
          {"In Spark",
           "After the writer has finished, create the DataFrame again or run REFRESH TABLE. To "
           "catch a race, fail the job if _metadata.file_size differs from the object's size after "
           "the read. No fs.s3a.change.detection setting catches it."}};
}

}  // namespace

HazardReport write_hazards(const ObjectLog& log, const std::filesystem::path& folder) {
  HazardReport report{
      .worst = {.headings = {"Worst keys", "Overwrites", "Grew", "Size", "Reads", "Raced"}}};
  const std::filesystem::path path = folder / kHazardsFile;
  std::ofstream file(path, std::ios::binary);  // The rows may be too many to hold in memory.
  file << kHazardColumns;
  const HazardTotals totals = audit_bucket(log, [&](const Hazard& hazard, std::string_view key) {
    file << hazard_record(hazard, key, log);
    if (report.worst.rows.size() < kHazardsShown) {
      report.worst.rows.push_back(hazard_row(hazard, key, log));
    }
  });
  if (!file.flush()) {
    throw InputError(SourceLocation{printable(path.string())},
                     "cannot be written: " + std::generic_category().message(errno));
  }
  report.topics.emplace_back("Hazards", overwrites_finding(totals));
  if (totals.keys > 0) {
    report.topics.back().second += fmt::format(" {} has every such key.", kHazardsFile);
    report.topics.emplace_back("Races", races_finding(totals, log));
    const auto remedies = hazard_remedies();
    report.topics.insert(report.topics.end(), remedies.begin(), remedies.end());
  }
  return report;
}

}  // namespace lakesim
