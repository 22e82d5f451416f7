// When a planned query reads its files. It scans them once for each of the reader's `actions`.
#pragma once

#include <optional>

#include "sim/lake/editor.h"
#include "sim/planning/query.h"
#include "sim/reading/scanner.h"

namespace lakesim {

class Scans {
 public:
  Scans(World& world, LakeEditor& editor) : world_(&world), editor_(&editor), scanner_(world) {}

  // Lays out the query's scans, and returns when the first will end.
  Time begin(Query& query);

  // Judges the scan that ends now. Returns when the next will end, unless the query is over.
  std::optional<Time> end(Query& query);

 private:
  Time end_of_scan(const Query& query) const;

  World* world_;
  LakeEditor* editor_;
  Scanner scanner_;
};

}  // namespace lakesim
