// A set of the values of one column, held as ranges of their keys (see value_key).
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lakesim {

class ValueSet {
 public:
  // NULL has the empty key. Every other key lies between these two.
  static constexpr std::string_view kBeforeValues = "\x01";
  static constexpr std::string_view kAfterValues = "\xff";

  // The keys from `begin` up to, but not including, `end`.
  struct Range {
    std::string begin;
    std::string end;

    bool holds_one_key() const { return end == key_after(begin); }
    bool operator==(const Range&) const = default;
  };

  // The least key that is greater than `key`.
  static std::string key_after(std::string_view key) { return std::string(key) + '\0'; }

  // The set of one range.
  static ValueSet between(std::string_view begin, std::string_view end);
  static ValueSet all() { return between("", kAfterValues); }

  // The union of `ranges`, which may overlap or be empty.
  explicit ValueSet(std::vector<Range> ranges = {});

  // In order. None is empty, and no two touch, so equal sets have equal ranges.
  const std::vector<Range>& ranges() const { return ranges_; }

  bool is_all() const {
    return ranges_.size() == 1 && ranges_[0].begin.empty() && ranges_[0].end == kAfterValues;
  }
  bool contains(std::string_view key) const;

  ValueSet intersection(const ValueSet& other) const;

  // The values that are not in this set. As in SQL, NULL is not among them.
  ValueSet others() const;

  bool operator==(const ValueSet&) const = default;

 private:
  std::vector<Range> ranges_;
};

}  // namespace lakesim
