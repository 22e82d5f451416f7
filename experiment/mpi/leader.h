// Rank 0 runs the command, and alone reads the command line, prints and writes. It hands each job
// to whichever rank is free, itself included.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/config/setting.h"
#include "experiment/mpi/link.h"
#include "experiment/running/executor.h"

namespace lakesim {

// Distributes the runs of one experiment. Throws InputError if a worker fails, or if a worker's
// fingerprint differs from the leader's.
class RankExecutor final : public Executor {
 public:
  // Each rank computes `threads` runs at once. `fingerprint` is called after the inputs have been
  // read. `link` must outlive this object.
  RankExecutor(RankLink& link, Setting scenario, int threads,
               std::function<std::string()> fingerprint);

  void execute(std::span<const Job> jobs, const Compute& compute, const Deliver& deliver) override;

 private:
  void send_plan();
  void admit(const RankMessage& ready);

  RankLink* link_;
  Setting scenario_;
  int threads_;
  std::function<std::string()> fingerprint_;
  bool has_sent_plan_ = false;
  int unready_ = 0;
  std::vector<int> free_;  // Lists each rank once for each of its idle threads.
};

// Its destructor tells the workers to stop, whatever they are doing, and waits until they have.
class WorkerDismissal {
 public:
  // `link` may be null.
  explicit WorkerDismissal(RankLink* link) : link_(link) {}
  WorkerDismissal(const WorkerDismissal&) = delete;
  WorkerDismissal& operator=(const WorkerDismissal&) = delete;
  ~WorkerDismissal();

 private:
  RankLink* link_;
};

}  // namespace lakesim
