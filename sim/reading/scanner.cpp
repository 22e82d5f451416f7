#include "sim/reading/scanner.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace lakesim {
namespace {

constexpr std::int64_t kFewestFilesForBlocks = 256;

// Totals over many huge files stay far from overflow.
void add_rows(std::int64_t& total, std::int64_t rows) {
  total = std::min(total + rows, std::int64_t{1} << 61);
}

// Adds the rows of `part` to `whole`, and takes the rest from it if it is to blame.
void combine_damage(ReadDamage& whole, ReadDamage part, bool to_blame) {
  add_rows(part.rows_lost, whole.rows_lost);
  add_rows(part.rows_duplicated, whole.rows_duplicated);
  add_rows(part.rows_torn, whole.rows_torn);
  part.read_old_version = part.read_old_version || whole.read_old_version;
  if (to_blame) {
    whole = part;
  }
  whole.rows_lost = part.rows_lost;
  whole.rows_duplicated = part.rows_duplicated;
  whole.rows_torn = part.rows_torn;
  whole.read_old_version = part.read_old_version;
}

void combine_damage(ReadDamage& whole, const ReadDamage& part) {
  combine_damage(whole, part, part.outcome > whole.outcome);
}

ReadDamage caught_half_done(const Listing& listing) {
  return {.outcome = Outcome::short_read,
          .cause = Cause::unfinished_write,
          .rows_lost = listing.rows_missing,
          .written_at = listing.born};
}

}  // namespace

void Scanner::find_states(const Directory& directory, Time since) {
  states_.clear();
  if (directory.current->born > since && directory.writing) {
    const auto& past = directory.writing->past;
    auto state = std::ranges::partition_point(
        past, [&](const Ref<Listing>& each) { return each->superseded_at <= since; });
    for (; state != past.end(); ++state) {
      states_.push_back(state->get());
    }
  }
  states_.push_back(directory.current.get());

  rewritten_states_.clear();
  std::ranges::unique_copy(states_, std::back_inserter(rewritten_states_), {}, &Listing::rewrites);
}

void Scanner::read(const Query& query, QueryPart& part, const ScanTimes& times) {
  const auto is_current = [&](const Served& served) {
    const auto& listed = served.value->as<Listing>();
    return listed.superseded_at > times.end && listed.state == Listing::State::whole;
  };
  if (std::ranges::all_of(part.listings, is_current)) [[likely]] {
    return;
  }
  const auto open_cost = static_cast<double>(world_->reader.open_cost.count);
  ReadDamage action = part.damage;
  action.rows_lost = action.rows_duplicated = action.rows_torn = 0;
  double position = 0;
  for (std::size_t i = 0; i < part.listings.size(); ++i) {
    auto& listed = part.listings[i].value->as<Listing>();
    const double start = position;
    position += listed.size.bytes + open_cost * static_cast<double>(listed.size.files);
    if (is_current(part.listings[i])) {
      continue;
    }
    const auto& directory = part.directories[i].value->as<Directory>();
    if (listed.state == Listing::State::whole && listed.rewrites == directory.current->rewrites) {
      continue;  // Files have been added, but the listed ones are as they were.
    }
    const ListingRead target{&part, &directory, &listed,
                             times, start,      query.seed.with(query.action).with(i)};
    find_states(directory, times.job_start);
    const bool at_rest = states_.size() == 1;
    if (!listed.memo) {
      listed.memo = std::make_unique<Listing::Memo>();
    }
    if (at_rest && listed.memo->against != states_[0]->born) {
      listed.memo->against = states_[0]->born;
      listed.memo->damage = read_listing(target);
    }
    if (at_rest && listed.memo->damage.outcome == Outcome::correct &&
        !listed.memo->damage.read_old_version) {
      continue;
    }
    ReadDamage damage = at_rest ? listed.memo->damage : read_listing(target);
    if (at_rest && damage.opened_at) {
      damage.opened_at = times.scan_start;
    }
    // Every query that this listing misleads belongs to one incident.
    Finding finding{
        damage.outcome,    damage.cause,          Tier::files,         part.listings[i].fetched_at,
        damage.written_at, listed.misled_since(), part.partition_at(i)};
    if (damage.outcome == Outcome::correct && damage.read_old_version &&
        listed.superseded_at <= query.arrived_at) {
      finding.outcome = Outcome::stale;
      finding.cause = Cause::stale_metadata;
      finding.written_at = listed.superseded_at;
    }
    combine_damage(action, damage, part.note(finding));
  }
  action.rows_lost = std::max(action.rows_lost, part.damage.rows_lost);
  action.rows_duplicated = std::max(action.rows_duplicated, part.damage.rows_duplicated);
  action.rows_torn = std::max(action.rows_torn, part.damage.rows_torn);
  part.damage = action;
}

