#include "report/charts/canvas.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr double kPictureEdge = 12;
constexpr double kShadeKeyHeight = 10;

double pixels_for(std::string_view text) {
  return static_cast<double>(display_width(text)) * Canvas::kColumn;
}

// gnuplot copies "&#x" into SVG as it is, and XML has no place for the last two code points.
std::string svg_lettering(const std::string& text) {
  return gnuplot_string(absl::StrReplaceAll(
      text, {{"&#", "&\u200b#"}, {"\xef\xbf\xbe", "?"}, {"\xef\xbf\xbf", "?"}}));
}

std::string grid_lines(char axis, const AxisScale& scale) {
  std::vector<std::string> ticks;
  for (const AxisScale::Tick& tick : scale.ticks()) {
    ticks.push_back(fmt::format("'' {:.5f}", tick.position));
  }
  return fmt::format("set {0}tics scale 0 ({1})\nset grid {0}tics back lt 1 lc rgb '#e3e7eb'\n",
                     axis, fmt::join(ticks, ","));
}

}  // namespace

std::string gnuplot_string(std::string_view text) {
  // Digits are escaped too, or they would lengthen an octal escape before them.
  std::string literal = "\"";
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    literal += absl::ascii_isalpha(code) ? std::string(1, byte) : fmt::format("\\{:03o}", code);
  }
  return literal + '"';
}

Canvas::Canvas(const Chart& chart, double area_height) : area_height_(area_height) {
  top_ = kPictureEdge;
  for (const std::string& line : wrapped(shortened(chart.title, 150), 54)) {
    letterings_.push_back(
        {kPictureEdge, top_ + 10, line, "left font 'sans-serif Bold,15' tc rgb '#1c2430'"});
    top_ += 21;
  }
  top_ += 4;
  add_legend(chart);
  top_ += 14;
}

void Canvas::add_legend(const Chart& chart) {
  if (chart.kind == Chart::Kind::heat_map) {
    return;
  }
  const bool lines = chart.kind == Chart::Kind::line || chart.kind == Chart::Kind::step;
  const double sample = lines ? 24 : 12;
  double x = kWidth;
  for (const Chart::Series& series : chart.series) {
    if (series.name.empty()) {
      continue;
    }
    const std::string name = shortened(series.name, 56);
    const double width = sample + 6 + pixels_for(name);
    if (x + width > kWidth - kPictureEdge) {
      x = kPictureEdge;
      top_ += kLine;
    }
    const bool marked = has_markers(chart, series);
    const std::string marker =
        lines && !marked
            ? ""
            : fmt::format("point pt {} ps {} lc rgb {}", marked ? series.look.marker : 5,
                          lines ? 0.8 : 1.1, gnuplot_string(series.look.colour));
    letterings_.push_back({x + sample / 2, top_ - kLine / 2, "", marker,
                           lines ? std::optional(series.look) : std::nullopt});
    letterings_.push_back({x + sample + 6, top_ - kLine / 2, name, "left"});
    x += width + 14;
  }
}

void Canvas::left_axis(AxisScale scale, std::string_view label, bool grid, double right) {
  scale.thin(area_height_, grid ? 28 : kLine, 0);
  double widest = 0;
  for (const AxisScale::Tick& tick : scale.ticks()) {
    widest = std::max(widest, pixels_for(tick.label));
  }
  left_ = kPictureEdge + (label.empty() ? 0 : kLine + 4) + widest + 10;
  right_ = right;
  for (const AxisScale::Tick& tick : scale.ticks()) {
    letterings_.push_back(
        {left_ - 8, top_ + (1 - tick.position) * area_height_, tick.label, "right"});
  }
  letterings_.push_back(
      {kPictureEdge + 6, top_ + area_height_ / 2, shortened(label, 42), "center rotate by 90"});
  commands_ += grid ? grid_lines('y', scale) : "";
}

