// The metastore or the object store as a queue: workers, latency, a rate limit and bad times.
#pragma once

#include <cstdint>
#include <deque>

#include "base/gauge.h"
#include "base/random.h"
#include "sim/kernel.h"
#include "sim/services/service_settings.h"

namespace lakesim {

class Service {
 public:
  // A ticket is whatever the caller knows its call by.
  class Caller {
   public:
    // A worker has taken the call: the moment at which its answer is true.
    virtual void on_start(std::uint64_t ticket) = 0;
    virtual void on_end(std::uint64_t ticket) = 0;

   protected:
    ~Caller() = default;
  };

  // `settings` must outlive the service.
  Service(const ServiceSettings& settings, Kernel& kernel, RandomKey key);

  const ServiceSettings& settings() const { return *settings_; }

  // False if the call is refused. It may start before this returns, but never ends.
  bool submit(Caller& caller, std::uint64_t ticket, CallSize size);

  // The wait before another try, after `attempts` have failed.
  Duration backoff(std::int64_t attempts);

  std::size_t queue_length() const { return queue_.size(); }

  // Since when calls have been waiting without a break. Requires that some are.
  Time backed_up_since() const { return backed_up_since_; }

  // Seconds of all the workers together, since the last call.
  double take_busy_seconds() {
    return busy_.take_area(kernel_->now()) / static_cast<double>(settings_->workers.count);
  }

 private:
  struct Call {
    Caller* caller;
    std::uint64_t ticket;
    Duration work;
  };

  bool admits(std::int64_t requests);
  void start(const Call& call);
  void end(std::uint64_t worker);

  const ServiceSettings* settings_;
  Kernel* kernel_;
  Random random_;
  std::deque<Call> queue_;
  Time backed_up_since_{};
  std::vector<Call> running_;
  std::vector<std::uint64_t> free_workers_;
  Gauge busy_;
  double tokens_;  // Of the rate limit. Paged calls may take it below zero.
  Time refilled_at_{};
};

}  // namespace lakesim
