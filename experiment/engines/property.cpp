#include "experiment/engines/property.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "policies/capacity.h"

namespace lakesim {
namespace {

struct UnitSuffix {
  std::string_view suffix;
  double worth;  // In seconds or bytes.
};

constexpr std::array<UnitSuffix, 7> kDurationSuffixes{
    {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}}};
constexpr std::array<UnitSuffix, 6> kSizeSuffixes{
    {{"B", 1}, {"kB", 0x1p10}, {"MB", 0x1p20}, {"GB", 0x1p30}, {"TB", 0x1p40}, {"PB", 0x1p50}}};

bool measures_time(PropertyUnit unit) {
  return unit >= PropertyUnit::milliseconds && unit <= PropertyUnit::duration;
}

// The seconds, bytes or entries that 1 stands for, in a unit that is written as a bare number.
double worth_of_one(const EngineProperty& property) {
  switch (property.unit) {
    case PropertyUnit::milliseconds:
      return 1e-3;
    case PropertyUnit::minutes:
      return 60;
    case PropertyUnit::mebibytes:
      return 0x1p20;
    case PropertyUnit::files:
    case PropertyUnit::heap_share:
      return static_cast<double>(property.worth.count);
    default:
      return 1;
  }
}

double read_suffixed(const std::string& text, std::span<const UnitSuffix> suffixes,
                     std::string_view example) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string suffix(absl::StripAsciiWhitespace(text.substr(digits)));
  const auto unit = std::ranges::find(suffixes, suffix, &UnitSuffix::suffix);
  double number = 0;
  if (unit == suffixes.end() || !absl::SimpleAtod(text.substr(0, digits), &number)) {
    throw InputError(fmt::format("expected {}, with nothing after it on the line", example));
  }
  return number * unit->worth;
}

// In the largest unit that leaves a whole number.
std::string write_suffixed(double amount, std::span<const UnitSuffix> suffixes) {
  UnitSuffix best = suffixes.front();
  for (const UnitSuffix& unit : suffixes) {
    const double count = amount / unit.worth;
    const bool fits =
        amount == 0 ? unit.worth == 1 : std::abs(count - std::round(count)) < 1e-13 * count;
    best = fits ? unit : best;
  }
  return fmt::format("{}{}", std::llround(amount / best.worth), best.suffix);
}

// In seconds, bytes or entries.
double read_amount(const EngineProperty& property, const std::string& text) {
  if (property.unit == PropertyUnit::duration) {
    return read_suffixed(text, kDurationSuffixes, "a duration such as 90s, 15m or 2h");
  }
  if (property.unit == PropertyUnit::data_size) {
    return read_suffixed(text, kSizeSuffixes, "a size such as 512kB, 100MB or 1GB");
  }
  if (property.unit == PropertyUnit::heap_share) {
    double share = 0;
    if (!absl::SimpleAtod(text, &share) || !std::isfinite(share)) {
      throw InputError("expected a fraction such as 0.1");
    }
    return share * worth_of_one(property);
  }
  std::int64_t count = 0;
  if (!absl::SimpleAtoi(text, &count)) {
    throw InputError(property.unit == PropertyUnit::count
                         ? "expected a whole number"
                         : fmt::format("expected a whole number of {}", name_of(property.unit)));
  }
  return static_cast<double>(count) * worth_of_one(property);
}

std::string write_amount(const EngineProperty& property, double amount) {
  if (property.unit == PropertyUnit::duration) {
    return write_suffixed(amount, std::span(kDurationSuffixes).first(6));  // Up to hours.
  }
  if (property.unit == PropertyUnit::data_size) {
    return write_suffixed(amount, kSizeSuffixes);
  }
  const double count = amount / worth_of_one(property);
  if (property.unit != PropertyUnit::heap_share) {
    return fmt::to_string(std::llround(count));
  }
  for (int digits = 1;; ++digits) {  // The fewest that give the same number of bytes.
    std::string text = fmt::format("{:.{}f}", count, digits);
    if (std::round(read_amount(property, text)) == amount) {
      return text;
    }
  }
}

