#include "workloads/logs/objects/object_log.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "io/packed_record.h"
#include "workloads/logs/store/event_store.h"

namespace lakesim {
namespace {

// `arn:aws:sts::1:assumed-role/etl/session` is the client `arn:aws:sts::1:assumed-role/etl`.
std::string_view without_role_session(std::string_view requester) {
  constexpr std::string_view kRole = ":assumed-role/";
  const std::size_t role = requester.find(kRole);
  return role == std::string_view::npos
             ? requester
             : requester.substr(0, requester.find('/', role + kRole.size()));
}

}  // namespace

void ObjectLog::add(const ObjectClaim& claim, const Source& source) {
  const std::string_view client = without_role_session(claim.requester);
  const ObjectEvent event{.time = claim.time,
                          .row = events_,
                          .key_hash = hash_of_id(claim.key) + source.target,
                          .bytes = claim.size ? claim.size->count : -1,
                          .target = source.target,
                          .client = low_word(hash_of_id(client)),
                          .id = low_word(hash_of_id(claim.id)),
                          .file = source.file,
                          .bucket = number_of_bucket(claim.bucket),
                          .format = number_of_format(source.format),
                          .operation = claim.operation,
                          .is_commit = source.is_commit,
                          .lists_subfolders = claim.lists_subfolders,
                          .is_unversioned = claim.is_unversioned,
                          .is_newest_first = claim.is_newest_first};
  if (!client.empty() && (event.is_listing() || event.operation == ObjectOperation::put)) {
    clients_.try_emplace(event.client, client);
  }
  ++events_;
  listings_ += event.operation == ObjectOperation::list ? 1 : 0;
  has_reads_ |= event.operation == ObjectOperation::get && !event.is_commit;
  spool_.append(pack_record(event, claim.key, record_), {});
}

void ObjectLog::each(ObjectVisitor visit) const {
  Spool::Reader reader(spool_, 0, spool_.end(), 16 << 10);
  for (Words record = reader.next(); !record.empty(); record = reader.next()) {
    auto [event, key] = unpack_record<ObjectEvent>(record);
    event.bucket = buckets_.size() == 2 ? 1 : event.bucket;
    visit(event, key);
  }
}

std::string_view ObjectLog::client_name(std::uint32_t client) const {
  const auto found = clients_.find(client);
  return found == clients_.end() ? std::string_view() : found->second;
}

std::uint16_t ObjectLog::number_of_bucket(std::string_view name) {
  if (buckets_[last_bucket_] != name) {
    constexpr std::size_t kMostBuckets = 10'000;
    const std::size_t position = std::ranges::find(buckets_, name) - buckets_.begin();
    if (position > kMostBuckets) {
      throw InputError("the logs name more buckets than the limit of " + with_commas(kMostBuckets));
    }
    if (position == buckets_.size()) {
      buckets_.emplace_back(name);
    }
    last_bucket_ = static_cast<std::uint16_t>(position);
  }
  return last_bucket_;
}

std::uint8_t ObjectLog::number_of_format(std::string_view name) {
  const std::size_t position = std::ranges::find(formats_, name) - formats_.begin();
  if (position == formats_.size()) {
    formats_.emplace_back(name);
  }
  return static_cast<std::uint8_t>(position);
}

}  // namespace lakesim
