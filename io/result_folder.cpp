#include "io/result_folder.h"

#include <boost/crc.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace lakesim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifest = ".lakesim-files";

std::atomic<int> held_signal = 0;
std::mutex signal_handlers_mutex;

// Makes Ctrl-C and termination wait until it is destroyed. A program that embeds lakesim then has
// its own handlers back exactly as they were, even if it runs commands on several threads.
class HeldSignals {
 public:
  HeldSignals() {
    struct sigaction holding{};
    holding.sa_handler = hold;
    holding.sa_flags = SA_RESTART;
    sigaction(SIGINT, &holding, &interrupt_);
    sigaction(SIGTERM, &holding, &terminate_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() {
    sigaction(SIGINT, &interrupt_, nullptr);
    sigaction(SIGTERM, &terminate_, nullptr);
    if (const int signal = held_signal.exchange(0); signal != 0) {
      kill(getpid(), signal);
    }
  }

 private:
  static void hold(int signal) { held_signal = signal; }

  std::scoped_lock<std::mutex> lock_{signal_handlers_mutex};
  struct sigaction interrupt_{};
  struct sigaction terminate_{};
};

// A draft must share a file system with its target for renames to work.
fs::path nearest_existing(const fs::path& target) {
  fs::path folder = fs::absolute(target);
  while (!fs::exists(folder)) {
    folder = folder.parent_path();
  }
  return folder;
}

std::string checksum_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  boost::crc_32_type sum;
  for (std::array<char, 1 << 16> block; file.read(block.data(), block.size()).gcount() > 0;) {
    sum.process_bytes(block.data(), file.gcount());
  }
  return fmt::format("{:08x}", sum.checksum());
}

void write_manifest(const fs::path& folder, const std::map<std::string, std::string>& files) {
  std::string text;
  for (const auto& [name, checksum] : files) {
    text += fmt::format("{}\t{}\n", name, checksum);
  }
  write_file(folder / kManifest, text);
}

}  // namespace

ResultFolder::ResultFolder(fs::path target, const std::vector<std::string>& expected)
    : target_(std::move(target)) {
  if (target_.empty() || !fs::is_directory(nearest_existing(target_))) {
    throw InputError(fmt::format("{} cannot be a folder for results", quote(target_.string())));
  }
  const Manifest ours = earlier_results();
  for (const std::string& name : expected) {
    require_free(name, ours);
  }
  draft();  // Fails now if the folder cannot be written.
  draft_.reset();
}

const fs::path& ResultFolder::draft() {
  if (!draft_) {
    draft_.emplace(nearest_existing(target_) / ".lakesim-draft-");
  }
  return draft_->path();
}

ResultFolder::Manifest ResultFolder::earlier_results() const {
  Manifest files;
  std::ifstream manifest(target_ / kManifest);
  for (std::string line; std::getline(manifest, line);) {
    const std::string name = line.substr(0, line.find('\t'));
    // Whatever the manifest says, nothing outside the folder is touched.
    const fs::path within =
        fs::weakly_canonical(target_ / name).lexically_relative(fs::canonical(target_));
    if (!name.empty() && within == name && *within.begin() != "..") {
      files[name] = line.substr(std::min(line.size(), name.size() + 1));
    }
  }
  return files;
}

void ResultFolder::require_free(const std::string& name, const Manifest& ours) const {
  const fs::path path = target_ / name;
  const bool blocked = fs::exists(path.parent_path()) && !fs::is_directory(path.parent_path());
  if (blocked || fs::is_directory(path) ||
      (fs::exists(fs::symlink_status(path)) && !ours.contains(name))) {
    throw InputError(SourceLocation{printable((blocked ? path.parent_path() : path).string())},
                     "is in the way, and lakesim did not write it; choose another folder with -o");
  }
}

std::vector<std::string> ResultFolder::move_edited_aside(const Manifest& ours) const {
  std::vector<std::string> sentences;
  for (const auto& [name, checksum] : ours) {
    const fs::path path = target_ / name;
    if (checksum.empty() || !fs::is_regular_file(path) || checksum_of(path) == checksum) {
      continue;
    }
    fs::path aside = path;
    for (int number = 1; fs::exists(fs::symlink_status(aside)); ++number) {
      aside.replace_filename(
          fmt::format("{}.edited-{}{}", path.stem().string(), number, path.extension().string()));
    }
    fs::rename(path, aside);
    sentences.push_back(fmt::format("{} had been edited, so it is kept as {}.", quote(name),
                                    quote(aside.string())));
  }
  return sentences;
}

std::vector<std::string> ResultFolder::publish() {
  Manifest ours = earlier_results();
  Manifest written;
  for (const auto& entry : fs::recursive_directory_iterator(draft())) {
    if (entry.is_regular_file()) {
      const std::string name = entry.path().lexically_relative(draft());
      require_free(name, ours);
      written[name] = checksum_of(entry.path());
    }
  }
  write_manifest(draft(), written);
  const HeldSignals held;
  std::vector<std::string> sentences = move_edited_aside(ours);
  for (const auto& [name, checksum] : written) {
    fs::create_directories((target_ / name).parent_path());
    ours[name].clear();
  }
  write_manifest(target_, ours);  // If the program is killed later, every file is still listed.
  for (const auto& [name, checksum] : ours) {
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
  return sentences;
}

bool is_result_folder(const fs::path& folder) {
  std::error_code error;
  return fs::exists(folder / kManifest, error);
}

}  // namespace lakesim