PropertyEffect read_number(const EngineProperty& property, const std::string& text) {
  const double amount = read_amount(property, text);
  const SpecialValue special = amount == 0  ? property.zero
                               : amount < 0 ? property.negative
                                            : SpecialValue::ordinary;
  if (special == SpecialValue::unset) {
    return {};
  }
  if (special == SpecialValue::never) {
    return {.value = write_setting(kNever)};
  }
  if (amount < 0) {
    throw InputError("must not be negative");
  }
  const bool turns_off = special == SpecialValue::off;
  if (measures_time(property.unit)) {
    return {turns_off, write_setting(from_seconds(amount))};
  }
  if (turns_off) {
    return {.turns_off = true};
  }
  const std::int64_t whole = std::llround(std::min(amount, static_cast<double>(kLargest.count)));
  return {.value = property.is_size() ? write_setting(Bytes{whole}) : write_setting(whole)};
}

std::optional<std::string> write_number(const EngineProperty& property, const std::string& value) {
  if (!measures_time(property.unit)) {
    const auto capacity = parse<Capacity>(value);
    if (capacity.unit != (property.is_size() ? Capacity::Unit::bytes : Capacity::Unit::entries)) {
      return std::nullopt;
    }
    return write_amount(property, static_cast<double>(capacity.amount));
  }
  if (const auto time = parse<Duration>(value); time != kNever) {
    return write_amount(property, to_seconds(time));
  }
  if (property.negative == SpecialValue::never) {
    return "-1";
  }
  return property.zero == SpecialValue::never ? std::optional(write_amount(property, 0))
                                              : std::nullopt;
}

// The engine's words for a property, each with the option's value. The first word for a value is
// the one that is printed.
Setting words_of(const EngineProperty& property) {
  Setting words = property.words;
  if (property.unit == PropertyUnit::bit) {
    words.put("1", write_setting(true));
    words.put("0", write_setting(false));
  }
  if (property.unit != PropertyUnit::words) {
    words.put("true", write_setting(true));
    words.put("false", write_setting(false));
  }
  return words;
}

PropertyEffect read_word(const EngineProperty& property, const std::string& text) {
  std::vector<std::string> names;
  const Setting words = words_of(property);
  for (const Setting& word : words.children) {
    if (absl::EqualsIgnoreCase(word.name, text)) {
      return property.is_switch() ? PropertyEffect{.turns_off = !parse<bool>(word.text)}
                                  : PropertyEffect{.value = word};
    }
    names.push_back(word.name);
  }
  throw InputError(fmt::format("expected {}", fmt::join(names, " or ")));
}

std::optional<std::string> write_word(const EngineProperty& property, const Setting& value) {
  std::optional<std::string> otherwise;
  const Setting words = words_of(property);
  for (const Setting& word : words.children) {
    if (word.same_as(value)) {
      return word.name;
    }
    if (word.kind == Setting::Kind::empty) {
      otherwise = word.name;
    }
  }
  return otherwise;
}

PropertyEffect read_tables(const EngineProperty& property, const std::string& text) {
  const bool takes_patterns = property.unit == PropertyUnit::table_patterns;
  const auto is_name = [](const std::string& part) {
    return !part.empty() && part.find_first_of(" \t=:\\[]?") == std::string::npos;
  };
  bool takes_all = false;
  Setting patterns = Setting::list();
  for (const auto item : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    const std::string table = absl::AsciiStrToLower(absl::StripAsciiWhitespace(item));
    if (table == "*") {
      takes_all = true;
      continue;
    }
    const std::vector<std::string> parts = absl::StrSplit(table, '.');
    if (parts.size() != 2 || !std::ranges::all_of(parts, is_name)) {
      throw InputError(fmt::format("expected *, or SCHEMA.TABLE{} with commas between",
                                   takes_patterns ? " and SCHEMA.*" : ""));
    }
    // The engine takes any other star as a letter of the name.
    const bool is_whole_schema = takes_patterns && parts[1] == "*" && parts[0] != "*";
    patterns.children.push_back(
        Setting::of(is_whole_schema ? table : absl::StrReplaceAll(table, {{"*", "\\*"}})));
  }
  if (takes_all) {
    return {};
  }
  return patterns.children.empty() ? PropertyEffect{.turns_off = true}
                                   : PropertyEffect{.value = patterns};
}

std::string write_tables(const PropertyEffect& effect) {
  if (effect.turns_off) {
    return "";
  }
  std::vector<std::string> tables;
  for (const Setting& pattern : effect.value.children) {
    tables.push_back(absl::StrReplaceAll(pattern.text, {{"\\*", "*"}}));
  }
  return tables.empty() ? "*" : fmt::to_string(fmt::join(tables, ","));
}

}  // namespace

