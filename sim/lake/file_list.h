// The files that writes have put into a directory. A month of streaming writes adds millions, so a
// file takes only 16 bytes here, and the rest of its description is computed when it is read.
#pragma once

#include <boost/smart_ptr/intrusive_ref_counter.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/reading/file_version.h"
#include "sim/small_object.h"
#include "workloads/table_group.h"

namespace lakesim {

struct File {
  FileVersion version;
  std::int64_t full_rows = 0;  // More than the version holds, if that is an intermediate output.
};

class FileList : public SmallObject,
                 public boost::intrusive_ref_counter<FileList, boost::thread_unsafe_counter> {
 public:
  // The files before the index `first` are the directory's initial ones, and are not stored.
  explicit FileList(std::size_t first) : first_(first) {}

  std::size_t first() const { return first_; }
  void reserve(std::size_t count) { files_.reserve(count); }

  // `shape` is that of the directory's table. A file's size must be a whole number of rows.
  void push_back(const File& file, const TableShape& shape);

  // Requires index >= first().
  File at(std::size_t index, const TableShape& shape) const;

 private:
  struct Stored {
    std::uint64_t id;
    Bytes size;
  };

  struct Rows {
    Bytes row_size;
    std::int64_t missing;  // From an intermediate output.
  };

  std::size_t first_;
  SmallVector<Stored> files_;

  // In step with `files_`, but only as far as the last file whose rows are unusual for its table.
  SmallVector<Rows> rows_;
};

}  // namespace lakesim
