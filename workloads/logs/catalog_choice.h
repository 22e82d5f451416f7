// A log's options on catalogs: which of them to read, and what to call them.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>

#include "workloads/log_file.h"

namespace lakesim {

class CatalogChoice {
 public:
  // `log` must outlive it.
  explicit CatalogChoice(const LogFile& log)
      : log_(&log),
        has_options_(!log.catalogs.empty() || !log.map_catalogs.empty() || log.default_catalog) {}

  bool has_options() const { return has_options_; }

  // Whether the user has named the catalog among those to read.
  bool is_chosen(std::string_view catalog) const;

  // A table's name under the options; empty if its catalog was not chosen. It is valid until the
  // next call.
  const std::string& name_of(std::string_view table);

 private:
  const LogFile* log_;
  bool has_options_;
  absl::flat_hash_map<std::string, std::string> renamed_;
};

}  // namespace lakesim
