#include "report/charts/figure.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "report/charts/gnuplot_text.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

// In pixels. The picture is narrow so that a phone can show it whole.
constexpr double kPictureWidth = 540;
constexpr double kTitleLineHeight = 22.5;
constexpr double kLegendLineHeight = 18;
constexpr double kBottomMargin = 62;

// In characters.
constexpr std::size_t kCharactersAcross = 62;
constexpr std::size_t kTitleWidth = 54;
constexpr std::size_t kLegendWidth = 52;

constexpr std::string_view kFigureStyle = R"(set border 1 back linecolor rgb '#8a94a0'
set tics scale 0 nomirror textcolor rgb '#46505c'
set grid xtics ytics back linetype 1 linecolor rgb '#e3e7eb'
set key Left reverse samplen 2 font ',12' textcolor rgb '#46505c'
set rmargin 4
)";

}  // namespace

std::string data_record(std::initializer_list<double> numbers) {
  return fmt::format("{}\n", fmt::join(numbers, " "));
}

Figure::Figure(const Chart& chart, double area_height, const PlotAxis& across, const PlotAxis& up)
    : area_height_(area_height) {
  for (const std::string& line : wrapped(shortened(chart.title, 150), kTitleWidth)) {
    title_lines_.push_back(gnuplot_label(line, kTitleWidth));
  }
  const std::size_t room = kCharactersAcross - std::min(up.label_width(), kCharactersAcross / 2);
  commands_ = across.commands("x", room / (across.label_width() + 1)) +
              up.commands("y", static_cast<std::size_t>(area_height / 16));
}

void Figure::layer(std::string_view data, std::string_view style) {
  if (data.find_first_not_of('\n') != std::string_view::npos) {
    commands_ += fmt::format("$layer{} << END\n{}END\n", plots_.size(), data);
    plots_.push_back(fmt::format("$layer{} {} notitle", plots_.size(), style));
  }
}

void Figure::legend_entry(const Chart::Series& series, std::string_view style) {
  if (!series.name.empty()) {
    plots_.push_back(
        fmt::format("keyentry {} title {}", style, gnuplot_label(series.name, kLegendWidth)));
    ++legend_entries_;
    widest_entry_ = std::max(widest_entry_, std::min(display_width(series.name), kLegendWidth));
  }
}

void Figure::note(std::string_view text, std::string_view placement) {
  commands_ +=
      fmt::format("set label {} {} front font ',11'\n", gnuplot_label(text, 40), placement);
}

std::string Figure::script(const std::filesystem::path& output) const {
  // The title and the legend get the whole width of the picture. By default gnuplot would align
  // them with the plot area, and they would run off the edge when the tick labels on the left are
  // long.
  const std::size_t columns = std::max<std::size_t>(1, kLegendWidth / (widest_entry_ + 5));
  const std::size_t rows = (legend_entries_ + columns - 1) / columns;
  const double legend_top = 12 + kTitleLineHeight * static_cast<double>(title_lines_.size());
  const double area_top = legend_top + kLegendLineHeight * static_cast<double>(rows) + 14;
  const double height = std::ceil(area_top + area_height_ + kBottomMargin);
  return fmt::format(
      "reset\nset encoding utf8\n"
      "set terminal svg size {},{} dynamic noenhanced font 'sans-serif,13' background '#ffffff'\n"
      "set output {}\n{}{}"
      "set label {} at screen 0.022,{:.5f} font 'sans-serif Bold,15' textcolor rgb '#1c2430'\n"
      "set key at screen 0.01,{:.5f} left top horizontal maxcols {}\n"
      "set tmargin at screen {:.5f}\nplot {}\nunset output\n",
      kPictureWidth, height, gnuplot_string(output.string()), kFigureStyle, commands_,
      title_lines_.empty() ? "''" : fmt::format("{}", fmt::join(title_lines_, R"(."\n".)")),
      1 - 20 / height, 1 - legend_top / height, columns, 1 - area_top / height,
      fmt::join(plots_, ", "));
}

}  // namespace lakesim
