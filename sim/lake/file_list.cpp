#include "sim/lake/file_list.h"

namespace lakesim {

void FileList::push_back(const File& file, const TableShape& shape) {
  const FileVersion& version = file.version;
  if (version.row_size != shape.row_size || file.full_rows != version.rows) {
    rows_.resize(files_.size(), {shape.row_size, 0});
    rows_.push_back({version.row_size, file.full_rows - version.rows});
  }
  files_.push_back({version.id, version.size});
}

File FileList::at(std::size_t index, const TableShape& shape) const {
  const std::size_t place = index - first_;
  const Rows rows = place < rows_.size() ? rows_[place] : Rows{shape.row_size, 0};
  const FileVersion version =
      version_of_size(shape.layout, files_[place].size, rows.row_size, files_[place].id);
  return {version, version.rows + rows.missing};
}

}  // namespace lakesim