void Canvas::bottom_axis(AxisScale scale, std::string_view label, bool grid) {
  scale.thin(area_width(), 8, kColumn);
  const double base = top_ + area_height_;
  for (const AxisScale::Tick& tick : scale.ticks()) {
    const double x =
        std::min(left_ + tick.position * area_width(), kWidth - 2 - pixels_for(tick.label) / 2);
    letterings_.push_back({x, base + 15, tick.label, "center"});
  }
  const std::string text = shortened(label, 64);
  letterings_.push_back(
      {std::min(left_ + area_width() / 2, kWidth - kPictureEdge - pixels_for(text) / 2), base + 37,
       text, "center"});
  bottom_ = 54;
  commands_ += grid ? grid_lines('x', scale) : "";
}

void Canvas::shade_key(AxisScale scale, std::string_view label) {
  scale.thin(area_width(), 8, kColumn);
  shade_key_at_ = top_ + area_height_ + bottom_ + 6;
  for (const AxisScale::Tick& tick : scale.ticks()) {
    letterings_.push_back(
        {left_ + tick.position * area_width(), shade_key_at_ + 23, tick.label, "center"});
  }
  letterings_.push_back(
      {left_ + area_width() / 2, shade_key_at_ + 43, shortened(label, 50), "center"});
  bottom_ += 64;
}

void Canvas::layer(std::string_view data, std::string_view style) {
  if (data.find_first_not_of('\n') != std::string_view::npos) {
    commands_ += fmt::format("$layer{} << END\n{}END\n", layers_.size(), data);
    layers_.push_back(fmt::format("$layer{} {}", layers_.size(), style));
  }
}

void Canvas::note(double x, double y, std::string_view text, std::string_view style) {
  commands_ += fmt::format("set label {} at graph {:.5f},{:.5f} front font 'sans-serif,11' {}\n",
                           svg_lettering(shortened(text, 40)), x, y, style);
}

std::string Canvas::script(const std::filesystem::path& output) const {
  const double height = std::ceil(top_ + area_height_ + bottom_);
  const auto up = [&](double y) { return 1 - y / height; };
  std::string script = fmt::format(
      "reset\nset encoding utf8\n"
      "set terminal svg size {},{} dynamic noenhanced font 'sans-serif,13' background "
      "'#ffffff'\n"
      "set output {}\n"
      "unset key\nunset tics\nunset colorbox\nset border 0\nset xrange [0:1]\nset yrange "
      "[0:1]\nset cbrange [0:1]\n"
      "set lmargin at screen {:.5f}\nset rmargin at screen {:.5f}\nset tmargin at screen "
      "{:.5f}\nset bmargin at screen {:.5f}\n",
      kWidth, height, gnuplot_string(output.string()), left_ / kWidth, 1 - right_ / kWidth,
      up(top_), up(top_ + area_height_));
  if (shade_key_at_ > 0) {
    script += fmt::format(
        "set palette maxcolors 48 defined (0 '#f3f8fc', 1 '#b3d3ea', 2 '#4f97c9', 3 '#175c9e', 4 "
        "'#0a2a57')\n"
        "set colorbox horizontal user origin {:.5f},{:.5f} size {:.5f},{:.5f} noborder\n",
        left_ / kWidth, up(shade_key_at_ + kShadeKeyHeight), area_width() / kWidth,
        kShadeKeyHeight / height);
  } else {
    script += "set border 1 back lc rgb '#8a94a0'\n";
  }
  for (const Lettering& one : letterings_) {
    script += fmt::format("set label {} at screen {:.5f},{:.5f} front {} {}\n",
                          svg_lettering(one.text), one.x / kWidth, up(one.y), one.style,
                          one.style.find(" tc ") == std::string::npos ? "tc rgb '#46505c'" : "");
    if (one.line) {
      script += fmt::format(
          "set arrow from screen {0:.5f},{2:.5f} to screen {1:.5f},{2:.5f} nohead lw 2 dt {3} lc "
          "rgb {4}\n",
          (one.x - 12) / kWidth, (one.x + 12) / kWidth, up(one.y), one.line->dash,
          gnuplot_string(one.line->colour));
    }
  }
  return fmt::format("{}{}plot {}\nunset output\n", script, commands_,
                     fmt::join(layers_.empty() ? std::vector<std::string>{"NaN"} : layers_, ", "));
}

}  // namespace lakesim
