#include "experiment/mpi/worker.h"

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <new>
#include <thread>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "base/text.h"
#include "experiment/running/fingerprint.h"
#include "experiment/running/model.h"
#include "experiment/running/wire.h"
#include "experiment/scenario/sweep.h"
#include "io/file_list.h"

namespace lakesim {
namespace {

// Passes jobs and replies between the thread that talks to rank 0 and the threads that compute.
class WorkerMailbox {
 public:
  struct Closed : std::exception {};

  void add_job(const Job& job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(job);
    changed_.notify_one();
  }

  // Blocks until there is a job. Throws Closed.
  Job take_job() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || !jobs_.empty(); });
    if (closed_) {
      throw Closed();
    }
    const Job job = jobs_.front();
    jobs_.pop_front();
    return job;
  }

  void reply(RankMessage::Kind kind, std::string bytes) {
    const std::scoped_lock lock(mutex_);
    replies_.push_back({0, kind, std::move(bytes)});
  }

  std::vector<RankMessage> take_replies() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(replies_, {});
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

  // Long tasks call this regularly, so that they can be cancelled. Throws Closed.
  void require_open() {
    const std::scoped_lock lock(mutex_);
    if (closed_) {
      throw Closed();
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::vector<RankMessage> replies_;
  bool closed_ = false;
};

// Workers cannot read a pipe: rank 0 has already drained it, and opening it again could block.
void require_shared_files(const Scenario& scenario) {
  const auto require = [](const std::string& file) {
    if (file == "-" || !std::filesystem::is_regular_file(file)) {
      throw InputError(SourceLocation{printable(file)},
                       "under MPI, this must be a file that every machine has at this path");
    }
  };
  for (const LogFile& log : scenario.replay) {
    if (!is_folder_or_glob(log.file)) {
      require(log.file);
    }
  }
  if (scenario.catalog) {
    require(*scenario.catalog);
  }
}

void report_failures(WorkerMailbox& mailbox, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    mailbox.reply(RankMessage::Kind::failure, "out of memory; try fewer ranks on each machine");
  } catch (const std::exception& error) {  // After the mailbox is closed, this reply is ignored.
    mailbox.reply(RankMessage::Kind::failure, printable(error.what()));
  }
}

void follow_plan(const Setting& plan, const Registries& registries, WorkerMailbox& mailbox) {
  const Setting& scenario = *plan.find("scenario");
  const int threads = std::stoi(plan.find("threads")->text);
  Inputs inputs(registries, {[&](std::string_view, double) { mailbox.require_open(); }});
  const Sweep sweep(scenario);
  std::vector<Model> models;
  models.reserve(sweep.points.size());
  for (const Sweep::Point& point : sweep.points) {
    require_shared_files(point.scenario);
    models.emplace_back(point.scenario, inputs);
  }
  mailbox.reply(RankMessage::Kind::ready, fingerprint_of(scenario, inputs));
  const auto compute_jobs = [&] {
    while (true) {
      const Job job = mailbox.take_job();
      RunSettings run = models[job.point].run(job.policy, job.replication);
      run.on_progress = [&](double /*share*/) { mailbox.require_open(); };
      mailbox.reply(RankMessage::Kind::result, pack_run(job, simulate(run)));
    }
  };
  parallel_for(threads, threads, [&](std::size_t) { report_failures(mailbox, compute_jobs); });
}

}  // namespace

void work_for_leader(RankLink& link, const Registries& registries) {
  WorkerMailbox mailbox;
  std::jthread computer;
  for (RankPause pause;;) {
    for (const RankMessage& reply : mailbox.take_replies()) {
      link.send(reply);
      pause.reset();
    }
    const std::optional<RankMessage> message = link.receive();
    if (!message) {
      pause.sleep();
    } else if (message->kind == RankMessage::Kind::plan) {
      computer = std::jthread([&, bytes = message->bytes] {
        report_failures(mailbox, [&] { follow_plan(unpack_setting(bytes), registries, mailbox); });
      });
    } else if (message->kind == RankMessage::Kind::job) {
      mailbox.add_job(unpack_job(message->bytes));
    } else {
      mailbox.close();
      link.send({0, RankMessage::Kind::stopped});
      return;
    }
  }
}

}  // namespace lakesim
