// A process of a test's own, such as the built lakesim or mpirun, with its output caught.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/testing.h"

namespace lakesim {

class Launched {
 public:
  explicit Launched(std::vector<std::string> words) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) {
      arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, caught_.write("out", "").c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, 2, caught_.write("err", "").c_str(), O_WRONLY, 0);
    // A shell makes what it starts in the background ignore Ctrl-C.
    const auto on_interrupt = std::signal(SIGINT, SIG_DFL);
    const int error = posix_spawnp(&id_, arguments[0], &files, nullptr, arguments.data(), environ);
    std::signal(SIGINT, on_interrupt);
    posix_spawn_file_actions_destroy(&files);
    REQUIRE(error == 0);
  }
  Launched(const Launched&) = delete;
  Launched& operator=(const Launched&) = delete;
  ~Launched() {
    if (!has_ended()) {
      kill(id_, SIGTERM);
      waitpid(id_, nullptr, 0);
    }
  }

  // Returns when `condition` holds or the process has ended. Fails the test on a hang.
  template <class Condition>
  void wait_until(Condition condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
    while (!has_ended() && !condition()) {
      if (std::chrono::steady_clock::now() > deadline) {
        FAIL("the process hangs: " << errors());
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  void send(int signal) {
    REQUIRE_FALSE(has_ended());
    kill(id_, signal);
  }

  // Waits for the exit status, or for the signal that ended it, negated.
  int status() {
    wait_until([] { return false; });
    return WIFEXITED(*status_) ? WEXITSTATUS(*status_) : -WTERMSIG(*status_);
  }

  std::string output() const { return caught_.read("out"); }
  std::string errors() const { return caught_.read("err"); }

 private:
  bool has_ended() {
    if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_) {
      status_ = status;
    }
    return status_.has_value();
  }

  Scratch caught_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace lakesim
