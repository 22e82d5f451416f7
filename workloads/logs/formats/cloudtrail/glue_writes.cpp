#include "workloads/logs/formats/cloudtrail/glue_writes.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>

#include "base/random.h"

namespace lakesim {
namespace {

// A call, with hashes in place of its definition's texts. It has no padding, so it can be sorted as
// words.
struct SortedGlueWrite {
  std::int64_t time;
  std::uint64_t id;
  std::uint64_t columns;
  std::uint64_t location;
  std::uint64_t snapshot;
  std::uint64_t description;
  std::int64_t files;  // Negative if unknown, as are the bytes.
  std::int64_t bytes;
  TargetId target;
  GlueWrites::Call call;
  bool is_known;
  bool is_view;
  bool is_partitioned;

  MetastoreObject definition() const {
    return {.is_known = is_known,
            .is_view = is_view,
            .traits = {.is_partitioned = is_partitioned},
            .columns = std::to_string(columns),
            .location = std::to_string(location),
            .snapshot = std::to_string(snapshot),
            .files = files < 0 ? std::nullopt : std::optional(files),
            .bytes = bytes < 0 ? std::nullopt : std::optional(bytes),
            .description = std::to_string(description)};
  }
};

using GlueWriteWords = std::array<Word, sizeof(SortedGlueWrite) / sizeof(Word)>;

std::uint64_t hash_or_zero(std::string_view text) {
  return text.empty() ? 0 : RandomKey().with(text).bits;
}

// `before` is the target's last definition, which may be unknown.
std::optional<MetastoreChange> change_by(const SortedGlueWrite& write,
                                         const MetastoreObject& before) {
  using enum GlueWrites::Call;
  switch (write.call) {
    case drop_table:
      return MetastoreChange{Action::drop_table};
    case drop_partition:
      return MetastoreChange{Action::drop_partition};
    case create_table:
      return write.is_view ? std::nullopt : std::optional(MetastoreChange{Action::create_table});
    case create_partition:
      return MetastoreChange{Action::add_partition};
    default:
      break;
  }
  if (write.snapshot != 0 && !before.is_known) {
    return MetastoreChange{Action::commit_snapshot};
  }
  return change_between(before, write.definition(), write.call == update_table);
}

}  // namespace

void GlueWrites::add(const TrailRecord& record, Call call, TargetId target,
                     const MetastoreObject& definition) {
  const SortedGlueWrite write{.time = record.time.count(),
                              .id = hash_or_zero(record.id),
                              .columns = hash_or_zero(definition.columns),
                              .location = hash_or_zero(definition.location),
                              .snapshot = hash_or_zero(definition.snapshot),
                              .description = hash_or_zero(definition.description),
                              .files = definition.files.value_or(-1),
                              .bytes = definition.bytes.value_or(-1),
                              .target = target,
                              .call = call,
                              .is_known = definition.is_known,
                              .is_view = definition.is_view,
                              .is_partitioned = definition.traits.is_partitioned};
  by_target_.add(by_group_and_time(target, record.time + Duration(static_cast<int>(call))),
                 std::bit_cast<GlueWriteWords>(write));
}

void GlueWrites::claim(LogSink& sink) {
  SortKey last{-1};
  absl::flat_hash_set<std::uint64_t> ids;  // Of the calls that have the last key.
  MetastoreObject before;
  by_target_.drain([&](SortKey key, Words words) {
    GlueWriteWords copy{};
    std::ranges::copy(words, copy.begin());
    const auto write = std::bit_cast<SortedGlueWrite>(copy);
    if (key != last) {
      ids.clear();
      before.is_known = before.is_known && key.first == last.first;
      last = key;
    }
    if (write.id != 0 && !ids.insert(write.id).second) {
      return;
    }
    if (const auto change = change_by(write, before)) {
      sink.write({.time = Timestamp(write.time),
                  .action = change->action,
                  .target = write.target,
                  .is_guess = change->is_guess});
    }
    before = write.definition();
  });
}

}  // namespace lakesim
