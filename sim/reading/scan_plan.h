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

  // No task opens or reads a file later than this after the start. Zero at unlimited throughput.
  Duration length() const { return length_; }

 private:
  Bytes split_size_;
  std::int64_t slots_ = 1;
  Throughput throughput_;
  Duration length_{};
};

}  // namespace lakesim
