// The files that a write brings: their sizes, rows and ids, which depend on its event alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/lake/versions.h"
#include "workloads/events.h"

namespace lakesim {

class NewFiles {
 public:
  // `count` files for `target`, from the index `first` on. Each grows, if it does, from the one at
  // its index in `follows`, or else from the last. The result is valid until the next call.
  std::span<const File> draw(const Event& write, const Directory& target, Directory* follows,
                             std::size_t first, std::size_t count);

 private:
  std::vector<File> files_;
};

// The rows that the files have once they are complete.
std::int64_t rows_in(std::span<const File> files);

// The same files as an intermediate output, with this share of their rows.
std::vector<File> first_output_of(std::span<const File> whole, const FileLayout& layout,
                                  Share rows);

// Whether the table's files all have one size, and so have those of this write.
bool writes_usual_files(const Event& write, const TableShape& shape);

}  // namespace lakesim
