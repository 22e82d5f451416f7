// What would have prevented one wrong query. A remedy is offered only if it fits the scenario: it
// is not in use already, and it acts on the way in which these tables are really written and
// cached.
#pragma once

#include <string>
#include <vector>

#include "experiment/cell_setup.h"

namespace lakesim {

struct Remedy {
  std::string setting;  // As a scenario spells it: "reader: {recheck_length: true}".
  std::string advice;   // What to do, as a clause: "ask for each file's length again".
  std::string effect;   // Sentences on what it does, and what it leaves unfixed.
};

// The most direct first.
std::vector<Remedy> remedies_for(const Incident& incident, const CellSetup& setup);

// What to do about the cell's worst kind of harm, to follow "Under POLICY, ". Empty if it did no
// harm, or no example of it was kept.
std::string remedy_sentences(const Cell& cell);

}  // namespace lakesim
