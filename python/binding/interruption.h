// How Python stops a command that is running on another thread.
#pragma once

#include <atomic>
#include <exception>

namespace lakesim {

class Interruption {
 public:
  void request() { requested_ = true; }

  // Throws once a stop has been requested. The command calls it from any of its threads.
  void check() const {
    if (requested_) {
      throw Interrupted();
    }
  }

 private:
  struct Interrupted : std::exception {
    const char* what() const noexcept override { return "the command was interrupted"; }
  };

  std::atomic<bool> requested_ = false;
};

}  // namespace lakesim
