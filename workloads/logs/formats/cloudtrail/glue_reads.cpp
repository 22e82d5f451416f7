#include "workloads/logs/formats/cloudtrail/glue_reads.h"

#include <array>
#include <optional>
#include <vector>

#include "base/random.h"

namespace lakesim {
namespace {

enum GlueReadWord : std::uint8_t {
  kGlueTime,
  kGlueTable = 2,
  kGlueTarget,
  kGlueFilter,
  kGlueUser,
};

}  // namespace

void GlueReads::add(const TrailRecord& record, TargetId table, const ReadClaim& read) {
  auto user = positions_.find(record.user);
  if (user == positions_.end()) {
    const auto position = static_cast<Word>(users_.size());
    user = positions_.emplace(users_.emplace_back(record.user), position).first;
  }
  const std::uint64_t group = RandomKey{table}.with(record.arn).with(record.address).bits;
  const std::int64_t time = record.time.count();
  by_client_and_table_.add(
      by_group_and_time(group, record.time),
      std::array{low_word(time), high_word(time), table, read.target, read.filter, user->second});
}

void GlueReads::claim(LogSink& sink, Duration window) {
  QueryClaim query;
  std::vector<ReadClaim> reads;
  std::optional<std::int64_t> group;
  TargetId table = 0;
  // A query takes the whole table, unless one of its calls asks for particular partitions.
  const auto finish_query = [&] {
    if (reads.empty()) {
      reads.push_back({table});
    }
    query.reads = reads;
    sink.query(query);
    reads.clear();
  };
  by_client_and_table_.drain([&](SortKey key, Words words) {
    const Timestamp time(static_cast<std::int64_t>(wide_at(words, kGlueTime)));
    if (key.first != group || time - query.time > window) {
      if (group) {
        finish_query();
      }
      group = key.first;
      table = words[kGlueTable];
      query = {.time = time, .stream = users_[words[kGlueUser]]};
    }
    if (words[kGlueTarget] != table || words[kGlueFilter] != 0) {
      reads.push_back({words[kGlueTarget], ReadEvidence::asked, words[kGlueFilter]});
    }
  });
  if (group) {
    finish_query();
  }
}

}  // namespace lakesim
