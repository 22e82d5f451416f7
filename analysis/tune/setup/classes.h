// Sorts the tables that no group claims into a few classes, by how the logs write them. Tables of
// one class can safely share their settings.
#pragma once

#include <string>
#include <vector>

#include "analysis/tune/risk/activity.h"

namespace lakesim {

struct TunedClass {
  std::string name;                 // Of its table group. No group of the scenario has it.
  std::string description;          // Completes "Tables that ...".
  std::vector<std::string> tables;  // The most read first.
};

// Tables that no logged query reads get no class. With `split_by_reads`, a class whose reads go
// mostly to a few tables becomes two: a busy table saves nearly all its calls with a short TTL,
// which leaves more of the allowed risk for the long TTLs that quiet tables need.
std::vector<TunedClass> classes_of(const Model& model, const LogActivity& activity,
                                   bool split_by_reads);

}  // namespace lakesim
