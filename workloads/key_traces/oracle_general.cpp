// oracleGeneral: packed little-endian records of u32 seconds, u64 id, u32 size and i64 next index.
// The last is not used, as it is wrong in a trace that has been sampled or joined.
#include <boost/endian/conversion.hpp>

#include <algorithm>

#include "base/prefetch.h"
#include "workloads/key_traces/key_reader.h"

namespace lakesim {
namespace {

class OracleGeneralReader : public KeyReader {
 public:
  OracleGeneralReader(Input& input, KeyTraceFacts& facts) : input_(&input), facts_(&facts) {
    if (input.peek(kRecordBytes).size() >= kRecordBytes) {
      first_ = latest_ = boost::endian::load_little_u32(next_record());
    }
  }

  std::size_t read(const CodedRequests& room) override {
    const std::size_t count =
        std::min(room.codes.size(), count_whole_records(*input_, kRecordBytes, *facts_));
    const unsigned char* record = next_record();
    const unsigned char* const window_end = record + input_->window().size();
    std::int64_t late = 0;
    std::uint32_t latest = latest_;
    for (std::size_t i = 0; i < count; ++i, record += kRecordBytes) {
      prefetch_for_one_use(record + std::min(kBytesAhead, window_end - record));
      const std::uint32_t seconds = boost::endian::load_little_u32(record);
      late += seconds < latest ? 1 : 0;
      latest = std::max(latest, seconds);
      room.times[i] = std::chrono::seconds(latest - first_);
      room.codes[i] = boost::endian::load_little_u64(record + 4);
      room.sizes[i] = {boost::endian::load_little_u32(record + 12)};
    }
    latest_ = latest;
    facts_->late_requests += late;
    input_->consume(count * kRecordBytes);
    return count;
  }

 private:
  static constexpr std::size_t kRecordBytes = 24;
  static constexpr std::ptrdiff_t kBytesAhead = 4096;  // The processor stops at a page's end.

  const unsigned char* next_record() const {
    return reinterpret_cast<const unsigned char*>(input_->window().data());
  }

  Input* input_;
  KeyTraceFacts* facts_;
  std::uint32_t first_ = 0;
  std::uint32_t latest_ = 0;
};

}  // namespace

std::unique_ptr<KeyReader> open_oracle_general(OpenLog& log, KeyTraceFacts& facts) {
  facts.has_times = true;
  facts.has_sizes = true;
  return std::make_unique<OracleGeneralReader>(log.input, facts);
}

}  // namespace lakesim
