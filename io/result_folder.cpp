#include "io/result_folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <fstream>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace lakesim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifest = ".lakesim-files";

volatile std::sig_atomic_t held_signal = 0;

// Makes Ctrl-C and termination wait until it is destroyed.
class HeldSignals {
 public:
  HeldSignals() : interrupt_(std::signal(SIGINT, hold)), terminate_(std::signal(SIGTERM, hold)) {}
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() {
    std::signal(SIGINT, interrupt_);
    std::signal(SIGTERM, terminate_);
    if (held_signal != 0) {
      std::raise(held_signal);
    }
  }

 private:
  static void hold(int signal) { held_signal = signal; }

  void (*interrupt_)(int);
  void (*terminate_)(int);
};

// A draft must share a file system with its target for renames to work.
fs::path nearest_existing(const fs::path& target) {
  fs::path folder = fs::absolute(target);
  while (!fs::exists(folder)) {
    folder = folder.parent_path();
  }
  return folder;
}

}  // namespace

ResultFolder::ResultFolder(fs::path target, const std::vector<std::string>& expected)
    : target_(std::move(target)) {
  if (target_.empty() || !fs::is_directory(nearest_existing(target_))) {
    throw InputError(fmt::format("{} cannot be a folder for results", quote(target_.string())));
  }
  const std::set<std::string> ours = earlier_results();
  for (const std::string& name : expected) {
    require_free(name, ours);
  }
  draft();  // Shows now whether writing is possible.
  draft_.reset();
}

const fs::path& ResultFolder::draft() {
  if (!draft_) {
    draft_.emplace(nearest_existing(target_) / ".lakesim-draft-");
  }
  return draft_->path();
}

std::set<std::string> ResultFolder::earlier_results() const {
  std::set<std::string> names;
  std::ifstream manifest(target_ / kManifest);
  for (std::string name; std::getline(manifest, name);) {
    // Whatever the manifest says, nothing outside the folder is touched.
    const fs::path within =
        fs::weakly_canonical(target_ / name).lexically_relative(fs::canonical(target_));
    if (within == name && *within.begin() != "..") {
      names.insert(name);
    }
  }
  return names;
}

void ResultFolder::require_free(const std::string& name, const std::set<std::string>& ours) const {
  const fs::path path = target_ / name;
  const bool blocked = fs::exists(path.parent_path()) && !fs::is_directory(path.parent_path());
  if (blocked || fs::is_directory(path) ||
      (fs::exists(fs::symlink_status(path)) && !ours.contains(name))) {
    throw InputError(Place{printable((blocked ? path.parent_path() : path).string())},
                     "is in the way, and lakesim did not write it; choose another folder with -o");
  }
}

void ResultFolder::publish() {
  std::set<std::string> ours = earlier_results();
  std::set<std::string> written;
  for (const auto& entry : fs::recursive_directory_iterator(draft())) {
    if (entry.is_regular_file()) {
      require_free(*written.insert(entry.path().lexically_relative(draft())).first, ours);
    }
  }
  const auto list = [](const std::set<std::string>& names) {
    return fmt::format("{}\n", fmt::join(names, "\n"));
  };
  write_file(draft() / kManifest, list(written));
  const HeldSignals held;
  ours.insert(written.begin(), written.end());
  write_file(target_ / kManifest, list(ours));  // A kill from here on leaves no file unlisted.
  for (const std::string& name : written) {
    fs::create_directories((target_ / name).parent_path());
  }
  for (const std::string& name : ours) {
    std::error_code not_empty;
    if (written.contains(name)) {
      fs::rename(draft() / name, target_ / name);
    } else if (fs::is_regular_file(target_ / name) && fs::remove(target_ / name) &&
               fs::path(name).has_parent_path()) {
      fs::remove((target_ / name).parent_path(), not_empty);
    }
  }
  fs::rename(draft() / kManifest, target_ / kManifest);
  draft_.reset();
}

}  // namespace lakesim
