// Messages between the processes, or ranks, that mpirun or srun started. MPI itself is linked to a
// module that is loaded only under such a launcher. So MPI does not slow lakesim's start, and
// lakesim runs where MPI is not installed.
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
    stopped,  // The worker's last message.
  };

  int rank = 0;  // The destination of a message to send, or the source of one received.
  Kind kind = Kind::stop;
  std::string bytes;
};

// Only the thread that opened a link may use it. Messages between two ranks keep their order.
class RankLink {
 public:
  virtual ~RankLink() = default;

  virtual int rank() const = 0;
  virtual int ranks() const = 0;

  // Sending a long message may block until the other rank receives it.
  virtual void send(const RankMessage& message) = 0;

  // Does not block.
  virtual std::optional<RankMessage> receive() = 0;
};

// Null unless a launcher started this process as one of several. Throws InputError on rank 0 if
// MPI cannot be used; the other ranks then get a link on which they are told to stop.
std::unique_ptr<RankLink> open_rank_link();

// Exponential backoff between polls for messages. MPI's own blocking calls would keep a processor
// busy.
class RankPause {
 public:
  void reset() { microseconds_ = kShortest; }
  void sleep();

 private:
  static constexpr int kShortest = 20;
  int microseconds_ = kShortest;
};

}  // namespace lakesim
