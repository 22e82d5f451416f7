#include "sim/lake/new_files.h"

#include <algorithm>
#include <cmath>

#include "sim/lake/lake.h"

namespace lakesim {

std::span<const File> NewFiles::draw(const Event& write, const Directory& target,
                                     Directory* follows, std::size_t first, std::size_t count) {
  const TableShape& shape = *target.table->shape;
  const WriteStyle& style = *write.style;
  const bool grows = style.file_size && !style.file_size->drawn && follows != nullptr &&
                     follows->listing().size.files > 0;
  const std::optional<Drawn<Bytes>> own_sizes = style.own_sizes(shape.file_size);
  const Drawn<Bytes>& sizes = own_sizes ? *own_sizes : shape.file_size;
  Random random(write.key.with(target.content.bits));
  const Bytes row_size =
      style.row_size ? std::max(Bytes{1}, style.row_size->draw(random)) : shape.row_size;
  files_.clear();
  for (std::size_t i = 0; i < count; ++i) {
    Bytes size = write.file_size ? *write.file_size : sizes.draw(random);
    if (grows && !write.file_size) {
      const Listing& listing = *follows->current;
      const std::size_t index = std::min<std::size_t>(first + i, listing.size.files - 1);
      const auto former = static_cast<double>(follows->file(listing, index).version.size.count);
      size = std::min(kLargest, Bytes{std::llround(former * (1 + style.file_size->grow.fraction))});
    }
    const FileVersion version = version_of_size(shape.layout, size, row_size, random());
    files_.push_back({version, version.rows});
  }
  return files_;
}

std::int64_t rows_in(std::span<const File> files) {
  std::int64_t rows = 0;
  for (const File& file : files) {
    rows += file.full_rows;
  }
  return rows;
}

std::vector<File> first_output_of(std::span<const File> whole, const FileLayout& layout,
                                  Share rows) {
  std::vector<File> files(whole.begin(), whole.end());
  for (File& file : files) {
    const double bytes = static_cast<double>(file.version.size.count) * rows.fraction;
    file.version = version_of_size(layout, {std::llround(bytes)}, file.version.row_size,
                                   scramble(file.version.id));
  }
  return files;
}

bool writes_usual_files(const Event& write, const TableShape& shape) {
  return shape.file_size.is_constant() && shape.files_per_partition > 0 && !write.file_size &&
         !write.style->file_size && !write.style->row_size;
}

}  // namespace lakesim
