#include "sim/services/service.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lakesim {

Service::Service(const ServiceSettings& settings, Kernel& kernel, RandomKey key)
    : settings_(&settings),
      kernel_(&kernel),
      random_(key),
      tokens_(std::numeric_limits<double>::infinity()) {}

bool Service::admits(std::int64_t requests) {
  const Time now = kernel_->now();
  if (std::ranges::any_of(settings_->outages,
                          [&](const Episode& each) { return each.covers(now); })) {
    return false;
  }
  if (const auto& limit = settings_->rate_limit) {
    tokens_ = std::min(std::max(1.0, limit->per_second),
                       tokens_ + to_seconds(now - refilled_at_) * limit->per_second);
    refilled_at_ = now;
    if (tokens_ < 1 - 1e-9) {  // Rounding must not refuse calls that keep exactly to the limit.
      return false;
    }
    tokens_ -= static_cast<double>(requests);
  }
  return true;
}

bool Service::submit(Caller& caller, std::uint64_t ticket, CallSize size) {
  if (!admits(size.requests)) {
    return false;
  }
  Call call{&caller, ticket, size.extra};
  for (std::int64_t page = 0; page < size.requests; ++page) {
    call.work = std::min(kLongest, call.work + settings_->latency.draw(random_));
  }
  if (busy_.level() < settings_->workers.count) {
    start(call);
    return true;
  }
  if (queue_.empty()) {
    backed_up_since_ = kernel_->now();
  }
  queue_.push_back(call);
  return true;
}

void Service::start(const Call& call) {
  const Time now = kernel_->now();
  Duration work = call.work;
  for (const SlowPeriod& slow : settings_->slow_periods) {
    work = slow.when.covers(now) ? from_seconds(to_seconds(work) * slow.factor) : work;
  }
  if (free_workers_.empty()) {
    free_workers_.push_back(running_.size());
    running_.emplace_back();
  }
  running_[free_workers_.back()] = call;
  kernel_->schedule<&Service::end>(now + work, Phase::completion, this, free_workers_.back());
  free_workers_.pop_back();
  busy_.add(1, now);
  call.caller->on_start(call.ticket);
}

void Service::end(std::uint64_t worker) {
  const Call ended = running_[worker];
  free_workers_.push_back(worker);
  busy_.add(-1, kernel_->now());
  if (!queue_.empty()) {  // Before the caller can ask for more, so that the queue keeps its order.
    const Call next = queue_.front();
    queue_.pop_front();
    start(next);
  }
  ended.caller->on_end(ended.ticket);
}

Duration Service::backoff(std::int64_t attempts) {
  const double doubled = std::ldexp(to_seconds(settings_->backoff), static_cast<int>(attempts - 1));
  return from_seconds(std::min(doubled, to_seconds(settings_->max_backoff)) *
                      (1 - random_.uniform() / 2));
}

}  // namespace lakesim
