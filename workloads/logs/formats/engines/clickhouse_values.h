// Arrays and maps in a ClickHouse export: `['a','b']` and `{'k':1}` in CSV and TSV, or JSON.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/json_input.h"

namespace lakesim {

class ClickHouseValues {
 public:
  // An array's items, or a map's keys and values in turn. Valid until the next call, and for as
  // long as `cell`. Throws InputError, with no place.
  std::span<const std::string_view> parse(std::string_view cell);

 private:
  void parse_literal(std::string_view cell);

  JsonParser json_;
  std::deque<std::string> unescaped_;
  std::vector<std::string_view> items_;
};

}  // namespace lakesim
