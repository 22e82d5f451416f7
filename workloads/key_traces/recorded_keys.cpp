#include "workloads/key_traces/recorded_keys.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "base/text.h"
#include "io/spool.h"

namespace lakesim {
namespace {

// The spool holds a record for each block of requests: their count, the values that differ from
// what is predicted, and the keys. A request is predicted to be a `get` with no TTL, to have the
// size that its key had last, and to have the time of the request before it (or one second more, in
// a trace without times). So most requests take only the 4 bytes of their key.
class RecordedKeys : public RecordedKeyTrace {
 public:
  RecordedKeys(KeyTrace& source, bool with_future, const Progress& progress)
      : step_(std::chrono::seconds(source.facts().has_times ? 0 : 1)) {
    std::vector<std::uint32_t> last_uses;
    for (KeyBatch batch; source.read_into(batch); batch.count = 0) {
      sizes_.resize(source.facts().distinct_keys);
      write_block(batch.requests());
      if (with_future) {
        last_uses.resize(sizes_.size(), kNoUse);
        note_uses(batch.requests(), last_uses);
      }
      position_ += static_cast<std::int64_t>(batch.count);
      progress.report("Reading", source.progress());
    }
    facts_ = source.facts();
    RecordedKeys::rewind();
  }

  void rewind() override {
    reader_.emplace(spool_, 0, spool_.end(), 16 * kMostAtOnce);
    sizes_.assign(sizes_.size(), {});
    time_ = {};
    position_ = 0;
  }

  bool read_into(KeyBatch& batch) override {
    const Words block = reader_->next();
    if (block.empty()) {
      return false;
    }
    const Words keys = block.last(block.front());
    batch.make_room_for(keys.size(), facts_.has_operations);
    if (facts_.has_operations) {
      std::ranges::fill(std::span(batch.operations).subspan(batch.count, keys.size()),
                        KeyOperation::get);
      std::ranges::fill(std::span(batch.ttls).subspan(batch.count, keys.size()), kNever);
    }
    std::size_t exception = 1;
    Time time = time_;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      time += step_;
      for (; block[exception] / kKinds == i; exception += 3) {
        const auto value = static_cast<std::int64_t>(wide_at(block, exception + 1));
        switch (block[exception] % kKinds) {
          case kOfTime:
            time = Time(value);
            break;
          case kOfSize:
            sizes_[keys[i]] = {value};
            break;
          case kOfOperation:
            batch.operations[batch.count + i] = static_cast<KeyOperation>(value);
            break;
          default:
            batch.ttls[batch.count + i] = Duration(value);
        }
      }
      batch.keys[batch.count + i] = keys[i];
      batch.times[batch.count + i] = time;
      batch.sizes[batch.count + i] = sizes_[keys[i]];
    }
    time_ = time;
    if (!next_uses_.empty()) {
      batch.next_uses.resize(batch.keys.size());
      for (std::size_t i = 0; i < keys.size(); ++i) {
        const std::uint32_t next = next_use_of(position_ + i);
        batch.next_uses[batch.count + i] = next == kNoUse ? Requests::kNoNextUse : next;
      }
    }
    batch.count += keys.size();
    position_ += static_cast<std::int64_t>(keys.size());
    return true;
  }

  const KeyTraceFacts& facts() const override { return facts_; }

  double progress() const override {
    return static_cast<double>(position_) / static_cast<double>(facts_.requests);
  }

 private:
  static constexpr std::uint32_t kNoUse = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::size_t kPage = std::size_t{1} << 16;

  static constexpr Word kOfTime = 0;
  static constexpr Word kOfSize = 1;
  static constexpr Word kOfOperation = 2;
  static constexpr Word kOfTtl = 3;
  static constexpr Word kKinds = 4;

  void write_block(const Requests& requests) {
    head_.assign(1, requests.keys.size());
    const auto exception = [this](Word index, Word kind, std::int64_t value) {
      head_.insert(head_.end(), {kKinds * index + kind, low_word(value), high_word(value)});
    };
    for (Word i = 0; i < requests.keys.size(); ++i) {
      if (std::exchange(time_, requests.times[i]) + step_ != requests.times[i]) {
        exception(i, kOfTime, requests.times[i].count());
      }
      if (sizes_[requests.keys[i]] != requests.sizes[i]) {
        sizes_[requests.keys[i]] = requests.sizes[i];
        exception(i, kOfSize, requests.sizes[i].count);
      }
      if (!requests.operations.empty()) {
        if (requests.operations[i] != KeyOperation::get) {
          exception(i, kOfOperation, static_cast<std::int64_t>(requests.operations[i]));
        }
        if (requests.ttls[i] != kNever) {
          exception(i, kOfTtl, requests.ttls[i].count());
        }
      }
    }
    head_.push_back(kKinds * kMostAtOnce);  // An index that no request has.
    spool_.append(head_, requests.keys);
  }

  // An entry is of no further use if the next request for its key replaces or deletes it.
  void note_uses(const Requests& requests, std::vector<std::uint32_t>& last_uses) {
    const std::span<const KeyId> keys = requests.keys;
    if (position_ + keys.size() >= kNoUse) {
      throw InputError("a policy that needs the future takes at most " +
                       counted(kNoUse - 1, "request"));
    }
    while (next_uses_.size() * kPage < position_ + keys.size()) {
      next_uses_.emplace_back(kPage, kNoUse);
    }
    std::uint32_t position = position_;
    for (const KeyId key : keys) {
      const bool is_lookup = requests.operations.empty() ||
                             requests.operations[position - position_] == KeyOperation::get;
      if (last_uses[key] != kNoUse && is_lookup) {
        next_use_of(last_uses[key]) = position;
      }
      last_uses[key] = position++;
    }
  }

  std::uint32_t& next_use_of(std::size_t position) {
    return next_uses_[position / kPage][position % kPage];
  }

  Duration step_;
  Spool spool_;
  std::optional<Spool::Reader> reader_;
  std::vector<Word> head_;
  KeyTraceFacts facts_;
  std::vector<std::vector<std::uint32_t>> next_uses_;  // In pages, so that growing copies nothing.

  // As far as the spool has been written or read:
  std::int64_t position_ = 0;
  Time time_{};
  std::vector<Bytes> sizes_;  // By key.
};

}  // namespace

std::unique_ptr<RecordedKeyTrace> record_key_trace(KeyTrace& source, bool with_future,
                                                   const Progress& progress) {
  return std::make_unique<RecordedKeys>(source, with_future, progress);
}

}  // namespace lakesim
