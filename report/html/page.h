// The layout that every report shares: a header with the conclusion, a first screen that sums up,
// and then sections. Arguments are text, and are escaped, unless named `html`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/text/finding.h"

namespace lakesim {

// One figure in large print.
struct Tile {
  std::string label;
  std::string value;
  std::string detail;  // Small print under the value. Each line of it stays a line.
  bool is_caution = false;
};

// A row of tiles under a caption, which may be empty. Empty if there are no tiles.
std::string html_tiles(std::string_view caption, std::span<const Tile> tiles);

// Empty if there are none.
std::string html_findings(std::span<const ReportFinding> findings);

struct PageHeader {
  std::string command;  // "tune", or empty.
  std::string name;     // Of the scenario or the log.
  std::string extent;   // "5 policies, 5 runs of 7 d", or empty.
  std::string headline;
  std::string standfirst;           // A sentence or two under the headline, or empty.
  std::vector<std::string> alerts;  // Paragraphs that go before the headline.
};

class Page {
 public:
  // Adds to what comes before the first section.
  void add_summary(std::string_view html);

  // Adds a section, and a link to it in the header. Does nothing if `html` is empty.
  void add_section(std::string_view heading, std::string_view html);

  // The whole file. It has no scripts or external resources, and its Content-Security-Policy
  // forbids both.
  std::string html(const PageHeader& header) const;

 private:
  std::string summary_;
  std::string links_;
  std::string sections_;
};

}  // namespace lakesim
