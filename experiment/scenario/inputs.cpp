#include "experiment/scenario/inputs.h"

#include <utility>

namespace lakesim {

std::string reading_of(std::span<const LogFile> logs) {
  std::string reading;
  for (const LogFile& log : logs) {
    Setting setting = write_setting(log);
    setting.erase("read_delay");
    setting.erase("select");
    reading += setting.identity();
  }
  return reading;
}

std::vector<OpenLog>& Inputs::opened(std::span<const LogFile> logs) {
  std::vector<OpenLog>& open = opened_[reading_of(logs)];
  if (open.empty()) {
    std::vector<OpenLog> all;
    for (const LogFile& log : logs) {
      all.emplace_back(log).has_spare_thread = threads_ > 1;
      if (all.size() > 1) {
        all.back().close();  // A shell may expand a glob to more files than can be open at once.
      }
    }
    open = std::move(all);
  }
  return open;
}

const std::vector<CatalogRow>& Inputs::catalog_rows_of(const Scenario& scenario) {
  const std::string path = scenario.catalog.value_or("");
  if (const auto known = catalog_rows_.find(path); known != catalog_rows_.end()) {
    return known->second;
  }
  std::vector<CatalogRow> rows =
      scenario.catalog ? read_catalog_file(path) : std::vector<CatalogRow>();
  RandomKey of_rows;
  for (const CatalogRow& row : rows) {
    of_rows = of_rows.with(row.table)
                  .with(write_setting(row.partitions).text)
                  .with(write_setting(row.files_per_partition).text)
                  .with(write_setting(row.format).text)
                  .with(write_setting(row.file_size).text)
                  .with(write_setting(row.table_format).text);
    of_rows = row.partition_columns.empty() ? of_rows : of_rows.with(row.partition_columns);
  }
  fingerprint_ += of_rows.bits;
  return catalog_rows_[path] = std::move(rows);
}

const Trace* Inputs::trace_of(const Scenario& scenario) {
  if (scenario.replay.empty()) {
    return nullptr;
  }
  const std::string reading = reading_of(scenario.replay);
  std::unique_ptr<Trace>& trace = traces_[reading + scenario.catalog.value_or("")];
  if (!trace) {
    trace = read_trace(opened(scenario.replay), progress_, registries_->log_formats,
                       catalog_rows_of(scenario));
    opened_.erase(reading);
    fingerprint_ += trace->facts().fingerprint;
  }
  return trace.get();
}

const Catalog& Inputs::catalog_of(const Scenario& scenario) {
  std::unique_ptr<Catalog>& catalog =
      catalogs_[reading_of(scenario.replay) + write_setting(scenario.tables).identity() +
                scenario.catalog.value_or("")];
  if (!catalog) {
    const Trace* trace = trace_of(scenario);
    catalog = std::make_unique<Catalog>(
        scenario.tables, trace != nullptr ? trace->facts().tables : std::span<const LoggedTable>(),
        catalog_rows_of(scenario));
  }
  return *catalog;
}

}  // namespace lakesim
