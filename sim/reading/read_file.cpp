#include "sim/reading/read_file.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "sim/reading/split_stream.h"

namespace lakesim {
namespace {

FileRead whole_file_read(const FileVersion& version, Time at, RowTally& tally) {
  tally.add(version.id, {0, version.rows});
  return {.opened = version,
          .opened_at = at,
          .rows_expected = version.rows,
          .rows_returned = version.rows};
}

// The tasks of one file. Consecutive tasks that open the same version, and finish before it
// changes, are read as one split. So the cost grows with the number of changes, not of splits.
class FileTasks {
 public:
  FileTasks(const ReaderSettings& reader, const FileLayout& layout, const ScanPlan& plan,
            const FileToRead& file, RowTally& tally)
      : reader_(reader),
        layout_(layout),
        plan_(plan),
        file_(file),
        splits_(plan.splits_of(layout.format, file.listed.size)),
        tally_(tally) {}

  FileRead run() {
    if (splits_.count() == 0) {
      pass_over_empty_file();
    }
    for (std::int64_t task = 0; task < splits_.count() && !failure_;) {
      const Time at = start_of(task);
      const std::size_t state = state_at(at);
      const bool changes = state + 1 < file_.history.size();
      const std::int64_t end =
          changes ? first_task_from(file_.history[state + 1].since, task) : splits_.count();
      // Only the last wave before a change can still be reading when it comes.
      const bool can_break = changes && reader_.get_interruptions.per_second > 0;
      const std::int64_t undisturbed_end = can_break ? std::max(task, end - plan_.slots()) : end;
      // Joining the last split to the others would hide that it starts past the end of the file.
      if (reader_.fail_past_end && task + 1 < undisturbed_end) {
        read_undisturbed(splits_.joined(task, undisturbed_end - 1), at);
        task = undisturbed_end - 1;
      }
      if (task < undisturbed_end && !failure_) {
        read_undisturbed(splits_.joined(task, undisturbed_end), at);
      }
      for (task = undisturbed_end; task < end && !failure_; ++task) {
        read_with_retries(task);
      }
    }
    return failure_ ? *failure_ : judge();
  }

 private:
  // A request for the file: the index in the history of the state that it found, and its time.
  struct Request {
    std::size_t state = 0;
    Time at{};
  };

  const std::optional<FileVersion>& version_in(std::size_t state) const {
    return file_.history[state].version;
  }

  std::size_t state_at(Time time) const {
    const auto later = file_.history.subspan(1);
    return static_cast<std::size_t>(std::ranges::upper_bound(later, time, {}, &ObjectState::since) -
                                    later.begin());
  }

  Time start_of(std::int64_t task) const {
    const Split split = splits_[task];
    return file_.scan_start +
           plan_.time_to_open(file_.position + static_cast<double>(split.begin.count),
                              {split.end.count - split.begin.count});
  }

  // The first task that starts at or after `time`, given one that starts before it.
  std::int64_t first_task_from(Time time, std::int64_t early) const {
    std::int64_t late = splits_.count();
    while (late - early > 1) {
      const std::int64_t middle = early + (late - early) / 2;
      (start_of(middle) < time ? early : late) = middle;
    }
    return late;
  }

  // No task opens a file that was listed as empty. Its deletion goes unnoticed, and any rows that
  // were written in its place are lost.
  void pass_over_empty_file() {
    if (version_in(state_at(start_of(0)))) {
      read_undisturbed({}, start_of(0));
    }
  }

  void read_undisturbed(Split split, Time at) {
    const Request opened{state_at(at), at};
    SplitStream stream(reader_, layout_, file_.listed, split, version_in(opened.state));
    stream.read_to_end();
    accept(stream, opened, opened);
  }

  void read_with_retries(std::int64_t task) {
    Random random(file_.key.with(static_cast<std::uint64_t>(task)));
    const Split split = splits_[task];
    Request last{state_at(start_of(task)), start_of(task)};
    for (std::int64_t attempt = 1;; ++attempt) {
      const Request opened = last;
      SplitStream stream(reader_, layout_, file_.listed, split, version_in(opened.state));
      // A break before the next change is harmless. Breaks are Poisson, so the first one after the
      // change can be drawn from the time of the change.
      while (last.state + 1 < file_.history.size()) {
        const Time broken_at =
            file_.history[last.state + 1].since +
            from_seconds(random.exponential() / reader_.get_interruptions.per_second);
        const Bytes offset = reached(split, broken_at - opened.at);
        if (!stream.needs(offset) || reader_.change_detection == ChangeDetection::version_id) {
          break;
        }
        last = {state_at(broken_at), broken_at};
        stream.resume_at(offset, version_in(last.state));
      }
      stream.read_to_end();
      // A retry that would open the same state again would end the same way.
      if (!stream.fails() || attempt == reader_.attempts || last.state == opened.state) {
        accept(stream, opened, last);
        return;
      }
    }
  }

