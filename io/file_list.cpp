#include "io/file_list.h"

#include <absl/container/flat_hash_set.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <span>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/natural_order.h"
#include "base/text.h"
#include "io/input.h"
#include "io/result_folder.h"

namespace lakesim {
namespace {

bool has_wildcard(std::string_view text) {
  return text.find_first_of("*?[") != std::string_view::npos;
}

// In natural order, without the hidden ones.
std::vector<std::string> visible_names_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    std::string name = entry->path().filename().string();
    if (!name.starts_with('.') && name != "_SUCCESS") {
      names.push_back(std::move(name));
    }
  }
  if (error) {
    throw InputError({printable(folder.string())}, "cannot be read: " + error.message());
  }
  std::ranges::sort(names, precedes_naturally);
  return names;
}

bool have_equal_content(const std::string& one_file, const std::string& other_file) {
  Input one(one_file, Input::Content::bytes);
  Input other(other_file, Input::Content::bytes);
  for (;;) {
    const std::size_t bytes = std::min(one.peek(1).size(), other.peek(1).size());
    if (bytes == 0) {
      return one.window().empty() && other.window().empty();
    }
    if (one.window().substr(0, bytes) != other.window().substr(0, bytes)) {
      return false;
    }
    one.consume(bytes);
    other.consume(bytes);
  }
}

// `gzip -k` leaves such a copy, and so does `zstd` by default.
void drop_compressed_copies(std::vector<std::string>& files) {
  constexpr std::array<std::string_view, 4> kEndings{".gz", ".zst", ".xz", ".bz2"};
  absl::flat_hash_set<std::string> uncompressed;
  const auto ending_of = [&](const std::string& file) {
    return std::ranges::find_if(kEndings, [&](auto ending) { return file.ends_with(ending); });
  };
  for (const std::string& file : files) {
    if (ending_of(file) == kEndings.end()) {
      uncompressed.insert(file);
    }
  }
  std::erase_if(files, [&](const std::string& file) {
    const auto ending = ending_of(file);
    if (ending == kEndings.end()) {
      return false;
    }
    const std::string original = file.substr(0, file.size() - ending->size());
    return uncompressed.contains(original) && have_equal_content(original, file);
  });
}

class FileLister {
 public:
  explicit FileLister(const FilesOfSpecialFolder& special) : special_(&special) {}

  // Adds what the `parts` of a glob match below `path`.
  void add_matches(const std::filesystem::path& path,
                   std::span<const std::filesystem::path> parts) {
    if (parts.empty()) {
      add(path);
      return;
    }
    std::error_code error;
    if (!path.empty() && !std::filesystem::is_directory(path, error)) {
      return;
    }
    const std::filesystem::path& part = parts.front();
    if (std::filesystem::exists(path / part, error)) {
      add_matches(path / part, parts.subspan(1));
    } else if (part == "**") {
      add_matches(path.empty() ? "." : path, parts.subspan(1));
      for (const std::string& name : visible_names_in(path)) {
        if (!std::filesystem::is_symlink(path / name, error) && !is_result_folder(path / name)) {
          add_matches(path / name, parts);
        }
      }
    } else if (has_wildcard(part.native())) {
      for (const std::string& name : visible_names_in(path)) {
        if (fnmatch(part.c_str(), name.c_str(), 0) == 0) {
          add_matches(path / name, parts.subspan(1));
        }
      }
    }
  }

  std::vector<std::string> take_files() { return std::move(files_); }

 private:
  void add(const std::filesystem::path& path) {
    struct stat status{};
    const bool is_unreadable = stat(path.c_str(), &status) != 0;  // Opening it will give the cause.
    if (!is_unreadable && !seen_.emplace(status.st_dev, status.st_ino).second) {
      return;
    }
    if (is_unreadable || S_ISREG(status.st_mode)) {
      files_.push_back(path.string());
    } else if (S_ISDIR(status.st_mode) && !is_result_folder(path)) {
      add_folder(path);
    }
  }

  void add_folder(const std::filesystem::path& folder) {
    const auto chosen = *special_ ? (*special_)(folder) : std::vector<std::filesystem::path>();
    for (const std::filesystem::path& file : chosen) {
      add(file);
    }
    if (chosen.empty()) {
      for (const std::string& name : visible_names_in(folder)) {
        add(folder / name);
      }
    }
  }

  const FilesOfSpecialFolder* special_;
  std::vector<std::string> files_;
  absl::flat_hash_set<std::pair<dev_t, ino_t>> seen_;
};

}  // namespace

bool is_folder_or_glob(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::exists(path, error)) {
    return path != "-" && std::filesystem::is_directory(path, error);
  }
  return has_wildcard(path.native());
}

std::vector<std::string> list_files(const std::filesystem::path& folder_or_glob,
                                    const FilesOfSpecialFolder& special) {
  FileLister lister(special);
  lister.add_matches(
      {}, std::vector<std::filesystem::path>(folder_or_glob.begin(), folder_or_glob.end()));
  std::vector<std::string> files = lister.take_files();
  drop_compressed_copies(files);
  return files;
}

}  // namespace lakesim
