// The files that a folder or a glob stands for.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace lakesim {

// Whether `path` is a folder, or has `*`, `?` or `[` and is not itself the name of a file.
bool is_folder_or_glob(const std::filesystem::path& path);

// For a folder of a special kind, gives the files that stand for all of it. Otherwise it is empty.
using FilesOfSpecialFolder =
    std::function<std::vector<std::filesystem::path>(const std::filesystem::path& folder)>;

// The files in a folder or that a glob matches, and those in the folders below, in natural order.
// In a glob, `**` matches any number of folders. Hidden files, Hadoop's `_SUCCESS` markers and
// lakesim's own result folders are left out. A file is listed once, even if there is a link to it
// or a compressed copy beside it. Throws InputError if a folder cannot be read.
std::vector<std::string> list_files(const std::filesystem::path& folder_or_glob,
                                    const FilesOfSpecialFolder& special = {});

}  // namespace lakesim
