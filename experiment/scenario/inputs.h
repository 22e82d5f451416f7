// The files that scenarios name, each read once however many sweep points or trials use it.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/progress.h"
#include "experiment/registries.h"
#include "experiment/scenario/scenario.h"
#include "workloads/catalog.h"
#include "workloads/open_log.h"
#include "workloads/trace.h"

namespace lakesim {

// Whatever it returns lives as long as it does. Not thread-safe. Throws InputError.
class Inputs {
 public:
  // `registries` must outlive it. With more than one of `threads`, a log is read on two.
  explicit Inputs(const Registries& registries, Progress progress = {}, int threads = 1)
      : registries_(&registries), progress_(std::move(progress)), threads_(threads) {}

  const Registries& registries() const { return *registries_; }
  const Progress& progress() const { return progress_; }

  // Opens the logs once, and keeps them open. Their first lines can so be looked at before they are
  // read, even on standard input.
  std::vector<OpenLog>& opened(std::span<const LogFile> logs);

  // Null if the scenario replays nothing.
  const Trace* trace_of(const Scenario& scenario);
  const Catalog& catalog_of(const Scenario& scenario);

  // Changes if any log or catalog file that has been read does.
  std::uint64_t fingerprint() const { return fingerprint_; }

 private:
  const std::vector<CatalogRow>& catalog_rows_of(const Scenario& scenario);

  const Registries* registries_;
  Progress progress_;
  int threads_;
  std::map<std::string, std::vector<OpenLog>> opened_;
  std::map<std::string, std::vector<CatalogRow>> catalog_rows_;
  std::map<std::string, std::unique_ptr<Trace>> traces_;
  std::map<std::string, std::unique_ptr<Catalog>> catalogs_;
  std::uint64_t fingerprint_ = 0;  // A sum, so that the order of reading does not matter.
};

// A text that identifies how the logs are parsed. It leaves out the options that only affect how
// their queries are replayed.
std::string reading_of(std::span<const LogFile> logs);

}  // namespace lakesim
