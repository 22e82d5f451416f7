// Reads a key trace that is a table of text, in any of the layouts of key_layouts.h.
//
// A column that nothing needs cannot fail a run: a size or time that cannot be read is then
// unknown, and a caveat says so.
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/text.h"
#include "io/csv.h"
#include "workloads/key_traces/key_ids.h"
#include "workloads/key_traces/key_reader.h"
#include "workloads/key_traces/key_rows.h"

namespace lakesim {
namespace {

// Traces write a missing size or TTL in several ways.
bool is_missing_number(std::string_view cell) { return is_null_cell(cell) || cell.front() == '-'; }

class CsvKeyReader : public KeyReader {
 public:
  CsvKeyReader(OpenLog& log, KeyRows table, KeyTraceNeeds needs, KeyTraceFacts& facts)
      : rows_(std::move(table.rows)),
        times_(log.time_parser(rows_->decimal_mark(), table.time_format)),
        needs_(needs),
        skip_malformed_(log.settings.skip_malformed),
        facts_(&facts) {
    // The first row shows which columns can be used.
    for_next_good_row([&] {
      choose_columns(log.settings.columns && log.settings.columns->op);
      take_row();
    });
  }

  std::size_t read(const CodedRequests& room) override {
    std::size_t count = 0;
    for (; count < room.codes.size(); ++count) {
      if (requests_left_ == 0 && !for_next_good_row([&] { take_row(); })) {
        check_unit_of_times();
        break;
      }
      --requests_left_;
      room.codes[count] = request_.code;
      room.times[count] = request_.time;
      room.sizes[count] = request_.size;
      if (facts_->has_operations) {
        room.operations[count] = request_.operation;
        room.ttls[count] = request_.ttl;
      }
      request_.code += reads_blocks_ ? 1 : 0;
    }
    return count;
  }

 private:
  using enum KeyRows::Column;
  static constexpr std::int64_t kMostRequestsInRow = 10'000'000;

  struct Request {
    std::uint64_t code = 0;
    Time time{};
    Bytes size;
    KeyOperation operation = KeyOperation::get;
    Duration ttl = kNever;
  };

  // Moves on until `take` gives a row with at least one request; false at the end of the file.
  bool for_next_good_row(auto take) {
    while (requests_left_ == 0) {
      try {
        if (!rows_->next()) {
          return false;
        }
        take();
      } catch (const InputError& error) {
        skip_or_throw(error);
      }
    }
    return true;
  }

  // An error that already has a location, and is not a MalformedRecord, concerns the whole file.
  void skip_or_throw(const InputError& error) {
    const bool of_row = !error.located() || dynamic_cast<const MalformedRecord*>(&error) != nullptr;
    if (!skip_malformed_ || !of_row) {
      at_location(rows_->location(), "", [] { throw; });
    }
    facts_->skip_row("malformed");
  }

  void choose_columns(bool op_was_named) {
    const Rows& row = *rows_;
    facts_->has_times = row.has(kTime);
    facts_->has_sizes = row.has(kSize);
    reads_blocks_ = row.has(kBlockCount);
    has_counts_ = reads_blocks_ || row.has(kOpCount);
    has_volumes_ = row.has(kHost);
    has_op_column_ = row.has(kOp);
    // A column that happens to be called `op` may hold codes, such as those of SCSI commands.
    reads_ops_ = has_op_column_ && (op_was_named || is_null_cell(row[kOp]) ||
                                    key_operation_named(row[kOp]).has_value());
    reads_ttls_ = row.has(kTtl);
    facts_->has_operations = reads_ops_ || (reads_ttls_ && facts_->has_times);
    if (has_op_column_ && !reads_ops_) {
      warn(fmt::format("{} is no known operation", quote(row[kOp])),
           "Every row was taken as a look-up.");
    }
  }

  void take_row() {
    const Rows& row = *rows_;
    if (row[kKey].empty()) {
      throw InputError("the key is missing");
    }
    request_.operation = has_op_column_ ? operation_in_row() : KeyOperation::get;
    const std::int64_t requests = has_counts_ ? count_in_row() : 1;
    if (requests == 0) {
      facts_->skip_row("with a count of 0");
      return;
    }
    if (reads_ttls_) {
      request_.ttl = ttl_in_row();
    }
    if (facts_->has_sizes) {
      request_.size = request_.operation == KeyOperation::erase ? Bytes{} : size_in_row();
    }
    if (facts_->has_times) {
      take_time();
    }
    request_.code = code_in_row();
    requests_left_ = requests;
    facts_->repeats += requests - 1;
  }

  std::uint64_t code_in_row() {
    const Rows& row = *rows_;
    if (reads_blocks_) {
      return count_in_cell(row[kKey]);
    }
    if (has_volumes_) {
      whole_key_.assign(row[kHost]).append(",").append(row[kDisk]).append(",").append(row[kKey]);
      return codes_.of(whole_key_);
    }
    return codes_.of(row[kKey]);
  }

  KeyOperation operation_in_row() const {
    const std::string_view word = (*rows_)[kOp];
    const auto operation = is_null_cell(word) ? KeyOperation::get : key_operation_named(word);
    if (!is_null_cell(word) && operation.has_value() != reads_ops_) {
      throw InputError(fmt::format(
          "the operation {} {}; use get, set and delete, or give --columns op=none to take every "
          "row as a look-up",
          quote(word), reads_ops_ ? "is unknown" : "follows unknown ones"));
    }
    return operation.value_or(KeyOperation::get);
  }

