#include "experiment/running/wire.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>
#include <type_traits>

namespace lakesim {

// A struct is either copied whole or taken apart by a structured binding, which stops compiling
// when the struct gains a member. So none can be forgotten here.
template <class Archive, class... Plain>
void archive_whole(Archive& archive, Plain&... values) {
  static_assert((std::is_trivially_copyable_v<Plain> && ...));
  archive(cereal::binary_data(&values, sizeof values)...);
}

template <class Archive>
void serialize(Archive& archive, Bytes& bytes) {
  archive_whole(archive, bytes);
}

template <class Archive>
void serialize(Archive& archive, Job& job) {
  auto& [point, policy, replication] = job;
  archive(point, policy, replication);
}

template <class Archive>
void serialize(Archive& archive, Tally& tally) {
  archive_whole(archive, tally);
}

template <class Archive>
void serialize(Archive& archive, TimelineBin& bin) {
  archive_whole(archive, bin);
}

template <class Archive>
void serialize(Archive& archive, Scope& scope) {
  auto& [name, blocks, staleness, data_age, planning, peak_bytes, peak_entries, peak_calls,
         peak_queue, risks, by_incident] = scope;
  archive(name, blocks, staleness, data_age, planning);
  archive_whole(archive, peak_bytes, peak_entries, peak_calls, peak_queue, risks);
  for (std::vector<float>& counts : by_incident) {
    archive(counts);
  }
}

template <class Archive>
void serialize(Archive& archive, Incident& incident) {
  auto& [outcome, cause, table, group, partition, format, table_format, tier, fetched_at,
         written_at, from_cache, arrived_at, planned_at, read_at, listed_size, opened_size,
         rows_expected, rows_returned, query_rows_lost] = incident;
  archive(outcome, cause, table, group, partition, format, table_format, tier, fetched_at,
          written_at, from_cache, arrived_at, planned_at, read_at, listed_size, opened_size,
          rows_expected, rows_returned, query_rows_lost);
}

template <class Archive>
void serialize(Archive& archive, RunResult& run) {
  auto& [overloaded, knows, period, total, tiers, groups, streams, timeline, incidents] = run;
  auto& [start, length, includes_end] = period;
  archive_whole(archive, knows);
  archive(overloaded, start, length, includes_end, total, tiers, groups, streams, timeline,
          incidents);
}

template <class Archive>
void serialize(Archive& archive, Setting& setting) {
  auto& [kind, name, text, children, location] = setting;
  archive(kind, name, text, children, location.file, location.line);
}

namespace {

template <class... Values>
std::string packed(const Values&... values) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive archive(bytes);
  archive(values...);
  return std::move(bytes).str();
}

template <class... Values>
void unpack_into(const std::string& bytes, Values&... values) {
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive archive(stream);
  archive(values...);
}

}  // namespace

std::string pack_run(const Job& job, const RunResult& result) { return packed(job, result); }

FinishedRun unpack_run(const std::string& bytes) {
  FinishedRun run;
  unpack_into(bytes, run.job, run.result);
  return run;
}

std::string pack_job(const Job& job) { return packed(job); }

Job unpack_job(const std::string& bytes) {
  Job job;
  unpack_into(bytes, job);
  return job;
}

std::string pack_setting(const Setting& setting) { return packed(setting); }

Setting unpack_setting(const std::string& bytes) {
  Setting setting;
  unpack_into(bytes, setting);
  return setting;
}

}  // namespace lakesim
