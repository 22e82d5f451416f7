#include "workloads/logs/catalog_choice.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "workloads/logs/reconcile/table_names.h"

namespace lakesim {
namespace {

bool equal_in_any_case(std::string_view one, std::string_view other) {
  return std::ranges::equal(one, other, {}, absl::ascii_tolower, absl::ascii_tolower);
}

std::string_view mapped_catalog(const LogFile& log, std::string_view catalog) {
  for (const std::string_view mapping : log.map_catalogs) {
    const std::size_t equals = mapping.find('=');
    if (equal_in_any_case(mapping.substr(0, equals), catalog)) {
      return mapping.substr(equals + 1);
    }
  }
  return catalog;
}

}  // namespace

const std::string& CatalogChoice::name_of(std::string_view table) {
  const auto [entry, is_new] = renamed_.try_emplace(std::string(table));
  if (!is_new) {
    return entry->second;
  }
  const LogFile& settings = *log_;
  const QualifiedName name = qualified_name(table);
  std::string_view catalog = name.catalog;
  if (catalog.empty() && settings.default_catalog &&
      name.table.find('.') != std::string_view::npos) {
    catalog = *settings.default_catalog;
  }
  if (settings.catalogs.empty() || catalog.empty() || is_chosen(catalog)) {
    catalog = mapped_catalog(settings, catalog);
    entry->second = catalog == name.catalog
                        ? std::string(table)
                        : fmt::format("{}{}{}{}", name.tenant, catalog, kCatalogMark, name.table);
  }
  return entry->second;
}

bool CatalogChoice::is_chosen(std::string_view catalog) const {
  const std::string_view mapped = mapped_catalog(*log_, catalog);
  return std::ranges::any_of(log_->catalogs, [&](std::string_view chosen) {
    return equal_in_any_case(chosen, catalog) || equal_in_any_case(chosen, mapped);
  });
}

}  // namespace lakesim
