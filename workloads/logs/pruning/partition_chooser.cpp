#include "workloads/logs/pruning/partition_chooser.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace lakesim {

void PartitionChooser::choose(Timestamp time, std::vector<ReadClaim>& reads) {
  ++queries_;
  if (std::ranges::all_of(reads, [](const ReadClaim& read) { return read.filter == 0; })) {
    return;
  }
  chosen_.clear();
  bool is_pruned = false;
  bool is_worked_out = true;
  for (auto first = reads.begin(), next = first; first != reads.end(); first = next) {
    ReadClaim read = *first;
    ++next;
    if (read.filter == 0) {
      chosen_.push_back(read);
      continue;
    }
    const ResolvedFilter& filter = (*filters_)[read.filter];
    const bool names_partition = !targets_->targets[read.target].partition.empty();
    read.filter = filter.number;
    if (read.evidence == ReadEvidence::asked && !names_partition) {
      is_pruned = is_pruned || !filter.passes_all;
      if (!filter.is_exact && table_of(read.target).is_partitioned) {
        is_worked_out = false;
        not_worked_out_ = &table_of(read.target);
      }
      choose_asked(read, filter, LocalDay(std::chrono::floor<std::chrono::days>(time)));
    } else if (read.evidence == ReadEvidence::asked || read.evidence == ReadEvidence::inspected) {
      chosen_.push_back(read);
    } else {
      next = std::find_if(next, reads.end(),
                          [&](const ReadClaim& other) { return other.filter != first->filter; });
      correct_reported({first, next}, filter);
    }
  }
  queries_pruned_ += is_pruned && is_worked_out ? 1 : 0;
  queries_not_worked_out_ += is_worked_out ? 0 : 1;
  reads.swap(chosen_);
}

void PartitionChooser::choose_asked(const ReadClaim& read, const ResolvedFilter& filter,
                                    LocalDay today) {
  if (filter.passes_all) {
    chosen_.push_back({read.target, ReadEvidence::found, read.filter});
    return;
  }
  const std::size_t before = chosen_.size();
  for (const auto [begin, end] : filter.targets) {
    for (TargetId partition = begin; partition < end; ++partition) {
      // Without a log of writes, only its name shows that a day's partition was not there yet.
      const bool is_to_come = filter.reaches_future && filters_->day_of(partition) > today &&
                              existence_[partition] == Existence::unknown && !use_[partition].read;
      if (exists(partition) && !is_to_come) {
        chosen_.push_back(
            {partition, ReadEvidence::asked, chosen_.size() == before ? read.filter : 0});
      }
    }
  }
  if (chosen_.size() > before) {
    return;
  }
  // A query that asks too early or too late for a partition still names it, as in an event log.
  const bool names_one =
      filter.targets.size() == 1 && filter.targets[0].end == filter.targets[0].begin + 1;
  chosen_.push_back(names_one && !filter.reaches_future
                        ? ReadClaim{filter.targets[0].begin, ReadEvidence::asked, read.filter}
                        : ReadClaim{read.target, ReadEvidence::matched_nothing, read.filter});
}

// An engine reports the partitions that its own cache gave it, which may have been out of date. So
// those that the logs have dropped are taken out, and those that they have added are put in.
void PartitionChooser::correct_reported(std::span<const ReadClaim> reported,
                                        const ResolvedFilter& filter) {
  const bool corrects = filter.is_exact && !filter.passes_all;
  const std::size_t before = chosen_.size();
  for (const ReadClaim& read : reported) {
    if (!corrects ||
        (read.evidence == ReadEvidence::found && existence_[read.target] != Existence::dropped)) {
      chosen_.push_back({read.target, read.evidence, filter.number});
    }
  }
  for (const auto [begin, end] :
       corrects ? std::span(filter.targets) : std::span<const Stretch>()) {
    for (TargetId partition = begin; partition < end; ++partition) {
      if (filters_->is_added_by_log(partition) && existence_[partition] == Existence::present) {
        chosen_.push_back({partition, ReadEvidence::asked, filter.number});
      }
    }
  }
  if (chosen_.size() == before) {
    chosen_.push_back({reported[0].target, reported[0].evidence, filter.number});
  }
}

void PartitionChooser::choose(WriteRecord write,
                              const std::function<void(const WriteRecord&)>& visit) {
  const ResolvedFilter& filter = (*filters_)[write.filter];
  const bool is_partitioned = table_of(write.target).is_partitioned;
  if (write.action == Action::drop_partition && !is_partitioned) {
    write.action = Action::replace_files;  // It deletes all the table's rows.
  }
  if (write.action == Action::drop_partition && !filter.is_exact) {
    ++drops_not_worked_out_;
    return;
  }
  const bool names_none = filter.passes_all && (filter.has_conditions || filter.targets.empty() ||
                                                filter.targets[0].begin == filter.targets[0].end);
  if (names_none) {
    visit(write);
    return;
  }
  write.if_present = true;
  for (const auto [begin, end] : filter.targets) {
    for (write.target = begin; write.target < end; ++write.target) {
      visit(write);
    }
  }
}

void PartitionChooser::report(TraceFacts& facts) const {
  const auto share_of = [&](std::int64_t some) {
    return fmt::format("{} of {} ({:.3g}%)", with_commas(some),
                       counted(queries_, "query", "queries"),
                       100 * static_cast<double>(some) / static_cast<double>(queries_));
  };
  if (queries_pruned_ > 0) {
    facts.notes.push_back(fmt::format("The partitions of {} were worked out from their SQL.",
                                      share_of(queries_pruned_)));
  }
  if (queries_not_worked_out_ > 0) {
    facts.caveats.push_back(fmt::format(
        "The partitions of {} could not be worked out from their SQL, such as some on {}. They "
        "read "
        "every partition that they might have, so load and memory may be overstated. Either a "
        "condition was not understood, or the table needs partition_columns in the catalog.",
        share_of(queries_not_worked_out_), quote(not_worked_out_->name)));
  }
  if (drops_not_worked_out_ > 0) {
    facts.caveats.push_back(fmt::format(
        "{} dropped partitions by a condition that was not understood. Those writes are left out.",
        counted(drops_not_worked_out_, "statement")));
  }
}

}  // namespace lakesim
