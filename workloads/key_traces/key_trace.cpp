#include "workloads/key_traces/key_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "workloads/key_traces/key_formats.h"
#include "workloads/key_traces/key_ids.h"

namespace lakesim {
namespace {

class StreamedKeys : public KeyTrace {
 public:
  StreamedKeys(OpenLog& log, const KeyFormat& format, KeyTraceNeeds needs)
      : input_(&log.input),
        facts_{.account = {log.input.location().file, std::string(format.name)}},
        reader_(format.layout != nullptr ? open_csv_keys(log, *format.layout, needs, facts_)
                                         : format.open(log, facts_)) {}

  bool read_into(KeyBatch& batch) override {
    batch.make_room_for(kMostAtOnce, facts_.has_operations);
    const auto rest = [&](auto& items) {
      return std::span(items).subspan(items.empty() ? 0 : batch.count);
    };
    const std::size_t count = reader_->read(
        {codes_, rest(batch.times), rest(batch.sizes), rest(batch.operations), rest(batch.ttls)});
    std::int64_t& requests = facts_.requests;
    if (count == 0 && requests == 0) {
      throw InputError(SourceLocation{facts_.account.file}, "has no requests");
    }
    if (!facts_.has_times) {
      count_as_seconds(rest(batch.times).first(count), requests);
    }
    ids_.assign(std::span(codes_).first(count), rest(batch.keys));
    facts_.distinct_keys = ids_.size();
    requests += static_cast<std::int64_t>(count);
    facts_.account.rows_used = requests - facts_.repeats;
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

void KeyBatch::make_room_for(std::size_t more, bool with_operations) {
  if (count + more > keys.size()) {
    keys.resize(count + more);
    times.resize(count + more);
    sizes.resize(count + more);
    operations.resize(with_operations ? count + more : 0);
    ttls.resize(operations.size());
  }
}

void KeyTraceFacts::skip_row(std::string_view reason) {
  auto known = std::ranges::find(account.skipped, reason, &LogAccount::Skipped::reason);
  if (known == account.skipped.end()) {
    known = account.skipped.insert(known, {std::string(reason)});
  }
  ++known->rows;
}

std::size_t count_whole_records(Input& input, std::size_t record_bytes,
                                const KeyTraceFacts& facts) {
  const std::size_t bytes = input.peek(record_bytes).size();
  if (bytes > 0 && bytes < record_bytes) {
    throw InputError(
        input.location(),
        fmt::format("ends {} bytes into a record of {}; it is cut short, or its format "
                    "is not {}",
                    bytes, record_bytes, facts.account.format));
  }
  return bytes / record_bytes;
}

std::unique_ptr<KeyTrace> open_key_trace(OpenLog& log, KeyTraceNeeds needs) {
  return std::make_unique<StreamedKeys>(log, *key_format_of(log, {}), needs);
}

}  // namespace lakesim
