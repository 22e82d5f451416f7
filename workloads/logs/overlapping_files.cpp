#include "workloads/logs/overlapping_files.h"

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>

#include <cstring>

namespace lakesim {
namespace {

// A record starts with these words. A packed WriteRecord follows, or else a query's kind, its
// number of reads, the length of its id, the reads and the id.
enum HeldEventWord : std::uint8_t { kHeldFile, kHeldIsWrite, kHeldSignature, kHeldBody = 4 };
constexpr std::size_t kHeldQueryHeadWords = 3;
constexpr std::size_t kHeldReadWords = 3;

// Counts the copies of one event. They come file by file.
class CopiesOfEvent {
 public:
  // A file's nth copy is a repeat if an earlier file had n copies too.
  bool is_repeat_in(std::uint32_t file) {
    in_file_ = file == file_ ? in_file_ + 1 : 1;
    file_ = file;
    if (in_file_ <= kept_) {
      return true;
    }
    ++kept_;
    return false;
  }

 private:
  std::uint32_t file_ = 0;
  std::uint32_t in_file_ = 0;
  std::uint32_t kept_ = 0;
};

}  // namespace

void OverlappingFiles::start_record(std::uint32_t file, std::uint64_t signature, bool is_write) {
  record_ = {file, Word{is_write}, low_word(signature), high_word(signature)};
}

void OverlappingFiles::add_query(std::uint32_t file, Timestamp time, Word kind,
                                 std::span<const ReadClaim> reads, std::string_view id) {
  std::uint64_t signature = hash_of_id(id);
  for (const ReadClaim& read : reads) {
    signature = absl::HashOf(signature, read.target);
  }
  start_record(file, signature, false);
  record_.insert(record_.end(),
                 {kind, static_cast<Word>(reads.size()), static_cast<Word>(id.size())});
  for (const ReadClaim& read : reads) {
    record_.insert(record_.end(), {read.target, static_cast<Word>(read.evidence), read.filter});
  }
  const std::size_t id_start = record_.size();
  record_.resize(id_start + id.size() / sizeof(Word) + 1);
  std::memcpy(&record_[id_start], id.data(), id.size());
  by_time_.add({time.count(), added_++}, record_);
}

void OverlappingFiles::add_write(std::uint32_t file, const WriteRecord& write) {
  start_record(
      file,
      absl::HashOf(write.commit, write.target, write.action, write.size.value_or(Bytes{-1}).count),
      true);
  const PackedWrite packed = write.packed();
  record_.insert(record_.end(), packed.words.begin(), packed.words.begin() + packed.size);
  by_time_.add({write.time.count(), added_++}, record_);
}

std::int64_t OverlappingFiles::drain_into(EventStore& store) {
  std::int64_t repeats = 0;
  std::int64_t current_time = 0;
  absl::flat_hash_map<std::uint64_t, CopiesOfEvent> copies;  // By signature, at the current time.
  std::vector<ReadClaim> reads;
  by_time_.drain([&](SortKey key, Words record) {
    if (key.first != current_time) {
      current_time = key.first;
      copies.clear();
    }
    if (copies[wide_at(record, kHeldSignature)].is_repeat_in(record[kHeldFile])) {
      ++repeats;
      return;
    }
    const Words body = record.subspan(kHeldBody);
    if (record[kHeldIsWrite] != 0) {
      store.add_write(WriteRecord::unpacked(body));
      return;
    }
    Words rest = body.subspan(kHeldQueryHeadWords);
    for (reads.clear(); reads.size() < body[1]; rest = rest.subspan(kHeldReadWords)) {
      reads.push_back({rest[0], static_cast<ReadEvidence>(rest[1]), rest[2]});
    }
    store.add_query(Timestamp(key.first), body[0], reads,
                    {reinterpret_cast<const char*>(rest.data()), body[2]}, false);
  });
  return repeats;
}

}  // namespace lakesim
