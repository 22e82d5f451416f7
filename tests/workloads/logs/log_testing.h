// Reads logs from text, and spells their events for comparison.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <string>
#include <vector>

#include "tests/support/testing.h"
#include "workloads/no_partitions.h"
#include "workloads/open_log.h"
#include "workloads/trace.h"

namespace lakesim {

using Lines = std::vector<std::string>;

class TestLogs {
 public:
  TestLogs& add(std::string_view text, LogFile settings = {}) {
    settings.file = scratch_.write(fmt::format("log{}", files_.size()), text);
    files_.push_back(std::move(settings));
    return *this;
  }
  TestLogs& add_file(const std::filesystem::path& path, LogFile settings = {}) {
    settings.file = path;
    files_.push_back(std::move(settings));
    return *this;
  }

  TestLogs& with_catalog(std::string_view text) {
    catalog_ = read_catalog_file(scratch_.write("catalog.csv", text));
    return *this;
  }

  std::unique_ptr<Trace> read() const {
    std::vector<OpenLog> logs(files_.begin(), files_.end());
    return read_trace(logs, {}, built_in_log_formats(), catalog_);
  }
  TraceFacts facts() const { return read()->facts(); }
  std::string error() const {
    return error_of([&] { read(); });
  }

  // The writes alone, without their times.
  Lines writes() const {
    Lines lines;
    for (const std::string& event : events()) {
      if (event.find(" read ") == std::string::npos) {
        lines.push_back(event.substr(event.find(' ') + 1));
      }
    }
    return lines;
  }

  // As "1.5 read a[p,q] b" and "2 append_file a[p] 100". A read of no partition is "a[]".
  Lines events() const {
    const auto trace = read();
    const auto& tables = trace->facts().tables;
    std::vector<TableId> ids(tables.size());
    std::iota(ids.begin(), ids.end(), 0);
    const auto spelt = [&](TableId table, std::span<const PartitionLabel> labels) {
      Lines names;
      for (const PartitionLabel label : labels) {
        names.push_back(tables[table].partition_names.at(label));
      }
      return " " + tables[table].name +
             (names.empty() ? "" : fmt::format("[{}]", fmt::join(names, ",")));
    };
    Lines lines;
    const auto source = trace->replay(ids, files_, {}, TimeSpan::all());
    while (const Event* event = source->next()) {
      std::string line = fmt::format("{} {}", to_seconds(event->at),
                                     event->style ? name_of(event->style->action) : "read");
      for (const TableRead& read : event->reads) {
        line += spelt(read.table, read.named);
        line += read.select == &no_partitions() ? "[]" : "";
      }
      if (event->is_write()) {
        const PartitionLabel label = event->partition.value_or(0);
        line += spelt(event->table, {&label, event->partition ? 1U : 0U});
        line += event->file_size ? fmt::format(" {}", event->file_size->count) : "";
      }
      lines.push_back(std::move(line));
    }
    return lines;
  }

  // TableRead::filter of each query's first read.
  std::vector<std::uint32_t> filters() const {
    const auto trace = read();
    std::vector<TableId> ids(trace->facts().tables.size());
    std::iota(ids.begin(), ids.end(), 0);
    std::vector<std::uint32_t> numbers;
    const auto source = trace->replay(ids, files_, {}, TimeSpan::all());
    while (const Event* event = source->next()) {
      if (event->is_query()) {
        numbers.push_back(event->reads[0].filter);
      }
    }
    return numbers;
  }

 private:
  Scratch scratch_;
  std::vector<LogFile> files_;
  std::vector<CatalogRow> catalog_;
};

inline Lines events_in(std::string_view text, LogFile settings = {}) {
  return TestLogs().add(text, std::move(settings)).events();
}

inline Lines without_times(Lines events) {
  for (std::string& event : events) {
    event.erase(0, event.find(' ') + 1);
  }
  return events;
}

inline std::string error_in_log(std::string_view text, LogFile settings = {}) {
  return TestLogs().add(text, std::move(settings)).error();
}

inline std::int64_t rows_skipped(const LogAccount& account, std::string_view reason = {}) {
  std::int64_t rows = 0;
  for (const auto& skipped : account.skipped) {
    rows += reason.empty() || skipped.reason == reason ? skipped.rows : 0;
  }
  return rows;
}

// As "etl 2": each stream that has queries, and their number.
inline Lines streams_of(const TraceFacts& facts) {
  Lines streams;
  for (const LoggedStream& stream : facts.streams) {
    streams.push_back(fmt::format("{} {}", stream.name, stream.queries));
  }
  return streams;
}

inline std::string caveats_of(const TraceFacts& facts) {
  return fmt::format("{}", fmt::join(facts.caveats, "\n"));
}

}  // namespace lakesim
