#include "report/explain/incident_story.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/enum_array.h"
#include "base/text.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

using StoryStep = IncidentStory::Step;
using StoryActor = StoryStep::Actor;

std::string story_title(const Incident& incident) {
  constexpr EnumArray<Outcome, std::string_view> kOutcomes{
      {"Correct answer", "Stale answer", "Short read", "Mixed read", "Failed query"}};
  constexpr EnumArray<Cause, std::string_view> kCauses{
      {"", ": the listed length was out of date", ": tasks opened different versions of a file",
       ": an interrupted GET went on in a new version", ": a write was caught half done",
       ": what was listed had been deleted", ": the reader saw that a file had changed",
       ": the metadata was out of date", ": a call was not answered",
       ": a table or partition was not found",
       ": a clean-up had deleted the files of an old snapshot",
       ": a cached file was that of an earlier table"}};
  return fmt::format("{}{}", kOutcomes[incident.outcome], kCauses[incident.cause]);
}

std::string exact_size(Bytes size) { return with_commas(size.count) + " B"; }

// What the fetch that misled the query was for.
std::string_view what_was_fetched(const Incident& incident) {
  if (incident.tier == Tier::metadata_files) {
    return "opens a file in the log";
  }
  if (incident.table_format != TableFormat::hive) {
    return incident.tier == Tier::files ? "lists the log" : "fetches the catalog's entry";
  }
  constexpr PerTier<std::string_view> kWhat{{"fetches the schema", "fetches the partition names",
                                             "fetches the location", "lists the files"}};
  return kWhat[incident.tier];
}

StoryStep fetch_step(const Incident& incident) {
  const bool of_partition = !incident.partition.empty() && incident.tier >= Tier::partitions;
  const bool listed = incident.tier == Tier::files;
  return {
      incident.fetched_at, StoryActor::engine, listed ? "Listed" : "Fetched",
      fmt::format("{} {} of {}{}{}.", incident.from_cache ? "The engine" : "The query",
                  what_was_fetched(incident),
                  of_partition ? fmt::format("partition {} of ", quote(incident.partition)) : "",
                  quote(incident.table),
                  listed && incident.listed_size
                      ? fmt::format(", and finds one of {}", exact_size(*incident.listed_size))
                      : "")};
}

StoryStep write_step(const Incident& incident) {
  const auto step = [&](const char* label, std::string text) {
    return StoryStep{*incident.written_at, StoryActor::writer, label, std::move(text)};
  };
  if (incident.table_format != TableFormat::hive && incident.cause == Cause::stale_metadata) {
    return step("Committed", "A writer commits a new snapshot that changes the query's answer.");
  }
  constexpr PerTier<const char*> kChange{
      {"A writer changes, drops or creates the table.", "A writer adds or drops a partition.",
       "A writer moves or drops the partition.", "A writer changes the files there."}};
  switch (incident.cause) {
    case Cause::unfinished_write:
      return step("Writing",
                  "A writer is at work there, and has put only part of its output in place.");
    case Cause::deleted_file:
      return step("Displaced",
                  "A writer replaces or drops those files, and the old ones are deleted.");
    case Cause::cleaned_up:
      return step("Committed",
                  "A writer replaces that snapshot. Later, a clean-up deletes the files that only "
                  "old snapshots need.");
    case Cause::reused_path:
      return step(
          "Made again",
          "A writer drops the table and makes it again, with a new log under the same paths.");
    case Cause::stale_metadata:
    case Cause::not_found:
    case Cause::none:
    case Cause::call_failed:
      return step("Changed", kChange[incident.tier]);
    default:
      return step("Overwritten",
                  fmt::format("A writer overwrites the file in place{}.",
                              incident.opened_size
                                  ? fmt::format("; the version that is later opened has {}",
                                                exact_size(*incident.opened_size))
                                  : ""));
  }
}

std::string what_the_read_meets(const Incident& incident) {
  switch (incident.cause) {
    case Cause::stale_length:
      return "Tasks take their byte ranges from the listed length, but their bytes from the new "
             "version.";
    case Cause::mixed_versions:
      return "Some tasks open the file before the overwrite, and others after it.";
    case Cause::resumed_get:
      return "A GET breaks off, and is sent again from the same offset of the new version.";
    case Cause::unfinished_write:
      return "Tasks read the unfinished output as if it were all.";
    case Cause::deleted_file:
    case Cause::cleaned_up:
      return "A task asks for a file that is gone.";
    case Cause::change_detected:
      return "A task finds that the file is not the version that it expects.";
    default:
      return "Tasks read every planned file whole.";
  }
}