ReadDamage Scanner::read_listing(const ListingRead& target) {
  const Listing& listed = *target.listed;
  ReadDamage damage;
  if (listed.state == Listing::State::files_missing) {
    damage = caught_half_done(listed);
  }
  const bool only_appended =
      listed.state != Listing::State::intermediate &&
      std::ranges::all_of(states_, [&](const Listing* state) {
        return state->generation == listed.generation && state->files == listed.files;
      });
  const ReaderSettings& reader = world_->reader;
  const bool can_use_blocks = states_.size() > 1 && listed.size.files >= kFewestFilesForBlocks &&
                              reader.get_interruptions.per_second == 0 &&
                              !reader.asks_for_each_file();
  FilesRead files;
  if (!only_appended) {
    files = can_use_blocks ? read_in_blocks(target)
                           : read_files(target, 0, listed.size.files, target.position);
  }
  combine_damage(damage, files.damage);
  const Time last_opened = std::max(target.times.job_start, files.last_opened.value_or(Time()));

  // A half-replaced set of files does harm only if the reader got its files from that state.
  const auto note_if_half_replaced = [&](const Listing& state) {
    if (state.state == Listing::State::half_replaced) {
      combine_damage(damage, caught_half_done(state));
    }
  };
  if (reader.pins_listed(ChangeDetection::version_id)) {
    note_if_half_replaced(reader.asks_for_each_file() ? *states_.front() : listed);
    return damage;
  }
  for (const Listing* state : states_) {
    if (state->born <= last_opened) {
      note_if_half_replaced(*state);
    }
  }
  return damage;
}

// A scan of more files takes longer, so more queries meet each write. To read every file for each
// of them would take quadratic time. But if no rewrite falls within the time in which a block of
// files is opened, then its rows and outcome depend only on the rewrites before, and can be reused.
FilesRead Scanner::read_in_blocks(const ListingRead& target) {
  const auto count = static_cast<std::size_t>(target.listed->size.files);
  const auto block_size = static_cast<std::size_t>(std::sqrt(count));
  RaceMemo& memo = race_memo(target, block_size);
  FilesRead all;
  double position = target.position;
  for (std::size_t block = 0; block < memo.lengths.size(); position += memo.lengths[block++]) {
    const auto [earliest, latest] =
        target.part->plan.waves_between(position, position + memo.lengths[block]);
    const Time opened_from = target.times.scan_start + earliest;
    const std::uint32_t rewrites = rewrites_at(opened_from);
    const bool is_undisturbed = rewrites_at(target.times.scan_start + latest) == rewrites;
    const auto known = is_undisturbed ? memo.blocks.find({block, rewrites}) : memo.blocks.end();
    FilesRead files;
    // The file that is to blame is always read, since its times are this query's own.
    if (known != memo.blocks.end() && known->second.damage.outcome <= all.damage.outcome) {
      files = known->second;
      files.last_opened = files.last_opened ? std::optional(opened_from) : std::nullopt;
    } else {
      const std::size_t first = block * block_size;
      files = read_files(target, first, std::min(first + block_size, count), position);
      if (is_undisturbed) {
        memo.blocks[{block, rewrites}] = files;
      }
    }
    combine_damage(all.damage, files.damage);
    all.last_opened = std::max(all.last_opened, files.last_opened);
  }
  return all;
}

