#include "io/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <string>
#include <system_error>

#include "base/error.h"
#include "base/text.h"
#include "io/input.h"

namespace lakesim {
namespace {

[[noreturn]] void cannot_write(const std::filesystem::path& path, std::error_code cause) {
  throw InputError(SourceLocation{printable(path.string())},
                   "cannot be written: " + cause.message());
}

void make_parent_folders(const std::filesystem::path& path) {
  std::error_code error;
  if (path.has_parent_path() && !std::filesystem::create_directories(path.parent_path(), error) &&
      error) {
    cannot_write(path.parent_path(), error);
  }
}

}  // namespace

void write_file(const std::filesystem::path& path, std::string_view content) {
  write_file(path, [&](std::ostream& file) { file << content; });
}

void write_file(const std::filesystem::path& path,
                const std::function<void(std::ostream&)>& write_content) {
  make_parent_folders(path);
  std::error_code error;
  // Renaming over a device or a link, such as /dev/stdout, would replace it.
  const auto status = std::filesystem::symlink_status(path, error);
  const bool in_place = exists(status) && !is_regular_file(status);
  const std::filesystem::path draft =
      in_place ? path.string() : fmt::format("{}.{}.draft", path.string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  write_content(file);
  file.close();
  error = file ? std::error_code() : std::error_code(errno, std::generic_category());
  if (!error && !in_place) {
    std::filesystem::rename(draft, path, error);
  }
  if (error) {
    if (std::error_code ignored; !in_place) {
      std::filesystem::remove(draft, ignored);
    }
    cannot_write(path, error);
  }
}

void require_replaceable(const std::filesystem::path& path,
                         const std::function<bool(std::string_view opening)>& is_ours) {
  const SourceLocation location{printable(path.string())};
  std::error_code ignored;  // Writing reports it.
  const auto status = std::filesystem::symlink_status(path, ignored);
  if (path == "-" || !path.has_filename() ||
      (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status))) {
    throw InputError(location, "is not a plain file; name one to write");
  }
  if (std::filesystem::exists(status)) {
    Input input(path, Input::Content::bytes);
    if (const std::string_view opening = input.peek(std::size_t{1} << 20);
        !opening.empty() && !is_ours(opening)) {
      throw InputError(location,
                       "exists, and is not as lakesim wrote it; name another file or remove it");
    }
  }
}

TemporaryFolder::TemporaryFolder()
    : TemporaryFolder(std::filesystem::temp_directory_path() / "lakesim-") {}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& prefix) {
  make_parent_folders(prefix);
  std::string name = prefix.string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    cannot_write(prefix.parent_path(), {errno, std::generic_category()});
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace lakesim
