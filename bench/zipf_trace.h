// The benchmarks' key trace: Zipf(1.0) requests over random 64-bit keys, a thousand a second. Each
// key has a fixed size between 100 B and 10 kB.
#pragma once

#include <boost/endian/conversion.hpp>
#include <boost/random/discrete_distribution.hpp>
#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/random.h"
#include "policies/cache.h"

namespace lakesim {

struct ZipfTrace {
  // Ranks in order of request, from 0 for the most popular.
  ZipfTrace(std::size_t requests, std::size_t keys) : ranks(requests), next_uses(requests) {
    std::vector<double> weights(keys);
    for (std::size_t rank = 0; rank < keys; ++rank) {
      weights[rank] = 1 / static_cast<double>(rank + 1);
    }
    const boost::random::discrete_distribution<KeyId> popularity(weights);
    Random random(RandomKey{}.with(keys));
    for (KeyId& rank : ranks) {
      rank = popularity(random);
    }
    std::vector<std::int64_t> coming(keys, Requests::kNoNextUse);
    for (std::size_t i = requests; i-- > 0;) {
      next_uses[i] = std::exchange(coming[ranks[i]], static_cast<std::int64_t>(i));
    }
  }

  std::uint32_t second(std::size_t i) const { return i / 1000; }
  std::uint64_t key(std::size_t i) const { return RandomKey{}.with(ranks[i]).bits; }
  std::uint32_t size(std::size_t i) const { return 100 + key(i) % 9901; }

  // Appends request `i` as a file of this format holds it, after the header if it is the first.
  void spell(std::size_t i, std::string_view format, std::string& text) const {
    if (format == "keys") {
      fmt::format_to(std::back_inserter(text), "{}\n", key(i));
    } else if (format == "keys_csv") {
      fmt::format_to(std::back_inserter(text), "{}{},{},{}\n", i == 0 ? "time,key,size\n" : "",
                     second(i), key(i), size(i));
    } else {
      text.resize(text.size() + 24);
      auto* const record = reinterpret_cast<unsigned char*>(text.data() + text.size() - 24);
      boost::endian::store_little_u32(record, second(i));
      boost::endian::store_little_u64(record + 4, key(i));
      boost::endian::store_little_u32(record + 12, size(i));
      boost::endian::store_little_s64(record + 16,
                                      next_uses[i] == Requests::kNoNextUse ? -1 : next_uses[i] + 1);
    }
  }

  std::vector<KeyId> ranks;
  std::vector<std::int64_t> next_uses;
};

}  // namespace lakesim
