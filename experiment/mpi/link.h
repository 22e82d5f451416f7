// Messages between the processes, or ranks, that mpirun or srun started. MPI itself is in a module
// that is loaded only then, so lakesim starts as fast without it and runs where it is not
// installed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace lakesim {

struct RankMessage {
  enum class Kind : std::uint8_t {
    // From the leader, which is rank 0:
    plan,  // The scenario, and how many runs to compute at once. Sent once, if at all.
    job,
    stop,
    // From a worker:
    ready,  // It has read the inputs, and this is its fingerprint.
    result,
    failure,  // With the message for the user.
    stopped,  // Its last word.
  };

  int rank = 0;  // Where it goes, or where it came from.
  Kind kind = Kind::stop;
  std::string bytes;
};

// For the thread that opened it. Messages between two ranks keep their order.
class RankLink {
 public:
  virtual ~RankLink() = default;

  virtual int rank() const = 0;
  virtual int ranks() const = 0;

  // A long message may wait for its receiver.
  virtual void send(const RankMessage& message) = 0;

  // Never waits.
  virtual std::optional<RankMessage> receive() = 0;
};

// Null unless a launcher started this process as one of several. Throws InputError on rank 0 if
// MPI cannot be used; the other ranks then get a link on which they are told to stop.
std::unique_ptr<RankLink> open_rank_link();

// Sleeps between looks for messages, the longer the quieter it has been. MPI's own waiting would
// keep a processor busy.
class RankPause {
 public:
  void reset() { microseconds_ = kShortest; }
  void sleep();

 private:
  static constexpr int kShortest = 20;
  int microseconds_ = kShortest;
};

}  // namespace lakesim
