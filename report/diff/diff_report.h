// A gate's verdict for a terminal, a pull request, a CI server or a script.
#pragma once

#include <string>
#include <string_view>

#include "analysis/diff/diff.h"
#include "io/json_output.h"

namespace lakesim {

// Both show the summary's changes first, and stop after a screenful or a comment's worth.
std::string diff_text(const Comparison& comparison);
std::string diff_markdown(const Comparison& comparison);

// One test for each row of the old results, with every change.
std::string diff_junit(const Comparison& comparison);

// Every change, with its figures, for scripts.
Json diff_json(const Comparison& comparison);

// Whether a file that begins with `text` is as diff_markdown, or diff_junit, wrote it.
bool is_diff_markdown(std::string_view text);
bool is_diff_junit(std::string_view text);

}  // namespace lakesim
