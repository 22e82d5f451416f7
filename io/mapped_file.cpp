#include "io/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace lakesim {

std::unique_ptr<MappedFile> MappedFile::open(const std::filesystem::path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return nullptr;
  }
  const auto size = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  void* const memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (memory == MAP_FAILED) {
    return nullptr;
  }
  return std::make_unique<MappedFile>(std::string_view(static_cast<const char*>(memory), size));
}

MappedFile::~MappedFile() { munmap(const_cast<char*>(bytes_.data()), bytes_.size()); }

void MappedFile::release_before(std::size_t offset) {
  constexpr std::size_t kStep = std::size_t{2} << 20;
  for (; released_ + kStep <= offset; released_ += kStep) {
    madvise(const_cast<char*>(bytes_.data()) + released_, kStep, MADV_DONTNEED);
  }
}

}  // namespace lakesim
