#include "sim/caching/table_filter.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fnmatch.h>

#include <algorithm>
#include <string>

namespace lakesim {
namespace {

// Plain names are kept in a set, because a list can name thousands of tables.
class TableNameFilter {
 public:
  explicit TableNameFilter(std::span<const std::string> patterns) {
    for (const std::string& pattern : patterns) {
      if (pattern.find_first_of("*?[\\") == std::string::npos) {
        names_.insert(absl::AsciiStrToLower(pattern));
      } else {
        patterns_.push_back(absl::AsciiStrToLower(pattern));
      }
    }
  }

  bool takes(std::string name) const {
    absl::AsciiStrToLower(&name);
    const bool has_catalog = std::ranges::count(name, '.') > 1;
    return fits(name) || (has_catalog && fits(name.substr(name.find('.') + 1)));
  }

 private:
  bool fits(const std::string& name) const {
    return names_.contains(name) || std::ranges::any_of(patterns_, [&](const std::string& pattern) {
             return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
           });
  }

  absl::flat_hash_set<std::string> names_;
  std::vector<std::string> patterns_;
};

}  // namespace

std::vector<bool> tables_left_out(const Catalog& catalog,
                                  std::span<const PerTier<CachingRule>> rules, Tier tier) {
  std::vector<bool> left_out;
  for (std::size_t group = 0; group < rules.size(); ++group) {
    const CachingRule& rule = rules[group][tier];
    if (!rule.enabled || rule.only_tables.empty()) {
      continue;
    }
    const TableNameFilter filter(rule.only_tables);
    const TableRange tables = catalog.groups()[group].tables;
    for (TableId id = tables.first; id < tables.first + tables.count; ++id) {
      if (!filter.takes(catalog.table_name(id))) {
        left_out.resize(catalog.size());
        left_out[id] = true;
      }
    }
  }
  return left_out;
}

}  // namespace lakesim
