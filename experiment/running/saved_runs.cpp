#include "experiment/running/saved_runs.h"

#include <fmt/format.h>

#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "base/text.h"
#include "experiment/running/fingerprint.h"
#include "experiment/running/wire.h"

namespace lakesim {
namespace {

constexpr std::string_view kSavedRunsPrefix = ".lakesim-resume-";

// Runs that finish faster than this rate can save them are not saved: they are cheap to repeat.
constexpr double kSavedBytesPerSecond = 4e6;
constexpr double kSavedBytesAtOnce = 4e6;

struct RecordHead {
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
};

// The next record, or nothing if it is incomplete, fails its checksum or is longer than `limit`.
std::optional<std::string> read_record(std::istream& file, std::uintmax_t limit) {
  RecordHead head;
  if (!file.read(reinterpret_cast<char*>(&head), sizeof head) || head.size > limit) {
    return std::nullopt;
  }
  std::string record(head.size, '\0');
  file.read(record.data(), static_cast<std::streamsize>(record.size()));
  return file && std::hash<std::string>()(record) == head.checksum
             ? std::optional(std::move(record))
             : std::nullopt;
}

std::vector<std::filesystem::path> files_of_saved_runs(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder)) {
    if (entry.path().filename().string().starts_with(kSavedRunsPrefix)) {
      files.push_back(entry.path());
    }
  }
  return files;
}

}  // namespace

SavingExecutor::SavingExecutor(Executor& inner, Settings settings)
    : inner_(&inner), settings_(std::move(settings)) {}

void SavingExecutor::open() {
  const std::string fingerprint = settings_.fingerprint();
  const std::string folder = printable(settings_.folder.string());
  path_ = settings_.folder / (std::string(kSavedRunsPrefix) + fingerprint);
  if (std::filesystem::exists(path_)) {
    index_records();
  } else if (const auto others = files_of_saved_runs(settings_.folder);
             settings_.resume && !others.empty()) {
    const std::string other = others.front().filename().string().substr(kSavedRunsPrefix.size());
    throw InputError(SourceLocation{folder},
                     fmt::format("cannot resume, because {} has changed since its runs were "
                                 "saved; undo that, or leave out --resume to start again",
                                 what_differs(fingerprint, other)));
  }
  const std::string runs = counted(std::ssize(saved_), "finished run");
  if (settings_.resume) {
    settings_.tell(saved_.empty()
                       ? fmt::format("No runs are saved in {}; starting from the first.", folder)
                       : fmt::format("Resuming with {}.", runs));
  } else if (!saved_.empty()) {
    settings_.tell(fmt::format("Starting again; --resume would use the {} in {}.", runs, folder));
  }
}

void SavingExecutor::index_records() {
  const std::uintmax_t size = std::filesystem::file_size(path_);
  std::ifstream file(path_, std::ios::binary);
  std::streamoff end = 0;
  for (; const auto record = read_record(file, size); end = file.tellg()) {
    saved_.emplace(unpack_job(*record), end);
  }
  std::filesystem::resize_file(path_, end);
}

void SavingExecutor::save(const Job& job, const RunResult& result) {
  const double elapsed = to_seconds(std::chrono::steady_clock::now() - began_);
  if (!saving_ || saved_.contains(job) ||
      static_cast<double>(bytes_written_) > kSavedBytesAtOnce + kSavedBytesPerSecond * elapsed) {
    return;
  }
  std::error_code ignored;  // The write below reports any failure.
  if (!file_.is_open()) {
    std::filesystem::create_directories(settings_.folder, ignored);
    file_.open(path_, std::ios::binary | std::ios::app);
  }
  const std::string record = pack_run(job, result);
  const RecordHead head{record.size(), std::hash<std::string>()(record)};
  file_.write(reinterpret_cast<const char*>(&head), sizeof head) << record << std::flush;
  bytes_written_ += record.size();
  if (!file_) {
    saving_ = false;
    untold_ =
        fmt::format("No more runs can be saved for --resume in {}: {}.",
                    printable(settings_.folder.string()), std::generic_category().message(errno));
  }
}

void SavingExecutor::execute(std::span<const Job> jobs, const Compute& compute,
                             const Deliver& deliver) {
  if (path_.empty()) {
    open();
  }
  std::ifstream file(path_, std::ios::binary);
  std::vector<Job> missing;
  for (const Job& job : jobs) {
    std::optional<std::string> record;
    if (settings_.resume && saved_.contains(job) && file.seekg(saved_.at(job))) {
      record = read_record(file, std::filesystem::file_size(path_));
    }
    if (record) {
      deliver(job, unpack_run(*record).result);
    } else {
      missing.push_back(job);
    }
  }
  inner_->execute(missing, compute, [&](const Job& job, RunResult result) {
    save(job, result);
    if (!untold_.empty() && std::chrono::steady_clock::now() - began_ >= settings_.worth_resuming) {
      settings_.tell(std::exchange(untold_, {}));
    }
    deliver(job, std::move(result));
  });
}

void SavingExecutor::discard() {
  file_.close();
  for (const std::filesystem::path& file : files_of_saved_runs(settings_.folder)) {
    std::error_code gone_already;
    std::filesystem::remove(file, gone_already);
  }
}

}  // namespace lakesim