  std::int64_t count_in_row() const {
    const std::string_view cell = (*rows_)[reads_blocks_ ? kBlockCount : kOpCount];
    const std::int64_t count = is_null_cell(cell) ? 1 : count_in_cell(cell);
    if (count > kMostRequestsInRow) {
      throw InputError(fmt::format("the count {} is above the limit of {} for one row", quote(cell),
                                   with_commas(kMostRequestsInRow)));
    }
    return count;
  }

  Duration ttl_in_row() {
    const std::string_view cell = (*rows_)[kTtl];
    if (is_missing_number(cell) || cell == "0") {
      return kNever;
    }
    if (!rows_->has(kTime)) {
      warn("there is a TTL, but the trace has no times", "Its TTLs were left out.");
      reads_ttls_ = false;
      return kNever;
    }
    if (time_fault_) {
      throw InputError(*time_fault_);
    }
    const std::string number = plain_number(cell, rows_->decimal_mark());
    const Duration ttl = at_location({}, "ttl", [&] {
      return absl::ascii_isdigit(cell.back()) ? from_seconds(std::max(parse<double>(number), 0.0))
                                              : parse<Duration>(number);
    });
    facts_->has_ttls = true;
    return ttl == Duration::zero() ? kNever : ttl;
  }

  Bytes size_in_row() {
    const Rows& row = *rows_;
    try {
      const bool falls_back = is_missing_number(row[kSize]) && !row[kFallbackSize].empty();
      const std::string_view cell = row[falls_back ? kFallbackSize : kSize];
      if (cell.empty()) {
        throw InputError("the size is missing");
      }
      const std::int64_t key_size = row[kKeySize].empty() ? 0 : count_in_cell(row[kKeySize]);
      return {std::min(
          size_in_cell(cell, row.decimal_mark()).count + std::min(key_size, kLargest.count),
          kLargest.count)};
    } catch (const InputError& error) {
      if (needs_.sizes) {
        throw;
      }
      warn(error.what(), "Memory and the byte hit rate are therefore unknown.");
      facts_->has_sizes = false;
      return {};
    }
  }

  void take_time() {
    const std::string_view cell = (*rows_)[kTime];
    Timestamp time;
    try {
      time = times_.parse(cell);
      if (first_ && time - *first_ > kLongest) {
        throw InputError(fmt::format("the time {} is more than {} after the first", quote(cell),
                                     spell(kLongest)));
      }
    } catch (const InputError& error) {
      pass_over_time(error.what() + std::string(looks_like_number(cell) ? kUnitAdvice : ""));
      return;
    }
    first_ = first_.value_or(time);
    if (time - *first_ >= request_.time) {
      request_.time = time - *first_;
    } else if (needs_.times) {
      throw InputError(rows_->location(),
                       fmt::format("the time {} is before that of the row above; sort the trace by "
                                   "time",
                                   quote(cell)));
    } else {
      ++facts_->late_requests;
    }
  }
  static constexpr std::string_view kUnitAdvice = " (ms, us or ns, if it counts those)";

  // The request keeps the time of the row above. If there is none, the trace has no times.
  void pass_over_time(const std::string& cause) {
    if (needs_.times || facts_->has_ttls) {
      throw InputError(cause);
    }
    if (!time_fault_) {
      time_fault_.emplace(rows_->location(), cause + "; the trace's TTLs need its times");
      warn(cause, first_ ? "Such rows were given the time of the row above. Hits are not affected."
                         : "No setting needs times, so the clock counts requests.");
    }
    facts_->has_times = first_.has_value();
  }

  void check_unit_of_times() const {
    if (first_ && times_.assumed_seconds() && (needs_.times || facts_->has_ttls)) {
      at_location(SourceLocation{facts_->account.file}, "",
                  [&] { refuse_dates_taken_as_seconds(*first_, *first_ + request_.time); });
    }
  }

  void warn(const std::string& cause, std::string_view consequence) {
    facts_->caveats.push_back(fmt::format("At line {} of {}, {}. {}", rows_->location().line,
                                          facts_->account.file, cause, consequence));
  }

  std::unique_ptr<Rows> rows_;
  TimeParser times_;
  KeyTraceNeeds needs_;
  bool skip_malformed_;
  KeyTraceFacts* facts_;

  bool has_op_column_ = false;
  bool reads_ops_ = false;
  bool reads_ttls_ = false;
  bool reads_blocks_ = false;
  bool has_counts_ = false;
  bool has_volumes_ = false;

  KeyCodes codes_;
  std::string whole_key_;
  std::optional<Timestamp> first_;
  std::optional<InputError> time_fault_;  // The first time that could not be read.

  Request request_;  // The next request of the current row.
  std::int64_t requests_left_ = 0;
};

}  // namespace

std::unique_ptr<KeyReader> open_csv_keys(OpenLog& log, const KeyLayout& layout, KeyTraceNeeds needs,
                                         KeyTraceFacts& facts) {
  return std::make_unique<CsvKeyReader>(log, open_key_rows(log, layout), needs, facts);
}

}  // namespace lakesim
