#include "analysis/hazards/last_listings.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "io/packed_record.h"
#include "io/sorter.h"
#include "workloads/logs/store/event_store.h"

namespace lakesim {
namespace {

// Up to and with the last slash.
std::string_view folder_of_key(std::string_view key) { return key.substr(0, key.rfind('/') + 1); }

// The folders in which a data file is put, and all the folders above them.
class WrittenFolders {
 public:
  explicit WrittenFolders(const ObjectLog& log) {
    log.each([&](const ObjectEvent& event, std::string_view key) {
      if (event.operation != ObjectOperation::put || event.is_commit) {
        return;
      }
      std::string_view folder = folder_of_key(key);
      while (hashes_.insert(hash_of_id(folder)).second && !folder.empty()) {
        folder = folder_of_key(folder.substr(0, folder.size() - 1));
      }
    });
  }

  bool has_folder_of(std::string_view key) const {
    return hashes_.contains(hash_of_id(folder_of_key(key)));
  }

 private:
  absl::flat_hash_set<std::uint64_t> hashes_;
};

// The time of each client's latest listing of each prefix.
class LastListings {
 public:
  void add(const ObjectEvent& listing, std::string_view prefix) {
    Times& times = times_[{hash_of_id(prefix), listing.client, listing.bucket}];
    (listing.lists_subfolders ? times.with_subfolders : times.flat) = listing.time;
    is_listed_length_.resize(std::max(is_listed_length_.size(), prefix.size() + 1));
    is_listed_length_[prefix.size()] = true;
  }

  // The minimum if no listing of this client has covered the key.
  Timestamp covering(const ObjectEvent& read, std::string_view key) const {
    const std::size_t folder_length = folder_of_key(key).size();
    Timestamp latest = Timestamp::min();
    for (std::size_t length = 0; length < std::min(is_listed_length_.size(), key.size() + 1);
         ++length) {
      if (!is_listed_length_[length]) {
        continue;
      }
      const auto found = times_.find({hash_of_id(key.substr(0, length)), read.client, read.bucket});
      if (found != times_.end()) {
        latest = std::max({latest, found->second.with_subfolders,
                           length >= folder_length ? found->second.flat : Timestamp::min()});
      }
    }
    return latest;
  }

 private:
  struct Times {
    Timestamp flat = Timestamp::min();
    Timestamp with_subfolders = Timestamp::min();
  };

  absl::flat_hash_map<std::tuple<std::uint64_t, std::uint32_t, std::uint16_t>, Times> times_;
  std::vector<bool> is_listed_length_;  // A key's prefixes of other lengths need no look-up.
};

}  // namespace

void each_event_with_listing(const ObjectLog& log, ObjectVisitor visit) {
  std::optional<WrittenFolders> written;
  Sorter by_time;
  std::vector<Word> record;
  log.each([&](const ObjectEvent& event, std::string_view key) {
    if (event.is_commit) {
      return;
    }
    if (event.operation == ObjectOperation::put || event.operation == ObjectOperation::remove) {
      visit(event, key);
    } else if (!(written ? *written : written.emplace(log)).has_folder_of(key)) {
      return;
    } else if (event.operation == ObjectOperation::head) {
      visit(event, {});
    } else {
      // Within one second, a listing is taken to come before the reads.
      by_time.add({event.time.count(), event.is_listing() ? 0U : 1U},
                  pack_record(event, key, record));
    }
  });

  LastListings listings;
  by_time.drain([&](SortKey /*rank*/, Words words) {
    auto [event, key] = unpack_record<ObjectEvent>(words);
    if (event.is_listing()) {
      listings.add(event, key);
    } else {
      event.listed_at = listings.covering(event, key);
      visit(event, {});
    }
  });
}

}  // namespace lakesim
