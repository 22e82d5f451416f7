#include "workloads/logs/store/filter_store.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.h"
#include "base/random.h"

namespace lakesim {
namespace {

// A record is its table, its use, its text's number and its length in bytes, and then those bytes.
using FilterHead = std::array<Word, 4>;

constexpr std::size_t kMostRecentFilterBytes = std::size_t{8} << 20;
constexpr std::uint32_t kMostFilters = (std::uint32_t{1} << 31) - 1;

}  // namespace

std::uint32_t number_of_filter(std::string_view text) {
  return std::max(Word{1}, low_word(RandomKey().with(text).bits >> 33));
}

std::uint32_t FilterStore::add(const FilterClaim& filter) {
  const FilterHead head{filter.table, static_cast<Word>(filter.use), filter.number_of_text,
                        static_cast<Word>(filter.conditions.size())};
  key_.assign(reinterpret_cast<const char*>(head.data()), sizeof(head)).append(filter.conditions);
  if (recent_bytes_ > kMostRecentFilterBytes) {
    recent_.clear();
    recent_bytes_ = 0;
  }
  const auto [known, is_new] = recent_.try_emplace(key_, size_ + 1);
  if (is_new) {
    if (++size_ == kMostFilters) {
      throw InputError("the logs hold over two billion different filters");
    }
    recent_bytes_ += key_.size() + sizeof(*known);
    record_.assign((key_.size() + sizeof(Word) - 1) / sizeof(Word), 0);
    std::memcpy(record_.data(), key_.data(), key_.size());
    spool_.append(record_, {});
  }
  return known->second;
}

void FilterStore::each(const std::function<void(const FilterClaim&)>& visit) const {
  Spool::Reader reader(spool_, 0, spool_.end(), 16 << 10);
  for (Words record = reader.next(); !record.empty(); record = reader.next()) {
    const char* bytes = reinterpret_cast<const char*>(record.data()) + sizeof(FilterHead);
    visit({record[0], {bytes, record[3]}, static_cast<FilterUse>(record[1]), record[2]});
  }
}

}  // namespace lakesim
