#include "workloads/stream_set.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace lakesim {
namespace {

std::set<std::string> streams_kept_apart(std::span<const LoggedStream> logged,
                                         std::span<const StreamSettings> settings) {
  std::vector<LoggedStream> busiest(logged.begin(), logged.end());
  // A name has no queries if all its rows repeat another log's, or belong to other rows' queries.
  std::erase_if(busiest, [](const LoggedStream& stream) { return stream.queries == 0; });
  std::ranges::sort(busiest, [](const LoggedStream& first, const LoggedStream& second) {
    return std::tie(second.queries, first.name) < std::tie(first.queries, second.name);
  });
  std::set<std::string> kept;
  for (std::size_t rank = 0; rank < busiest.size(); ++rank) {
    if (rank < StreamSet::kMostLogged ||
        std::ranges::count(settings, busiest[rank].name, &StreamSettings::name) > 0) {
      kept.insert(busiest[rank].name);
    }
  }
  return kept;
}

}  // namespace

void StreamSettings::declare(Options& options) {
  options.add("fresh_within", fresh_within,
              "How old this stream's answers may be, where that is tighter than a table's limit.");
}

StreamSet::StreamSet(std::span<const LoggedStream> logged, std::span<const QueryStream> generated,
                     std::span<const StreamSettings> settings) {
  const std::set<std::string> kept = streams_kept_apart(logged, settings);
  for (const std::string& name : kept) {
    find_or_add(name);
  }
  for (const LoggedStream& stream : logged) {
    const std::string name = kept.contains(stream.name) ? stream.name : std::string(kOtherStreams);
    positions_.push_back(stream.queries > 0 ? find_or_add(name) : 0);
  }
  const auto tighten = [&](std::size_t position, const std::optional<Duration>& limit) {
    Duration& fresh_within = streams_[position].fresh_within;
    fresh_within = std::min(fresh_within, limit.value_or(kNever));
  };
  for (const QueryStream& stream : generated) {
    positions_.push_back(find_or_add(stream.stream.value_or(stream.name)));
    tighten(positions_.back(), stream.fresh_within);
  }
  const std::vector<std::string> known = names();
  for (const StreamSettings& stream : settings) {
    tighten(Reference{stream.name, stream.location}.index_in(known, "stream"), stream.fresh_within);
  }
}

std::uint32_t StreamSet::find_or_add(const std::string& name) {
  const auto position = static_cast<std::uint32_t>(
      std::ranges::find(streams_, name, &Stream::name) - streams_.begin());
  if (position == streams_.size()) {
    streams_.push_back({name});
  }
  return position;
}

std::vector<std::string> StreamSet::names() const {
  std::vector<std::string> names(streams_.size());
  std::ranges::transform(streams_, names.begin(), &Stream::name);
  return names;
}

Duration StreamSet::tightest_fresh_within() const {
  return streams_.empty() ? kNever
                          : std::ranges::min(streams_, {}, &Stream::fresh_within).fresh_within;
}

}  // namespace lakesim
