#include <rapidcheck.h>

#include <vector>

#include "base/enum_array.h"
#include "sim/reading/read_file.h"
#include "sim/reading/split_stream.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

std::int64_t any_between(std::int64_t least, std::int64_t most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

template <class Enum>
Enum any_word() {
  return all_of<Enum>()[any_between(0, all_of<Enum>().size() - 1)];
}

// A small file that changes a few times while it is read at a byte a nanosecond.
struct AnyRace {
  FileLayout layout{any_word<FileFormat>(), {any_between(0, 1) * 9}, {any_between(1, 400)}};
  FileVersion listed = any_version(0);
  std::vector<ObjectState> history;
  ReaderSettings reader;
  RandomKey key{static_cast<std::uint64_t>(any_between(0, 1'000'000))};

  explicit AnyRace(std::int64_t changes) {
    history.push_back({Time(-1), any_between(0, 1) == 0 ? listed : any_version(1)});
    for (std::int64_t id = 2; id < 2 + changes; ++id) {
      history.push_back({history.back().since + Time(any_between(1, 300)), any_version(id)});
      if (any_between(0, 5) == 0) {
        history.back().version.reset();
      }
    }
    reader.parallelism = any_between(1, 8);
    reader.task_slots = any_between(1, 4);
    reader.max_split_size = {any_between(1, 600)};
    reader.open_cost = {any_between(0, 300)};
    reader.get_interruptions = {static_cast<double>(any_between(0, 2)) * 2e7};
  }

  FileVersion any_version(std::uint64_t id) const {
    return version_of_size(layout, {any_between(0, 10) == 0 ? 0 : any_between(0, 1000)},
                           {any_between(1, 30)}, id);
  }
  void choose_any_behaviour() {
    static_cast<ReaderBehaviour&>(reader) = {any_word<ChangeDetection>(), any_word<PinnedAt>(),
                                             any_word<ReadLimit>(),       any_between(1, 4),
                                             any_word<ParserMode>(),      any_between(0, 1) == 0,
                                             any_between(0, 1) == 0};
    reader.read_gzip_whole = any_between(0, 1) == 0;
    reader.fail_past_end = any_between(0, 1) == 0;
    reader.footer_at_listed_length = any_between(0, 1) == 0;
    reader.small_parquet_size = reader.small_orc_size = {any_between(0, 1) * 500};
    reader.row_group_by = any_word<RowGroupBy>();
    reader.fixed_split_size = {any_between(0, 1) * any_between(1, 600)};
  }
  ScanPlan plan() const {
    return {reader, layout.format, {1, static_cast<double>(listed.size.count), listed.size}, {1e9}};
  }
  FileRead read() const {
    return read_file(reader, layout, plan(), {listed, history, Time(-1), Time(0), 0, key});
  }
};

// Each check is a hundred cases, and these are cheap.
template <class Property>
void check_many_races(Property property) {
  CHECK(rc::check([&] {
    for (int i = 0; i < 10; ++i) {
      property();
    }
  }));
}

TEST_CASE("Any reader gets an unchanged file whole") {
  check_many_races([] {
    AnyRace race(0);
    race.choose_any_behaviour();
    // A second state takes the read past the shortcut for files that nothing has touched.
    race.history = {{Time(-1), race.listed}, {kNever, std::nullopt}};
    race.reader.get_interruptions = {};
    RC_ASSERT(race.read().outcome == Outcome::correct);
    RC_ASSERT(race.read().rows_returned == race.listed.rows);
  });
}

TEST_CASE("The counts of any read agree with its outcome") {
  check_many_races([] {
    AnyRace race(any_between(0, 3));
    race.choose_any_behaviour();
    const FileRead read = race.read();
    RC_ASSERT((read.outcome == Outcome::correct) == (read.cause == Cause::none));
    RC_ASSERT(read.rows_lost >= 0 && read.rows_lost <= read.rows_expected);
    const std::int64_t distinct = read.rows_returned - read.rows_torn - read.rows_duplicated;
    RC_ASSERT(distinct >= read.rows_expected - read.rows_lost);
    if (read.outcome != Outcome::mixed) {
      RC_ASSERT(read.rows_duplicated == 0);
      RC_ASSERT(distinct == read.rows_expected - read.rows_lost);
    }
    if (read.outcome == Outcome::correct || read.outcome == Outcome::failed) {
      RC_ASSERT(read.rows_lost == 0 && read.rows_returned == read.rows_expected);
    }
  });
}

TEST_CASE("An ETag check, a pinned version or a staging copy never loses a row silently") {
  check_many_races([] {
    AnyRace race(any_between(0, 3));
    const std::int64_t remedy = any_between(0, 2);
    race.reader.staging_copy = remedy == 0;
    if (remedy > 0) {
      race.reader.apply(ReaderPreset::etag_checked);
      race.reader.attempts = any_between(1, 4);
    }
    if (remedy == 2) {
      race.reader.change_detection = ChangeDetection::version_id;
    }
    const FileRead read = race.read();
    RC_ASSERT(read.outcome == Outcome::correct || (remedy == 1 && read.outcome == Outcome::failed));
  });
}

TEST_CASE("A file that changed before the job reads the same under any plan") {
  check_many_races([] {
    AnyRace race(0);
    race.choose_any_behaviour();
    AnyRace replanned = race;
    replanned.reader = AnyRace(0).reader;
    static_cast<ReaderBehaviour&>(replanned.reader) = race.reader;
    RC_ASSERT(race.read().outcome == replanned.read().outcome);
    RC_ASSERT(race.read().rows_returned == replanned.read().rows_returned);
  });
}

TEST_CASE("Under Spark a CSV is short exactly when it grew by more than one row") {
  check_many_races([] {
    AnyRace race(0);
    race.layout = {.format = FileFormat::csv};
    const Bytes width{any_between(1, 200)};
    const std::int64_t rows = any_between(3, 50);
    const std::int64_t growth = any_between(-3, 3);
    race.listed = version_of_size(race.layout, {rows * width.count}, width, 0);
    race.history[0].version =
        version_of_size(race.layout, {(rows + growth) * width.count}, width, 1);
    RC_ASSERT(race.read().outcome == (growth > 1 ? Outcome::short_read : Outcome::correct));
    RC_ASSERT(race.read().rows_lost == std::max<std::int64_t>(0, growth - 1));
  });
}

TEST_CASE("Reading tasks in runs gives what reading them one by one does") {
  check_many_races([] {
    AnyRace race(any_between(1, 3));
    race.reader.get_interruptions = {};
    race.reader.ignore_missing_files = race.reader.ignore_corrupt_files = true;
    race.reader.read_limit = any_word<ReadLimit>();
    const Splits splits(race.layout.format, race.listed.size, race.plan().split_size());
    RowTally rows;
    for (std::int64_t i = 0; i < splits.count(); ++i) {
      const Bytes length{splits[i].end.count - splits[i].begin.count};
      const Time at = race.plan().time_to_open(static_cast<double>(splits[i].begin.count), length);
      RC_ASSERT(at + Time(length.count) <= race.plan().length());
      const auto state = std::find_if(race.history.rbegin(), race.history.rend(),
                                      [&](const ObjectState& one) { return one.since <= at; });
      SplitStream stream(race.reader, race.layout, race.listed, splits[i], state->version);
      stream.read_to_end();
      rows.add(stream.rows());
    }
    RC_ASSERT(race.read().rows_returned == rows.whole() + rows.torn());
    RC_ASSERT(race.read().rows_torn == rows.torn());
  });
}

}  // namespace
}  // namespace lakesim
