#include "experiment/mpi/leader.h"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <utility>

#include "base/parallel.h"
#include "experiment/running/fingerprint.h"
#include "experiment/running/wire.h"

namespace lakesim {

RankExecutor::RankExecutor(RankLink& link, Setting scenario, int threads,
                           std::function<std::string()> fingerprint)
    : link_(&link),
      scenario_(std::move(scenario)),
      threads_(threads),
      fingerprint_(std::move(fingerprint)) {}

void RankExecutor::send_plan() {
  Setting plan;
  plan.put("scenario", scenario_);
  plan.put("threads", Setting::of(std::to_string(threads_)));
  const std::string bytes = pack_setting(plan);
  for (int rank = 1; rank < link_->ranks(); ++rank) {
    link_->send({rank, RankMessage::Kind::plan, bytes});
  }
  unready_ = link_->ranks() - 1;
  has_sent_plan_ = true;
}

void RankExecutor::admit(const RankMessage& ready) {
  if (const std::string own = fingerprint_(); ready.bytes != own) {
    throw InputError(fmt::format("rank {}: {} is not the same as on rank 0", ready.rank,
                                 what_differs(own, ready.bytes)));
  }
  free_.insert(free_.end(), threads_, ready.rank);
  --unready_;
}

void RankExecutor::execute(std::span<const Job> jobs, const Compute& compute,
                           const Deliver& deliver) {
  if (!has_sent_plan_) {
    send_plan();
  }
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  const auto finish = [&](const Job& job, RunResult result) {
    const std::scoped_lock lock(mutex);
    deliver(job, std::move(result));
  };
  const auto work = [&](std::size_t /*thread*/) {
    for (std::size_t index = next++; index < jobs.size(); index = next++) {
      finish(jobs[index], compute(jobs[index]));
    }
  };
  std::future<void> own_share =
      std::async(std::launch::async, [&] { parallel_for(threads_, threads_, work); });
  try {
    RankPause pause;
    for (std::size_t away = 0; own_share.valid() || away > 0 || unready_ > 0;) {
      for (std::size_t index = 0; !free_.empty() && (index = next++) < jobs.size(); ++away) {
        link_->send({free_.back(), RankMessage::Kind::job, pack_job(jobs[index])});
        free_.pop_back();
      }
      if (const std::optional<RankMessage> message = link_->receive()) {
        pause.reset();
        if (message->kind == RankMessage::Kind::ready) {
          admit(*message);
        } else if (message->kind == RankMessage::Kind::result) {
          FinishedRun run = unpack_run(message->bytes);
          finish(run.job, std::move(run.result));
          free_.push_back(message->rank);
          --away;
        } else {
          throw InputError(fmt::format("rank {}: {}", message->rank, message->bytes));
        }
      } else if (own_share.valid() &&
                 own_share.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        own_share.get();
      } else {
        pause.sleep();
      }
    }
  } catch (...) {
    next = jobs.size();
    throw;
  }
}

WorkerDismissal::~WorkerDismissal() {
  const int ranks = link_ != nullptr ? link_->ranks() : 1;
  for (int rank = 1; rank < ranks; ++rank) {
    link_->send({rank, RankMessage::Kind::stop});
  }
  RankPause pause;
  for (int working = ranks - 1; working > 0;) {
    if (const std::optional<RankMessage> message = link_->receive()) {
      working -= message->kind == RankMessage::Kind::stopped ? 1 : 0;
    } else {
      pause.sleep();
    }
  }
}

}  // namespace lakesim