StoryStep result_step(const Incident& incident, Time at) {
  const auto step = [&](const char* label, std::string text) {
    return StoryStep{at, StoryActor::result, label, std::move(text)};
  };
  if (incident.outcome == Outcome::failed) {
    return step(
        "Failed",
        incident.cause == Cause::call_failed
            ? "The metastore or the object store does not answer, and the query ends with an error."
            : fmt::format("The query ends with an error{}.",
                          incident.read_at ? "" : " while planning"));
  }
  if (incident.outcome < Outcome::short_read) {
    return step("Answered", incident.outcome == Outcome::stale && incident.written_at &&
                                    *incident.written_at <= incident.arrived_at
                                ? fmt::format("The answer is {} out of date, with no error.",
                                              rounded(incident.arrived_at - *incident.written_at))
                                : fmt::format("The answer is {}.", name_of(incident.outcome)));
  }
  std::string text =
      incident.rows_expected > 0
          ? fmt::format("The file gives {} where it holds {}. ",
                        counted(incident.rows_returned, "row"), with_commas(incident.rows_expected))
          : "";
  text += incident.outcome == Outcome::mixed ? "Its rows come from more than one version. " : "";
  text += incident.query_rows_lost > 0 ? fmt::format("The query loses {} in all, with no error.",
                                                     counted(incident.query_rows_lost, "row"))
                                       : "There is no error.";
  return step(incident.outcome == Outcome::mixed ? "Rows mixed" : "Rows lost", text);
}

std::vector<StoryStep> story_steps(const Incident& incident) {
  std::vector<StoryStep> steps;
  const bool fetched = incident.cause != Cause::call_failed;
  if (incident.written_at) {
    steps.push_back(write_step(incident));
  }
  if (!incident.from_cache) {
    steps.push_back({incident.arrived_at, StoryActor::engine, "Arrived",
                     fmt::format("A query of {} arrives.", quote(incident.table))});
  }
  if (fetched) {
    steps.push_back(fetch_step(incident));
  }
  if (fetched && incident.from_cache) {
    steps.push_back({incident.fetched_at, StoryActor::engine, "Cached",
                     fmt::format("The {} tier keeps that answer.", name_of(incident.tier))});
    steps.push_back({incident.arrived_at, StoryActor::engine, "Served",
                     fmt::format("A query arrives and is served it, {} after it was taken.",
                                 rounded(incident.arrived_at - incident.fetched_at))});
  }
  if (incident.read_at) {
    steps.push_back({*incident.read_at, StoryActor::engine, "Read", what_the_read_meets(incident)});
  }
  std::ranges::stable_sort(steps, {}, &StoryStep::at);
  steps.push_back(result_step(
      incident, std::max(incident.planned_at, steps.empty() ? Time{} : steps.back().at)));
  return steps;
}

}  // namespace

IncidentStory incident_story(const Incident& incident, const Cell& cell) {
  return {story_title(incident), story_steps(incident), remedies_for(incident, setup_of(cell))};
}

std::string clock_reading(Time at) {
  const auto ms = std::chrono::duration_cast<std::chrono::milliseconds>(at).count();
  return fmt::format("day {}, {:02}:{:02}:{:02}.{:03}", ms / 86'400'000 + 1, ms / 3'600'000 % 24,
                     ms / 60'000 % 60, ms / 1000 % 60, ms % 1000);
}

std::string plain_story(const IncidentStory& story) {
  std::string text = paragraph(story.title) + '\n';
  for (const StoryStep& step : story.steps) {
    text +=
        paragraph(step.text, fmt::format("  {:<21} {:<12} ", clock_reading(step.at), step.label));
  }
  text += story.remedies.empty() ? "" : "\nWhat would have helped:\n";
  for (const Remedy& remedy : story.remedies) {
    text += paragraph(remedy.setting, "  ") + paragraph(remedy.effect, "      ");
  }
  return text;
}

}  // namespace lakesim
