#include "workloads/logs/store/query_kinds.h"

#include "base/random.h"

namespace lakesim {

QueryKinds::QueryKinds(std::uint32_t file, std::vector<QueryKind>& kinds, TraceFacts& facts)
    : file_(file), kinds_(&kinds), facts_(&facts) {
  for (const LoggedStream& stream : facts.streams) {
    streams_.emplace(stream.name, static_cast<std::uint32_t>(streams_.size()));
  }
}

std::uint32_t QueryKinds::stream_named(std::string_view name) {
  // Memory must not grow with the log, even if every query has a name of its own.
  constexpr std::size_t kMostNames = 100'000;
  const auto known = streams_.find(absl::string_view(name.data(), name.size()));
  if (known != streams_.end()) {
    return known->second;
  }
  const auto [added, is_new] =
      streams_.try_emplace(std::string(streams_.size() < kMostNames ? name : kOtherStreams),
                           static_cast<std::uint32_t>(streams_.size()));
  if (is_new) {
    facts_->streams.push_back({added->first});
  }
  return added->second;
}

Word QueryKinds::number_of(std::string_view stream, const std::optional<QuerySettings>& settings) {
  if (last_kind_ && !settings && stream == last_stream_) {
    return *last_kind_;
  }
  const std::uint32_t position = stream_named(stream.empty() ? kUnnamedStream : stream);
  const auto [known, is_new] = numbers_.try_emplace(
      std::pair(position, settings ? digest_of(*settings) : 0), static_cast<Word>(kinds_->size()));
  if (is_new) {
    kinds_->push_back({.file = file_, .settings = settings, .stream = position});
    if (settings) {
      kinds_->back().settings->logged = true;
      facts_->has_query_settings = true;
    }
  }
  last_kind_ = settings ? std::nullopt : std::optional(known->second);
  last_stream_ = stream;
  return known->second;
}

std::uint64_t digest_of(const QuerySettings& settings) {
  RandomKey key;
  for (const auto& [enabled, ttl] : settings.tiers) {
    key = key.with(enabled ? 1 + static_cast<int>(*enabled) : 0)
              .with(ttl ? 1 + ttl->value.count() : 0);
  }
  return key.bits;
}

}  // namespace lakesim
