// A short paragraph of a report under a topic of a word or two.
#pragma once

#include <string>

namespace lakesim {

struct ReportFinding {
  std::string topic;  // "Why", "Cost", "Risk".
  std::string text;
  bool is_caution = false;
};

}  // namespace lakesim
