// When each byte of a scan is read.
#pragma once

#include <cstdint>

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

// How a listed length is cut. A length of zero has no splits.
class Splits {
 public:
  Splits(FileFormat format, Bytes listed, Bytes split_size);

  std::int64_t count() const { return (listed_.count + each_.count - 1) / each_.count; }

  // Splits [first, end) as one.
  Split joined(std::int64_t first, std::int64_t end) const;
  Split operator[](std::int64_t index) const { return joined(index, index + 1); }

 private:
  Bytes listed_;
  Bytes each_;
};

// The files of a scan lie end to end, each followed by the open cost. That line is cut into tasks
// of one split each, which run in waves as wide as the task slots, each at the same throughput.
class ScanPlan {
 public:
  ScanPlan() = default;
  ScanPlan(const ReaderSettings& reader, FileFormat format, const ScanSize& size,
           Throughput throughput);

  Bytes split_size() const { return split_size_; }

  // From the start of the scan until the byte at `position` on that line is reached.
  Duration time_to(double position) const;

  // From the start of the scan until a task opens the `length` bytes at `position`. As `time_to`,
  // but early enough to end with its wave: bytes that fill a split have a task to themselves.
  Duration time_to_open(double position, Bytes length) const;

  std::int64_t slots() const { return slots_; }
  Throughput throughput() const { return throughput_; }

  // No task opens or reads a file later than this after the start. Zero at unlimited throughput.
  Duration length() const { return length_; }

 private:
  Bytes split_size_{1};
  std::int64_t slots_ = 1;
  Throughput throughput_;
  Duration length_{};
};

}  // namespace lakesim
