#include "workloads/logs/store/filter_store.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.h"
#include "base/random.h"
#include "io/packed_record.h"

namespace lakesim {
namespace {

// What a record has before the filter's conditions.
struct FilterHead {
  TargetId table;
  Word use;
  Word number_of_text;
};

constexpr std::size_t kMostRecentFilters = 14'000;  // So many fit into the processor's cache.
constexpr std::uint32_t kMostFilters = (std::uint32_t{1} << 31) - 1;

}  // namespace

std::uint32_t number_of_filter(std::string_view text) {
  return std::max(Word{1}, low_word(std::hash<std::string_view>()(text) >> 33));
}

std::uint32_t FilterStore::add(const FilterClaim& filter) {
  const FilterHead head{filter.table, static_cast<Word>(filter.use), filter.number_of_text};
  const RandomKey hash = RandomKey{std::hash<std::string_view>()(filter.conditions)}
                             .with(std::uint64_t{head.table} << 32 | head.number_of_text)
                             .with(head.use);
  if (recent_.size() == kMostRecentFilters) {
    recent_.clear();
    recent_.reserve(kMostRecentFilters);
  }
  const auto [known, is_new] = recent_.try_emplace(hash.bits, size_ + 1);
  if (is_new) {
    if (++size_ == kMostFilters) {
      throw InputError("the logs hold over two billion different filters");
    }
    spool_.append(pack_record(head, filter.conditions, record_), {});
  }
  return known->second;
}

void FilterStore::each(const std::function<void(const FilterClaim&)>& visit) const {
  Spool::Reader reader(spool_, 0, spool_.end(), 16 << 10);
  for (Words record = reader.next(); !record.empty(); record = reader.next()) {
    const auto [head, conditions] = unpack_record<FilterHead>(record);
    visit({head.table, conditions, static_cast<FilterUse>(head.use), head.number_of_text});
  }
}

}  // namespace lakesim
