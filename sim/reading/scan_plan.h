// When each byte of a scan is read.
#pragma once

#include <cstdint>
#include <utility>

#include "base/units.h"
#include "sim/reading/reader_settings.h"
#include "workloads/table_group.h"

namespace lakesim {

// What was listed for one table.
struct ScanSize {
  std::int64_t files = 0;
  double bytes = 0;
  Bytes largest_file;
};

// The bytes of a file, as listed, that fall to one task or to several in a row: [begin, end).
struct Split {
  Bytes begin;
  Bytes end;
};

// The splits into which a listed length is cut. A length of zero has none.
class Splits {
 public:
  // With `even_ending`, the last two splits share their bytes evenly.
  Splits(FileFormat format, Bytes listed, Bytes split_size, bool even_ending = false);

  std::int64_t count() const { return (listed_.count + each_.count - 1) / each_.count; }

  // The splits from `first` up to `end`, joined into one.
  Split joined(std::int64_t first, std::int64_t end) const;
  Split operator[](std::int64_t index) const { return joined(index, index + 1); }

 private:
  Bytes start_of(std::int64_t index) const;

  Bytes listed_;
  Bytes each_;
  bool even_ending_;
};

// Picture the files of a scan laid end to end, each followed by the open cost; a "position" is an
// offset along that line. The line is cut into tasks of one split each. Tasks run in waves of as
// many as there are task slots, and all read at the same throughput.
class ScanPlan {
 public:
  ScanPlan() = default;
  ScanPlan(const ReaderSettings& reader, FileFormat format, const ScanSize& size,
           Throughput throughput);

  Bytes split_size() const { return split_size_; }
  Splits splits_of(FileFormat format, Bytes listed) const;

  // From the start of the scan until the byte at `position` on that line is reached.
  Duration time_to(double position) const;

  // From the start of the scan until a task opens the `length` bytes at `position`. This is
  // `time_to`, brought forward if the bytes could not otherwise be read by the end of their wave.
  Duration time_to_open(double position, Bytes length) const;

  // Every task that opens bytes between two positions does so between these times, inclusive.
  std::pair<Duration, Duration> waves_between(double begin, double end) const;

  std::int64_t slots() const { return slots_; }
  Throughput throughput() const { return throughput_; }

  // No task opens or reads a file later than this after the start. Zero at unlimited throughput.
  Duration length() const { return length_; }

 private:
  Bytes split_size_{1};
  Bytes fixed_split_size_;  // If it is above zero, files are cut by this and not by `split_size_`.
  std::int64_t slots_ = 1;
  Throughput throughput_;
  Duration length_{};
};

}  // namespace lakesim
