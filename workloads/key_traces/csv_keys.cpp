// CSV with a column of keys, and perhaps columns of times and sizes.
#include <fmt/format.h>

#include "base/text.h"
#include "io/csv.h"
#include "workloads/key_traces/key_ids.h"
#include "workloads/key_traces/key_reader.h"

namespace lakesim {
namespace {

class CsvKeyReader : public KeyReader {
 public:
  CsvKeyReader(OpenLog& log, KeyTraceFacts& facts)
      : rows_(open_rows(log.input, key_columns(log.settings))),
        times_(log.time_parser(rows_->decimal_mark())),
        skip_malformed_(log.settings.skip_malformed),
        facts_(&facts) {
    facts.has_times = rows_->has(kTime);
    facts.has_sizes = rows_->has(kSize);
  }

  std::size_t read(const CodedRequests& room) override {
    std::size_t count = 0;
    while (count < room.codes.size()) {
      try {
        if (!rows_->next()) {
          break;
        }
        take_row(room, count);
      } catch (const InputError& error) {
        skip_or_throw(error);
        continue;
      }
      if (facts_->has_times) {
        room.times[count] = since_first(room.times[count]);
      }
      ++count;
    }
    if (count < room.codes.size() && first_ && times_.assumed_seconds()) {
      at_location(SourceLocation{facts_->account.file}, "",
                  [&] { refuse_dates_taken_as_seconds(*first_, latest_); });
    }
    return count;
  }

 private:
  enum Column : std::uint8_t { kKey, kTime, kSize };

  void take_row(const CodedRequests& room, std::size_t at) {
    const Rows& row = *rows_;
    if (row[kKey].empty()) {
      throw InputError("the key is missing");
    }
    if (facts_->has_times) {
      room.times[at] = times_.parse(row[kTime]);
    }
    if (facts_->has_sizes) {
      if (row[kSize].empty()) {
        throw InputError("the size is missing");
      }
      room.sizes[at] = size_in_cell(row[kSize], row.decimal_mark());
    }
    room.codes[at] = codes_.of(row[kKey]);
  }

  // An error that has a place and is no MalformedRecord is the file's, not a row's.
  void skip_or_throw(const InputError& error) {
    const bool of_row = !error.located() || dynamic_cast<const MalformedRecord*>(&error) != nullptr;
    if (!skip_malformed_ || !of_row) {
      at_location(rows_->location(), "", [] { throw; });
    }
    std::vector<LogAccount::Skipped>& skipped = facts_->account.skipped;
    if (skipped.empty()) {
      skipped.push_back({"malformed"});
    }
    ++skipped.front().rows;
  }

  Time since_first(Timestamp time) {
    if (!first_) {
      first_ = latest_ = time;
    }
    if (time < latest_) {
      throw InputError(rows_->location(),
                       fmt::format("the time {} is before that of the row above; sort the trace by "
                                   "time, or remove that column to replay it in this order",
                                   quote((*rows_)[kTime])));
    }
    if (time - *first_ > kLongest) {
      throw InputError(rows_->location(), fmt::format("the time {} is more than {} after the first",
                                                      quote((*rows_)[kTime]), spell(kLongest)));
    }
    latest_ = time;
    return time - *first_;
  }

  std::unique_ptr<Rows> rows_;
  TimeParser times_;
  bool skip_malformed_;
  KeyTraceFacts* facts_;
  KeyCodes codes_;
  std::optional<Timestamp> first_;
  Timestamp latest_{};
};

}  // namespace

std::vector<WantedColumn> key_columns(const LogFile& log) {
  const LogColumns mapped = log.columns.value_or(LogColumns{});
  return {named_or(mapped.key, {{"key", "obj_id", "object_id", "id"}, true}),
          named_or(mapped.time, {{"time", "timestamp"}}),
          named_or(mapped.size, {{"size", "obj_size", "object_size"}})};
}

std::unique_ptr<KeyReader> open_csv_keys(OpenLog& log, KeyTraceFacts& facts) {
  return std::make_unique<CsvKeyReader>(log, facts);
}

}  // namespace lakesim
