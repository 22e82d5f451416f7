#include "experiment/scenario/paths.h"

#include <algorithm>
#include <system_error>
#include <vector>

namespace lakesim {
namespace {

namespace fs = std::filesystem;

// `option` is the dotted name of `setting`, with list positions left out.
void collect_file_paths(Setting& setting, const std::string& option,
                        std::vector<std::string*>& paths) {
  const bool names_file = option == "catalog" || option == "replay" || option == "config" ||
                          (option.starts_with("policies.") && option.ends_with(".config")) ||
                          (option.starts_with("replay.") && option.ends_with(".file"));
  if (setting.kind == Setting::Kind::text && names_file && setting.text != "-") {
    paths.push_back(&setting.text);
  }
  for (Setting& child : setting.children) {
    if (setting.kind == Setting::Kind::list) {
      collect_file_paths(child, option, paths);
    } else {
      const bool is_top = option.empty() || option == "sweep";
      collect_file_paths(child, is_top ? child.name : option + "." + child.name, paths);
    }
  }
}

std::vector<std::string*> file_paths_in(Setting& setting, const std::string& option = "") {
  std::vector<std::string*> paths;
  collect_file_paths(setting, option, paths);
  return paths;
}

}  // namespace

void anchor_paths(Setting& scenario, const fs::path& folder) {
  for (std::string* path : file_paths_in(scenario)) {
    *path = fs::absolute(folder / *path).string();
  }
}

void resolve_paths(Setting& scenario, const fs::path& folder) {
  anchor_paths(scenario, folder);
  for (std::string* path : file_paths_in(scenario)) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(*path, error);
    if (!error) {
      *path = resolved.string();
    }
  }
}

Setting stored_in(const fs::path& folder, Setting scenario) {
  for (std::string* path : file_paths_in(scenario)) {
    *path = path_from(folder, *path);
  }
  return scenario;
}

std::string path_from(const fs::path& folder, const std::string& file) {
  std::error_code error;
  if (!fs::path(file).is_absolute() || file.starts_with("/dev/fd/") || file == "/dev/stdin" ||
      fs::is_other(file, error)) {
    return file;
  }
  // The system follows `..` from where a folder really is, whatever link led to it.
  const fs::path base = fs::weakly_canonical(fs::absolute(folder), error);
  const fs::path whole(file);
  // Links on the way to the file are kept if possible, since they move with the project.
  fs::path way = whole.lexically_normal().lexically_relative(base);
  if (!fs::equivalent((base / way).lexically_normal(), whole, error) ||
      fs::absolute(folder).lexically_normal().lexically_relative(base) != ".") {
    way = (fs::weakly_canonical(whole.parent_path(), error) / whole.filename())
              .lexically_relative(base);
  }
  if (way.empty()) {
    return file;
  }
  return way == "-" ? "./-" : way.string();
}

void shorten_swept_paths(Setting& axis) {
  const std::vector<std::string*> paths = file_paths_in(axis, axis.name);
  if (paths.empty()) {
    return;
  }
  const auto normal = [](const std::string* path) { return fs::path(*path).lexically_normal(); };
  fs::path shared = normal(paths.front()).parent_path();
  const auto lies_outside = [&](const std::string* path) {
    return normal(path).lexically_relative(shared).string().starts_with("../");
  };
  while (shared.has_relative_path() && std::ranges::any_of(paths, lies_outside)) {
    shared = shared.parent_path();
  }
  for (std::string* path : paths) {
    *path = normal(path).lexically_proximate(shared).string();
  }
}

}  // namespace lakesim
