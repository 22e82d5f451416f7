// Writes the benchmarks' key trace to standard output.
#include <algorithm>
#include <iostream>

#include "bench/zipf_trace.h"
#include "workloads/key_traces/key_trace.h"

int main(int count, char** arguments) try {
  using namespace lakesim;
  if (count != 4 || std::ranges::count(key_trace_formats(), arguments[1]) == 0) {
    throw InputError("usage: make_trace keys|keys_csv|oracle_general REQUESTS KEYS");
  }
  const auto number = [&](int at) {
    const auto value = parse<std::int64_t>(arguments[at]);
    Limits::between(1, 1e9).check(value);
    return value;
  };
  const ZipfTrace trace(number(2), number(3));
  std::string text;
  for (std::size_t i = 0; i < trace.ranks.size(); ++i) {
    trace.spell(i, arguments[1], text);
    if (text.size() > 1 << 20 || i + 1 == trace.ranks.size()) {
      std::cout << text;
      text.clear();
    }
  }
  return std::cout.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