FormatList all_formats() {
  constexpr auto kAll = all_of<TableFormat>();
  return {kAll.begin(), kAll.end()};
}

std::string FormatTier::path_of(std::string_view option) const {
  return format == TableFormat::hive || option == "capacity"
             ? fmt::format("tiers.{}.{}", name_of(tier), option)
             : fmt::format("formats.{}.tiers.{}.{}", name_of(format), name_of(tier), option);
}

std::optional<std::string> catalog_name_in(std::string_view text, std::string_view pattern) {
  const std::size_t start = pattern.find(kCatalogName);
  if (start == std::string_view::npos || text.size() + kCatalogName.size() <= pattern.size() ||
      !text.starts_with(pattern.substr(0, start)) ||
      !text.ends_with(pattern.substr(start + kCatalogName.size()))) {
    return std::nullopt;
  }
  std::string name(text.substr(start, text.size() + kCatalogName.size() - pattern.size()));
  const bool is_name = std::ranges::all_of(name, [](char letter) {
    return absl::ascii_isalnum(letter) || letter == '_' || letter == '-';
  });
  return is_name ? std::optional(std::move(name)) : std::nullopt;
}

void EngineProperty::declare(Options& options) {
  options.add("option", option, "The policy option that it sets.").required();
  options.add("tiers", tiers, "The tiers in which it sets that option for Hive tables.");
  options.add("iceberg", iceberg_tiers, "The same for Iceberg tables.");
  options.add("delta", delta_tiers, "The same for Delta tables.");
  options.add("unit", unit, "How its value is written.").required();
  options.add("worth", worth, "The size of one file, or of the heap.");
  options.add("words", words, "The option's value for each word.");
  options.add("default", default_value, "Its value if it is not given.");
  options.add("zero", zero, "What zero means.");
  options.add("negative", negative, "What a negative number means.");
  options.add("other_names", other_names, "Names that are read if its own is not given.");
  options.add("falls_back_to", falls_back_to, "The property that applies if it is not given.");
  options.add("at_least", at_least, "The property whose duration it is raised to.");
  options.add("never_from", never_from, "The property at whose duration it means never.");
  options.add("yields_to", yields_to, "The property that replaces it.");
  options.add("turned_on_by", turned_on_by, "Properties that show this switch to be on.");
  options.add("tuned", tuned, "Whether `tune` may change it.");
  options.add("in_any_policy", in_any_policy, "Whether its name is an option of any policy.");
  options.add("when_empty", when_empty, "The line that is printed in place of an empty value.");
}

bool EngineProperty::is_written_as(std::string_view text) const {
  return text == written_name() || std::ranges::count(other_names, text) > 0 ||
         catalog_name_in(text, name);
}

std::vector<FormatTier> EngineProperty::caches(const FormatList& formats) const {
  std::vector<FormatTier> caches;
  for (const TableFormat format : formats) {
    for (const Tier tier : format == TableFormat::hive      ? tiers
                           : format == TableFormat::iceberg ? iceberg_tiers
                                                            : delta_tiers) {
      caches.push_back({format, tier});
    }
  }
  return caches;
}

std::string EngineProperty::path_in(Tier tier) const {
  return FormatTier{TableFormat::hive, tier}.path_of(option);
}

PropertyEffect EngineProperty::read(std::string_view text) const {
  const std::string trimmed(absl::StripAsciiWhitespace(std::string(text)));
  if (absl::StrContains(trimmed, "${")) {
    throw InputError("its value comes from a variable, which lakesim cannot see; write it out");
  }
  if (lists_tables()) {
    return read_tables(*this, trimmed);
  }
  return unit <= PropertyUnit::words ? read_word(*this, trimmed) : read_number(*this, trimmed);
}

std::optional<std::string> EngineProperty::write(const PropertyEffect& effect) const {
  if (lists_tables()) {
    return write_tables(effect);
  }
  if (unit <= PropertyUnit::words) {
    return write_word(*this, is_switch() ? write_setting(!effect.turns_off) : effect.value);
  }
  if (effect.turns_off) {
    return write_amount(*this, 0);
  }
  return effect.value.kind == Setting::Kind::text ? write_number(*this, effect.value.text)
                                                  : std::nullopt;
}

}  // namespace lakesim
