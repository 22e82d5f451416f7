#include "analysis/race/race.h"

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "sim/reading/split_stream.h"

namespace lakesim {
namespace {

// At a byte a nanosecond, so that every split starts at a time of its own.
ScanPlan plan_of_race(const Race& race) {
  const Bytes size = race.listed.size;
  return {race.reader, race.layout.format, {1, static_cast<double>(size.count), size}, {1e9}};
}

}  // namespace

Splits Race::splits() const { return plan_of_race(*this).splits_of(layout.format, listed.size); }

RaceResult Race::result() const {
  const ScanPlan plan = plan_of_race(*this);
  Time overwritten = before_task == 0 ? Time{} : kNever;
  if (before_task > 0 && before_task < splits().count()) {
    const auto [begin, end] = splits()[before_task];
    overwritten = plan.time_to_open(static_cast<double>(begin.count), {end.count - begin.count});
  }
  const std::vector<ObjectState> history{{Time(-1), listed}, {overwritten, current}};
  RowTally tally;
  const FileRead read = read_file(reader, layout, plan, {listed, history, Time(-1)}, tally);
  if (read.outcome == Outcome::failed) {
    return {read};
  }
  return {read, tally.whole_from(kOldId), tally.whole_from(kNewId)};
}

RaceTask Race::task(std::int64_t index) const {
  const bool opens_new = index >= before_task && !reads_listed_version();
  const std::optional<FileVersion> opened = opens_new ? current : listed;
  SplitStream stream(reader, layout, listed, splits()[index], opened);
  const std::int64_t first_row = stream.next_row();
  stream.read_to_end();
  return {.split = splits()[index],
          .opens_new = opens_new,
          .finds_file = opened.has_value(),
          .fails = stream.fails(),
          .whole_rows = {first_row, first_row + stream.rows().whole()},
          .returns_torn_row = stream.rows().torn() > 0};
}

FileVersion raced_version(const FileLayout& layout, Bytes size, Bytes row_size,
                          std::optional<std::int64_t> rows, std::uint64_t id) {
  const std::string_view flag = id == Race::kOldId ? "listed" : "current";
  const std::int64_t body = size.count - layout.header_size.count;
  if (body < 0 && size > Bytes{}) {
    throw InputError(fmt::format("--{} is smaller than --header-size", flag));
  }
  FileVersion version = version_of_size(layout, size, row_size, id);
  version.size = size;
  if (rows && is_plain_text(layout.format)) {
    throw InputError("plain text takes --row-size and --new-row-size, not a number of rows");
  }
  if (rows.value_or(0) > 0 && body <= 0) {
    throw InputError(fmt::format("--{} leaves no room for rows", flag));
  }
  version.rows = rows.value_or(version.rows);
  return version;
}

void require_untimed(const ReaderSettings& reader) {
  if (reader.asks_for_each_file() || reader.wait_for_marker || reader.task_slots ||
      reader.actions > 1 || reader.get_interruptions > Rate{}) {
    throw InputError(
        "--reader: remedies, actions, task slots and interruptions depend on timing; "
        "use them in a scenario");
  }
}

}  // namespace lakesim
