// The gnuplot script for one picture: settings, then layers of data. gnuplot lays out the legend,
// the ticks and the axis labels.
#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "report/charts/axis.h"
#include "report/charts/chart.h"

namespace lakesim {

// One line of a layer's data.
std::string data_record(std::initializer_list<double> numbers);

class Figure {
 public:
  // The plot area will be about `area_height` pixels high.
  Figure(const Chart& chart, double area_height, const PlotAxis& across, const PlotAxis& up);

  // Adds gnuplot commands, each with its line ending.
  void set(std::string_view commands) { commands_ += commands; }

  // Draws `data` in `style`, which is gnuplot's `using ... with ...`.
  void layer(std::string_view data, std::string_view style);

  // Shows a sample of `style` in the legend, unless the series has no name.
  void legend_entry(const Chart::Series& series, std::string_view style);

  // Small text. `placement` is what follows the text in gnuplot's `set label`.
  void note(std::string_view text, std::string_view placement);

  std::string script(const std::filesystem::path& output) const;

 private:
  std::vector<std::string> title_lines_;
  double area_height_;
  std::size_t legend_entries_ = 0;
  std::size_t widest_entry_ = 0;
  std::string commands_;
  std::vector<std::string> plots_;
};

}  // namespace lakesim