RaceMemo& Scanner::race_memo(const ListingRead& target, std::size_t block_size) const {
  std::unique_ptr<RaceMemo>& memo = target.listed->memo->race;
  if (!memo) {
    memo = std::make_unique<RaceMemo>();
    const auto count = static_cast<std::size_t>(target.listed->size.files);
    memo->lengths.resize((count + block_size - 1) / block_size);
    for (std::size_t i = 0; i < count; ++i) {
      const Bytes size = target.directory->file(*target.listed, i).version.size;
      memo->lengths[i / block_size] +=
          static_cast<double>(size.count + world_->reader.open_cost.count);
    }
  }
  const std::tuple terms(states_.front()->rewrites, states_.back()->rewrites,
                         target.part->plan.split_size());
  if (std::exchange(memo->rewrites_and_split_size, terms) != terms) {
    memo->blocks.clear();
  }
  return *memo;
}

std::uint32_t Scanner::rewrites_at(Time time) const {
  const auto later = std::ranges::partition_point(
      states_.begin() + 1, states_.end(), [&](const Listing* each) { return each->born <= time; });
  return later[-1]->rewrites;
}

// `position` is that of the first file.
FilesRead Scanner::read_files(const ListingRead& target, std::size_t first, std::size_t end,
                              double position) {
  FilesRead files;
  for (std::size_t i = first; i < end; ++i) {
    read_one(target, i, position, files);
  }
  return files;
}

// Sets `history_` to one file's, and adds its versions to `versions_`. When files are replaced one
// by one, most states leave it as it was. A version never comes back, so a search can pass over
// those.
void Scanner::find_history(const ListingRead& target, std::size_t index) {
  const auto file_in = [&](const Listing* state) {
    return state->generation == target.listed->generation
               ? std::optional(target.directory->file(*state, index))
               : std::nullopt;
  };
  const auto is_latest = [&](const std::optional<File>& file) {
    const std::optional<FileVersion>& latest = history_.back().version;
    return file && latest ? file->version.id == latest->id : !file && !latest;
  };
  history_.clear();
  for (auto state = rewritten_states_.begin(); state != rewritten_states_.end();) {
    const std::optional<File> file = file_in(*state);
    if (!history_.empty() && is_latest(file)) {
      state = std::partition_point(state + 1, rewritten_states_.end(),
                                   [&](const Listing* later) { return is_latest(file_in(later)); });
      continue;
    }
    history_.push_back({(*state++)->born});
    if (file) {
      history_.back().version = versions_.emplace_back(*file).version;
    }
  }
}

void Scanner::read_one(const ListingRead& target, std::size_t index, double& position,
                       FilesRead& files) {
  const File listed = target.directory->file(*target.listed, index);
  const double start = position;
  position += static_cast<double>(listed.version.size.count + world_->reader.open_cost.count);

  versions_.assign(1, listed);
  find_history(target, index);
  const auto& first = history_.front().version;
  const bool changed_before = !first || first->id != listed.version.id;
  if (!changed_before && history_.size() == 1 && listed.full_rows == listed.version.rows) {
    return;
  }
  const FileRead read =
      read_file(world_->reader, target.directory->table->shape->layout, target.part->plan,
                {listed.version, history_, target.times.job_start, target.times.scan_start, start,
                 target.seed.with(index)});
  files.last_opened = std::max(files.last_opened.value_or(Time()), read.opened_at);
  const auto changed = std::ranges::partition_point(
      history_.begin() + 1, history_.end(),
      [&](const ObjectState& each) { return each.since <= read.opened_at; });
  ReadDamage file{
      read.outcome,
      read.cause,
      changed_before && read.opened && read.opened->id == listed.version.id,
      read.rows_lost,
      read.rows_duplicated,
      read.rows_torn,
      changed_before || changed - history_.begin() > 1 ? changed[-1].since : history_.back().since,
      read.opened_at,
      listed.version.size,
      read.opened ? std::optional(read.opened->size) : std::nullopt,
      read.rows_expected,
      read.rows_returned};
  if (read.opened && read.outcome != Outcome::failed) {
    const File& opened = *std::ranges::find(versions_, read.opened->id,
                                            [](const File& each) { return each.version.id; });
    if (const std::int64_t to_come = opened.full_rows - opened.version.rows; to_come > 0) {
      file.rows_lost += to_come;
      file.rows_expected += to_come;
      file.cause = file.outcome == Outcome::correct ? Cause::unfinished_write : file.cause;
      file.outcome = std::max(file.outcome, Outcome::short_read);
    }
  }
  combine_damage(files.damage, file);
}

}  // namespace lakesim
