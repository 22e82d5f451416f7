#include "io/sorter.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace lakesim {
namespace {

constexpr std::size_t kBatchRecords = std::size_t{64} << 10;
constexpr std::size_t kBatchWords = std::size_t{512} << 10;
constexpr std::size_t kMergeWords = std::size_t{256} << 10;  // Shared by the readers of all runs.
constexpr std::size_t kSortKeyWords = 4;

// A run's next record.
struct RunHead {
  SortKey key;
  Words record;
  Spool::Reader* reader;

  bool advance() {
    const Words next = reader->next();
    if (next.empty()) {
      return false;
    }
    key = {static_cast<std::int64_t>(wide_at(next, 0)), wide_at(next, 2)};
    record = next.subspan(kSortKeyWords);
    return true;
  }
};

// Restores a heap whose first item was replaced. The standard library lacks this step.
template <class Later>
void sink_first(std::vector<RunHead*>& heap, Later later) {
  for (std::size_t parent = 0, child = 1; child < heap.size(); child = 2 * parent + 1) {
    child += child + 1 < heap.size() && later(heap[child], heap[child + 1]) ? 1 : 0;
    if (!later(heap[parent], heap[child])) {
      return;
    }
    std::swap(heap[parent], heap[child]);
    parent = child;
  }
}

}  // namespace

void Sorter::add(SortKey key, Words record) {
  if (batch_.size() == kBatchRecords || words_.size() + record.size() > kBatchWords) {
    spill();
  }
  // Records that come in order make one run, and need no batch.
  if (batch_.empty() && !run_starts_.empty() && key >= last_spilled_) {
    append_to_run(key, record);
    return;
  }
  batch_.push_back({key, static_cast<Word>(words_.size()), static_cast<Word>(record.size())});
  for (const Word word : record) {  // For a few words, this is faster than `insert`.
    words_.push_back(word);
  }
}

void Sorter::append_to_run(SortKey key, Words record) {
  const std::array<Word, kSortKeyWords> head{low_word(key.first), high_word(key.first),
                                             low_word(key.second), high_word(key.second)};
  spool_.append(head, record);
  last_spilled_ = key;
}

void Sorter::spill() {
  if (batch_.empty()) {
    return;
  }
  const auto earlier = [](const Entry& a, const Entry& b) { return a.key < b.key; };

  // A batch is often in order already, or is the end of one ordered log and the start of another.
  const auto second_part = std::ranges::is_sorted_until(batch_, earlier);
  if (std::is_sorted(second_part, batch_.end(), earlier)) {
    std::ranges::inplace_merge(batch_, second_part, earlier);
  } else {
    boost::sort::pdqsort_branchless(batch_.begin(), batch_.end(), earlier);
  }
  if (run_starts_.empty() || batch_.front().key < last_spilled_) {
    run_starts_.push_back(spool_.end());
  }
  for (const auto& [key, begin, length] : batch_) {
    append_to_run(key, Words(words_).subspan(begin, length));
  }
  batch_.clear();
  words_.clear();
}

void Sorter::drain(const std::function<void(SortKey, Words)>& visit) {
  spill();
  batch_.shrink_to_fit();
  words_.shrink_to_fit();

  const std::size_t runs = run_starts_.size();
  run_starts_.push_back(spool_.end());
  std::vector<Spool::Reader> readers;
  readers.reserve(runs);
  std::vector<RunHead> heads(runs);
  std::vector<RunHead*> heap;
  for (std::size_t run = 0; run < runs; ++run) {
    heads[run].reader =
        &readers.emplace_back(spool_, run_starts_[run], run_starts_[run + 1],
                              std::clamp<std::size_t>(kMergeWords / runs, 256, 16 << 10));
    heads[run].advance();
    heap.push_back(&heads[run]);
  }

  // The run that leads stays out of the heap, as it usually leads for a long stretch.
  const auto later = [](const RunHead* a, const RunHead* b) { return b->key < a->key; };
  std::ranges::make_heap(heap, later);
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, later);
    RunHead* leader = heap.back();
    heap.pop_back();
    do {
      if (!heap.empty() && later(leader, heap.front())) {
        std::swap(leader, heap.front());
        sink_first(heap, later);
      }
      visit(leader->key, leader->record);
    } while (leader->advance());
  }
}

}  // namespace lakesim
