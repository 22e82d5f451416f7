// Writing files so that a failure loses nothing. Every failure is an InputError with the cause.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

namespace lakesim {

// Creates or replaces a file, and the folders above it. It appears whole or not at all.
void write_file(const std::filesystem::path& path, std::string_view content);

// The same, for content that is too long to hold in memory.
void write_file(const std::filesystem::path& path,
                const std::function<void(std::ostream&)>& write_content);

// Throws unless `path` does not exist, is an empty file, or is a file whose first MiB `is_ours`
// recognises as lakesim's output.
void require_replaceable(const std::filesystem::path& path,
                         const std::function<bool(std::string_view opening)>& is_ours);

// A new, private folder that is removed with its contents.
class TemporaryFolder {
 public:
  // Under the system's temporary folder.
  TemporaryFolder();
  // Named `prefix` and six random characters.
  explicit TemporaryFolder(const std::filesystem::path& prefix);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace lakesim
