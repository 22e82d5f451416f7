// Keys as packed big-endian integers, as Java's DataOutputStream writes them. Caffeine's simulator
// reads such traces: cache2k's have 32 bits a key, and Corda's and Scarab's have 64.
#include <boost/endian/conversion.hpp>

#include <algorithm>

#include "workloads/key_traces/key_reader.h"

namespace lakesim {
namespace {

template <class Integer>
class IntegerKeyReader : public KeyReader {
 public:
  IntegerKeyReader(Input& input, const KeyTraceFacts& facts) : input_(&input), facts_(&facts) {}

  std::size_t read(const CodedRequests& room) override {
    const std::size_t count =
        std::min(room.codes.size(), count_whole_records(*input_, sizeof(Integer), *facts_));
    const auto* key = reinterpret_cast<const unsigned char*>(input_->window().data());
    for (std::size_t i = 0; i < count; ++i, key += sizeof(Integer)) {
      room.codes[i] =
          boost::endian::endian_load<Integer, sizeof(Integer), boost::endian::order::big>(key);
    }
    input_->consume(count * sizeof(Integer));
    return count;
  }

 private:
  Input* input_;
  const KeyTraceFacts* facts_;
};

}  // namespace

std::unique_ptr<KeyReader> open_int32_keys(OpenLog& log, KeyTraceFacts& facts) {
  return std::make_unique<IntegerKeyReader<std::uint32_t>>(log.input, facts);
}

std::unique_ptr<KeyReader> open_int64_keys(OpenLog& log, KeyTraceFacts& facts) {
  return std::make_unique<IntegerKeyReader<std::uint64_t>>(log.input, facts);
}

}  // namespace lakesim
