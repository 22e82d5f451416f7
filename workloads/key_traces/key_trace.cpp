#include "workloads/key_traces/key_trace.h"

#include <array>

#include "base/text.h"
#include "workloads/key_traces/key_formats.h"
#include "workloads/key_traces/key_ids.h"

namespace lakesim {
namespace {

class StreamedKeys : public KeyTrace {
 public:
  StreamedKeys(OpenLog& log, const KeyFormat& format)
      : input_(&log.input),
        facts_{.account = {log.input.location().file, std::string(format.name)}},
        reader_(format.open(log, facts_)) {}

  bool read_into(KeyBatch& batch) override {
    batch.make_room_for(kMostAtOnce);
    const auto rest = [&](auto& items) { return std::span(items).subspan(batch.count); };
    const std::size_t count = reader_->read({codes_, rest(batch.times), rest(batch.sizes)});
    std::int64_t& requests = facts_.account.rows_used;
    if (count == 0 && requests == 0) {
      throw InputError(SourceLocation{facts_.account.file}, "has no requests");
    }
    if (!facts_.has_times) {
      count_as_seconds(rest(batch.times).first(count), requests);
    }
    ids_.assign(std::span(codes_).first(count), rest(batch.keys));
    facts_.distinct_keys = ids_.size();
    requests += static_cast<std::int64_t>(count);
    batch.count += count;
    if (count > 0) {
      facts_.last_request = batch.times[batch.count - 1];
    }
    return count > 0;
  }

  const KeyTraceFacts& facts() const override { return facts_; }
  double progress() const override { return input_->progress(); }

 private:
  void count_as_seconds(std::span<Time> times, std::int64_t first) const {
    constexpr std::int64_t kMostRequests = 4'000'000'000;
    if (first + std::ssize(times) > kMostRequests) {
      throw InputError(
          SourceLocation{facts_.account.file},
          "a trace without times may have at most " + counted(kMostRequests, "request"));
    }
    for (Time& time : times) {
      time = std::chrono::seconds(first++);
    }
  }

  Input* input_;
  KeyTraceFacts facts_;
  std::unique_ptr<KeyReader> reader_;
  std::array<std::uint64_t, kMostAtOnce> codes_{};
  KeyIds ids_;
};

}  // namespace

void KeyBatch::make_room_for(std::size_t more) {
  if (count + more > keys.size()) {
    keys.resize(count + more);
    times.resize(count + more);
    sizes.resize(count + more);
  }
}

std::unique_ptr<KeyTrace> open_key_trace(OpenLog& log) {
  return std::make_unique<StreamedKeys>(log, *key_format_of(log, {}));
}

}  // namespace lakesim
