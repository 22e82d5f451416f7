#include "experiment/engines/config_catalogs.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace lakesim {
namespace {

std::string lower_case_value(const ConfigEntry& entry) {
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(entry.value.value_or("")));
}

}  // namespace

ConfigCatalogs::ConfigCatalogs(const Engine& engine, std::span<const ConfigEntry> entries,
                               std::string_view text)
    : engine_(&engine), entries_(entries) {
  for (const ConfigEntry& entry : entries) {
    if (entry.value && !engine.catalog_type.empty() && entry.name == engine.catalog_type) {
      type_ = &entry;
    }
    for (const PropertyBlock& block : engine.blocks) {
      if (const auto name = catalog_name_in(entry.name, block.declared_by); name && block.format) {
        declared_[*name] =
            absl::StrContains(lower_case_value(entry), std::string(name_of(*block.format)));
      }
    }
  }
  for (const PropertyBlock& block : engine.blocks) {
    if (type_ != nullptr && std::ranges::count(block.catalog_types, lower_case_value(*type_)) > 0) {
      blocks_of_type_.push_back(&block);
    }
    const std::string& opening = block.printed_as.front().opening;
    const std::size_t start = text.find(opening.substr(0, opening.find('\n')));
    if (start != std::string_view::npos) {
      headings_[1 + std::ranges::count(text.substr(0, start), '\n')] = &block;
    }
    properties_in_file_[&block] = 0;
  }
  for (const ConfigEntry& entry : entries) {
    for (const Match& match : matches_of(entry)) {
      ++properties_in_file_[match.block];
    }
  }
}

std::vector<ConfigCatalogs::Match> ConfigCatalogs::matches_of(const ConfigEntry& entry) const {
  std::vector<Match> matches;
  for (const PropertyBlock& block : engine_->blocks) {
    for (const EngineProperty& property : block.properties) {
      const auto declared = declared_.find(catalog_name_in(entry.name, property.name).value_or(""));
      if (property.is_written_as(entry.name) && (declared == declared_.end() || declared->second)) {
        matches.push_back({&block, &property});
      }
    }
  }
  return matches;
}

const PropertyBlock* ConfigCatalogs::block_headed_above(long line) const {
  const auto below = headings_.upper_bound(line);
  return below == headings_.begin() ? nullptr : std::prev(below)->second;
}

std::vector<std::string> ConfigCatalogs::properties_set_by(const ConfigEntry& entry) const {
  std::vector<Match> matches = matches_of(entry);
  if (type_ != nullptr) {
    std::erase_if(matches, [&](const Match& match) {
      return !match.block->catalog_types.empty() &&
             std::ranges::count(blocks_of_type_, match.block) == 0;
    });
  } else if (!matches.empty()) {
    const Match likeliest = std::ranges::max(matches, {}, [&](const Match& match) {
      return std::pair(match.block == block_headed_above(entry.line),
                       properties_in_file_.at(match.block));
    });
    matches.assign(1, likeliest);
  }
  std::vector<std::string> names;
  for (const Match& match : matches) {
    const bool is_other_name = std::ranges::count(match.property->other_names, entry.name) > 0;
    names.push_back(is_other_name ? entry.name : match.property->name);
  }
  return names;
}

std::vector<std::string> ConfigCatalogs::catalog_names(const std::string& file) const {
  std::map<std::string, std::map<std::string, std::string>> settings;  // By catalog and property.
  for (const auto& [name, is_ours] : declared_) {
    if (is_ours) {
      settings.try_emplace(name);
    }
  }
  for (const ConfigEntry& entry : entries_) {
    for (const Match& match : matches_of(entry)) {
      if (const auto name = catalog_name_in(entry.name, match.property->name)) {
        settings[*name][match.property->name] = lower_case_value(entry);
      }
    }
  }
  std::vector<std::string> names;
  for (const auto& [name, values] : settings) {
    if (values != settings.begin()->second) {
      throw InputError({file}, fmt::format("the catalogs {} and {} have different cache settings; "
                                           "give a copy of the file with only the one to simulate",
                                           names.front(), name));
    }
    names.push_back(name);
  }
  return names;
}

}  // namespace lakesim
