#include "sim/lake/versions.h"

#include <algorithm>

#include "sim/lake/lake.h"

namespace lakesim {
namespace {

// One of the files that a directory holds until it is written.
FileVersion usual_file(const TableShape& shape, RandomKey content, std::size_t index) {
  Random random(content.with(index));
  return version_of_size(shape.layout, shape.file_size.draw(random), shape.row_size, 0);
}

}  // namespace

void Names::to_ordinals(std::vector<Stretch>& chosen) const {
  if (ordinals.size() == 1) {
    for (Stretch& positions : chosen) {
      positions = {positions.begin + ordinals[0].begin, positions.end + ordinals[0].begin};
    }
    return;
  }
  const std::size_t given = chosen.size();
  const Stretch* stretch = ordinals.data();
  std::uint32_t first = 0;  // The position of `stretch`.
  for (std::size_t i = 0; i < given; ++i) {
    for (auto [begin, end] = chosen[i]; begin < end;) {
      for (; begin >= first + stretch->end - stretch->begin; ++stretch) {
        first += stretch->end - stretch->begin;
      }
      const std::uint32_t stop = std::min(end, first + stretch->end - stretch->begin);
      chosen.push_back({stretch->begin + begin - first, stretch->begin + stop - first});
      begin = stop;
    }
  }
  chosen.erase(chosen.begin(), chosen.begin() + static_cast<std::ptrdiff_t>(given));
}

Version& NameList::fetch() { return *table->names; }

std::int64_t NameList::items_in(const Version& value) const {
  return matches.value_or(value.as<Names>().count);
}

Listing& Directory::list_initial_files() {
  const TableShape& shape = *table->shape;
  const std::int64_t distinct = shape.file_size.is_constant() ? 1 : shape.files_per_partition;
  ScanSize size{.files = shape.files_per_partition};
  for (std::int64_t i = 0; i < distinct; ++i) {
    const Bytes length = usual_file(shape, content, i).size;
    size.bytes += static_cast<double>(length.count);
    size.largest_file = std::max(size.largest_file, length);
  }
  size.bytes *= static_cast<double>(size.files) / static_cast<double>(distinct);
  current = new Listing(born);
  current->size = size;
  return *current;
}

void Directory::shrink() {
  // A longer listing takes more time to draw again than its memory is worth.
  constexpr std::int64_t kMostFilesToDrawAgain = 16;
  if (!current || current->use_count() > 1 || current->size.files > kMostFilesToDrawAgain) {
    return;
  }
  if (current->rewrites == 0 && current->size.files == table->shape->files_per_partition &&
      !writing) {
    current.reset();
    if (first_location_of != kNoLakeKey) {
      table->lake->let_go_of_location(first_location_of);
    }
  }
}

File Directory::file(const Listing& listing, std::size_t index) const {
  if (listing.files && index >= listing.files->first()) {
    return listing.files->at(index, *table->shape);
  }
  const FileVersion version = usual_file(*table->shape, content, index);
  return {version, version.rows};
}

}  // namespace lakesim
