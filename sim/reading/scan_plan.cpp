#include "sim/reading/scan_plan.h"

#include <algorithm>
#include <cmath>

#include "sim/reading/row_geometry.h"

namespace lakesim {

Splits::Splits(FileFormat format, Bytes listed, Bytes split_size, bool even_ending)
    : listed_(listed),
      each_(is_splittable(format) ? split_size : std::max(listed, Bytes{1})),
      even_ending_(even_ending) {}

Bytes Splits::start_of(std::int64_t index) const {
  if (even_ending_ && index > 0 && index == count() - 1) {
    return {((index - 1) * each_.count + listed_.count) / 2};
  }
  return {index * each_.count};
}

Split Splits::joined(std::int64_t first, std::int64_t end) const {
  return {start_of(first), std::min(listed_, start_of(end))};
}

ScanPlan::ScanPlan(const ReaderSettings& reader, FileFormat format, const ScanSize& size,
                   Throughput throughput)
    : fixed_split_size_(reader.fixed_split_size),
      slots_(reader.task_slots.value_or(reader.parallelism)),
      throughput_(throughput) {
  const auto open_cost = static_cast<double>(reader.open_cost.count);
  const double line = size.bytes + static_cast<double>(size.files) * open_cost;
  const double share = std::floor(line / static_cast<double>(reader.parallelism));
  double split =
      std::min(static_cast<double>(reader.max_split_size.count), std::max(open_cost, share));
  if (fixed_split_size_ > Bytes{}) {
    // Each split has a task of its own, so small files are read side by side.
    split = std::min(static_cast<double>(fixed_split_size_.count),
                     static_cast<double>(size.largest_file.count) + open_cost);
  }
  split = std::max(1.0, split);
  split_size_ = {static_cast<std::int64_t>(split)};

  // The last file's open cost follows its last byte, so nothing is read there.
  const double used = std::max(0.0, line - open_cost);
  const double waves = std::ceil(used / (split * static_cast<double>(slots_)));
  const double overrun = is_splittable(format)
                             ? 0
                             : std::max(0.0, static_cast<double>(size.largest_file.count) - split);
  length_ = from_seconds(std::min(used, waves * split + overrun) / throughput.bytes_per_second);
}

Splits ScanPlan::splits_of(FileFormat format, Bytes listed) const {
  const bool is_fixed = fixed_split_size_ > Bytes{};
  return {format, listed, is_fixed ? fixed_split_size_ : split_size_, is_fixed};
}

std::pair<Duration, Duration> ScanPlan::waves_between(double begin, double end) const {
  const double wave = static_cast<double>(split_size_.count) * static_cast<double>(slots_);
  return {time_to(std::floor(begin / wave) * wave), time_to((std::floor(end / wave) + 1) * wave)};
}

Duration ScanPlan::time_to(double position) const { return time_to_open(position, Bytes{}); }

Duration ScanPlan::time_to_open(double position, Bytes length) const {
  const auto split = static_cast<double>(split_size_.count);
  const double task = std::floor(position / split);
  const double wave = std::floor(task / static_cast<double>(slots_));
  const double into_task =
      std::max(0.0, std::min(position - task * split, split - static_cast<double>(length.count)));
  return std::min(length_, from_seconds((wave * split + into_task) / throughput_.bytes_per_second));
}

}  // namespace lakesim
