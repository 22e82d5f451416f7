#include "workloads/logs/reconcile/object_paths.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <span>

namespace lakesim {
namespace {

using Folders = std::span<const std::string_view>;

bool is_partition_folder(std::string_view folder) {
  return folder.find('=') != std::string_view::npos;
}

// Readers pass over the folders of a table whose names start with a point or an underscore.
bool has_scratch_folder(Folders folders) {
  for (std::size_t i = 0; i < folders.size(); ++i) {
    const std::string_view folder = folders[i];
    const bool may_be_in_table = i > 0 && !folders[i - 1].ends_with(".db");
    if (folder.starts_with('.') || folder == "_temporary" ||
        (may_be_in_table && folder.starts_with('_') && folder != "_delta_log" &&
         !is_partition_folder(folder))) {
      return true;
    }
  }
  return false;
}

bool is_iceberg_commit(std::string_view file) {
  return file.ends_with(".metadata.json") || file.ends_with(".metadata.json.gz");
}

bool is_delta_commit(std::string_view file) {
  return file.ends_with(".json") &&
         std::ranges::all_of(file.substr(0, file.size() - 5), absl::ascii_isdigit);
}

// Whether `folder` is one that Iceberg or Delta keeps within a table's own, given the file in it.
bool is_format_folder(std::string_view folder, std::string_view file) {
  if (folder == "metadata") {
    return is_iceberg_commit(file) || file.ends_with(".avro") || file.ends_with(".stats") ||
           file.ends_with(".puffin") || file == "version-hint.text";
  }
  return folder == "_delta_log" ||
         (folder == "data" &&
          (file.ends_with(".parquet") || file.ends_with(".orc") || file.ends_with(".avro")));
}

// How many of the folders lead to the table's, its own included.
std::size_t table_depth(Folders folders, std::string_view file) {
  folders = {folders.begin(), std::ranges::find_if(folders, is_partition_folder)};
  for (std::size_t depth = folders.size(); depth >= 2; --depth) {
    if (folders[depth - 2].ends_with(".db")) {
      return depth;
    }
  }
  const auto log = std::ranges::find(folders, "_delta_log");
  if (log != folders.end()) {
    return log - folders.begin();
  }
  return folders.size() - (folders.size() > 1 && is_format_folder(folders.back(), file) ? 1 : 0);
}

// Trino adds 32 random hexadecimal digits to the folder of an Iceberg or Delta table.
std::string_view without_unique_suffix(std::string_view folder) {
  constexpr std::size_t kDigits = 32;
  const std::size_t dash = folder.rfind('-');
  const bool has_suffix = dash != std::string_view::npos && dash > 0 &&
                          folder.size() - dash - 1 == kDigits &&
                          std::ranges::all_of(folder.substr(dash + 1), absl::ascii_isxdigit);
  return has_suffix ? folder.substr(0, dash) : folder;
}

}  // namespace

ObjectPlace place_of_object(std::string_view key) {
  absl::InlinedVector<std::string_view, 12> folders;
  std::string_view file = key;
  for (auto slash = file.find('/'); slash != std::string_view::npos; slash = file.find('/')) {
    if (slash > 0) {
      folders.push_back(file.substr(0, slash));
    }
    file.remove_prefix(slash + 1);
  }
  if (file.empty() || file.starts_with('_') || file.starts_with('.') ||
      file.ends_with("$folder$") || has_scratch_folder(folders)) {
    return {.role = ObjectRole::hidden};
  }

  const std::size_t depth = table_depth(folders, file);
  ObjectPlace place;
  if (depth > 1) {
    const std::string_view database = folders[depth - 2];
    place.names_database = database.ends_with(".db");
    place.table.append(database, 0, database.size() - (place.names_database ? 3 : 0)) += '.';
  }
  place.table += depth == 0 ? "bucket" : without_unique_suffix(folders[depth - 1]);
  if (depth > 0) {
    place.location_length = folders[depth - 1].data() + folders[depth - 1].size() - key.data();
  }

  const Folders inner = Folders(folders).subspan(depth);
  if (!inner.empty() && inner.front() != "data" && is_format_folder(inner.front(), file)) {
    const bool is_delta = inner.front() == "_delta_log";
    const bool is_commit =
        inner.size() == 1 && (is_delta ? is_delta_commit(file) : is_iceberg_commit(file));
    place.role = is_commit ? ObjectRole::commit : ObjectRole::metadata;
    place.table_format = is_delta ? TableFormat::delta : TableFormat::iceberg;
    return place;
  }
  for (const std::string_view folder : inner) {
    if (is_partition_folder(folder)) {
      place.partition.append(place.partition.empty() ? "" : "/").append(folder);
    }
  }
  return place;
}

}  // namespace lakesim
