#include "experiment/registries.h"

#include <algorithm>

namespace lakesim {
namespace {

template <class Entry>
std::vector<Entry> last_of_each_name(const std::vector<Entry>& entries) {
  std::vector<Entry> kept;
  for (const Entry& entry : entries) {
    if (const auto same = std::ranges::find(kept, entry.name, &Entry::name); same != kept.end()) {
      *same = entry;
    } else {
      kept.push_back(entry);
    }
  }
  return kept;
}

}  // namespace

Registries Registries::with_one_of_each_name() const {
  return {last_of_each_name(evictions), last_of_each_name(log_formats)};
}

}  // namespace lakesim
