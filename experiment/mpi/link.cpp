#include "experiment/mpi/link.h"

#include <absl/strings/numbers.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <initializer_list>
#include <thread>

#include "base/error.h"
#include "base/text.h"

namespace lakesim {
namespace {

// The value of the first of these environment variables that holds a number.
std::optional<int> launcher_number(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* text = std::getenv(name);
    if (int number = 0; text != nullptr && absl::SimpleAtoi(text, &number)) {
      return number;
    }
  }
  return std::nullopt;
}

// A link that only says "stop". A worker then exits silently, while rank 0 reports the error.
class StoppedLink final : public RankLink {
 public:
  explicit StoppedLink(int rank) : rank_(rank) {}
  int rank() const override { return rank_; }
  int ranks() const override { return rank_ + 1; }
  void send(const RankMessage& /*message*/) override {}
  std::optional<RankMessage> receive() override { return RankMessage{}; }

 private:
  int rank_;
};

// The module lies beside the program, or where `cmake --install` puts it. It is never unloaded.
std::unique_ptr<RankLink> link_from_module() {
  const auto beside = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const auto& folder : {beside, beside / LAKESIM_MODULE_FOLDER}) {
    if (const auto path = folder / "lakesim-mpi.so"; exists(path)) {
      void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
      void* open = module != nullptr ? dlsym(module, "lakesim_open_mpi") : nullptr;
      if (open == nullptr) {
        throw InputError("MPI cannot be loaded: " + printable(dlerror()));
      }
      return std::unique_ptr<RankLink>(reinterpret_cast<RankLink* (*)()>(open)());
    }
  }
  throw InputError(
      "this lakesim has no MPI support; install lakesim-mpi, or install MPI (libopenmpi-dev) and "
      "build again");
}

}  // namespace

std::unique_ptr<RankLink> open_rank_link() {
  const auto rank = launcher_number({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"});
  const int ranks =
      launcher_number({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}).value_or(1);
  if (ranks < 2 || launcher_number({"LAKESIM_MPI"}) == 0) {
    return nullptr;
  }
  if (!rank) {
    if (launcher_number({"SLURM_PROCID"}) == 1) {
      fmt::print(stderr, "warning: each task does all the work; share it with srun --mpi=pmix\n");
    }
    return nullptr;
  }
  try {
    std::unique_ptr<RankLink> link = link_from_module();
    if (link->ranks() != ranks) {
      throw InputError("the launcher does not belong to the MPI that lakesim was built with");
    }
    return link;
  } catch (const InputError&) {
    if (*rank == 0) {
      throw;
    }
    return std::make_unique<StoppedLink>(*rank);
  }
}

void RankPause::sleep() {
  constexpr int kLongestPause = 2000;
  std::this_thread::sleep_for(std::chrono::microseconds(microseconds_));
  microseconds_ = std::min(kLongestPause, microseconds_ * 5 / 4);
}

}  // namespace lakesim