  Bytes reached(Split split, Duration streaming) const {
    const double bytes = to_seconds(streaming) * plan_.throughput().bytes_per_second;
    return {split.begin.count +
            std::llround(std::min(bytes, 2 * static_cast<double>(kLargest.count)))};
  }

  void accept(const SplitStream& stream, Request opened, Request last) {
    if (stream.fails()) {
      failure_ = {.outcome = Outcome::failed,
                  .cause = stream.cause(),
                  .opened = version_in(last.state),
                  .opened_at = last.at};
      return;
    }
    tally_.add(stream.rows());
    cause_ = std::max(cause_, stream.cause());
    skipped_ = skipped_ || stream.error() != StreamError::none;
    for (const Request request : {opened, last}) {
      const std::optional<FileVersion>& version = version_in(request.state);
      if (!version) {
        continue;
      }
      opened_several_ =
          opened_several_ || (newest_opened_ && newest_opened_->state != request.state);
      keep_newest(newest_opened_, request);
      if (stream.rows().whole_from(version->id) > 0) {
        keep_newest(newest_with_rows_, request);
      }
    }
  }

  static void keep_newest(std::optional<Request>& kept, Request request) {
    if (!kept || kept->state < request.state) {
      kept = request;
    }
  }

  FileRead judge() const {
    FileRead read{.opened_at = start_of(0)};
    if (const std::optional<Request> newest =
            newest_with_rows_ ? newest_with_rows_ : newest_opened_) {
      read.opened = version_in(newest->state);
      read.opened_at = newest->at;
    }
    const FileVersion expected = read.opened.value_or(file_.listed);
    read.rows_expected = expected.rows;
    read.rows_torn = tally_.torn();
    read.rows_returned = tally_.whole() + read.rows_torn;
    read.rows_lost = expected.rows - tally_.distinct_below(expected.rows);
    read.rows_duplicated =
        tally_.whole() - tally_.distinct_below(std::numeric_limits<std::int64_t>::max());

    const bool spliced = cause_ == Cause::resumed_get;
    if (tally_.whole_from(expected.id) < tally_.whole()) {
      read.outcome = Outcome::mixed;
      read.cause = spliced ? cause_ : Cause::mixed_versions;
    } else if (read.rows_lost > 0 || read.rows_torn > 0 || (skipped_ && !newest_with_rows_)) {
      read.outcome = Outcome::short_read;
      read.cause = std::max(cause_, opened_several_ ? Cause::mixed_versions : Cause::stale_length);
    }
    return read;
  }

  const ReaderSettings& reader_;
  const FileLayout& layout_;
  const ScanPlan& plan_;
  const FileToRead& file_;
  Splits splits_;
  RowTally& tally_;

  std::optional<FileRead> failure_;
  std::optional<Request> newest_opened_;
  std::optional<Request> newest_with_rows_;
  Cause cause_ = Cause::none;  // The greatest among the streams.
  bool opened_several_ = false;
  bool skipped_ = false;  // Whether one of the reader's options hid an error.
};

}  // namespace

FileRead read_file(const ReaderSettings& reader, const FileLayout& layout, const ScanPlan& plan,
                   const FileToRead& file, RowTally& tally) {
  FileToRead planned = file;
  if (reader.asks_for_each_file()) {
    const std::optional<FileVersion>& current = file.history.front().version;
    if (!current) {
      const std::int64_t lost = reader.ignore_missing_files ? file.listed.rows : 0;
      return {.outcome = reader.ignore_missing_files ? Outcome::short_read : Outcome::failed,
              .cause = Cause::deleted_file,
              .opened_at = file.job_start,
              .rows_expected = lost,
              .rows_lost = lost};
    }
    planned.listed = *current;
  }
  if (reader.staging_copy) {
    return whole_file_read(planned.listed, file.job_start, tally);
  }
  const std::optional<FileVersion>& first = file.history.front().version;
  const bool unchanged = file.history.size() == 1 && first && first->id == planned.listed.id &&
                         first->measured == nullptr;
  if (unchanged || reader.pins_listed(ChangeDetection::version_id)) {
    return whole_file_read(planned.listed,
                           file.scan_start + plan.time_to_open(file.position, planned.listed.size),
                           tally);
  }
  return FileTasks(reader, layout, plan, planned, tally).run();
}

FileRead read_file(const ReaderSettings& reader, const FileLayout& layout, const ScanPlan& plan,
                   const FileToRead& file) {
  RowTally tally;
  return read_file(reader, layout, plan, file, tally);
}

}  // namespace lakesim
