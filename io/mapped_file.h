// A file's bytes in memory without a copy, for reading front to back.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>

namespace lakesim {

class MappedFile {
 public:
  // Null if the file cannot be mapped. It must not be cut short while it is.
  static std::unique_ptr<MappedFile> open(const std::filesystem::path& path);

  explicit MappedFile(std::string_view mapped) : bytes_(mapped) {}
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }

  // Tells the kernel that the pages before `offset` are no longer needed, to keep memory use low.
  void release_before(std::size_t offset);

 private:
  std::string_view bytes_;
  std::size_t released_ = 0;
};

}  // namespace lakesim
