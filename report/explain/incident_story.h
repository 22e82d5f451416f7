// One wrong query told in plain words, for the report and for `explain`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/findings/remedies.h"
#include "sim/measuring/incident.h"

namespace lakesim {

// Names within the text are already printable and shortened.
struct IncidentStory {
  struct Step {
    enum class Actor : std::uint8_t { engine, writer, result };

    Time at{};
    Actor actor = Actor::engine;
    std::string label;  // "Listed", "Cached", "Overwritten", "Served", "Read", "Rows lost".
    std::string text;   // A sentence.
  };

  std::string title;        // "Short read: the listed length was out of date".
  std::vector<Step> steps;  // In time order. The last is the result.
  std::vector<Remedy> remedies;
};

// `cell` is where the incident happened. The remedies depend on its setup.
IncidentStory incident_story(const Incident& incident, const Cell& cell);

// A moment on the simulated clock, whose first day is day 1: "day 2, 03:14:07.250".
std::string clock_reading(Time at);

// The story as lines that fit the terminal.
std::string plain_story(const IncidentStory& story);

}  // namespace lakesim
