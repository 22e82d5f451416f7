#include "report/text/table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr std::size_t kColumnGap = 2;
constexpr std::size_t kWidestFigure = 36;
constexpr std::size_t kRoomForLabels = 44;  // They keep this much even if figures must move down.
constexpr std::size_t kNarrowestLabel = 4;

std::size_t width_with_gaps(std::span<const std::size_t> widths) {
  return std::accumulate(widths.begin(), widths.end(), widths.size() * kColumnGap);
}

bool runs_across(const TextTable& table, std::size_t fields, std::size_t column) {
  return fields < table.headings.size() && column + 1 == fields;
}

// Wide enough for every field, and for the heading on two lines.
std::size_t natural_width(const TextTable& table, std::size_t column) {
  std::size_t width = 2;
  for (const auto& row : table.rows) {
    if (column < row.size() && !runs_across(table, row.size(), column)) {
      width = std::max(width, display_width(row[column].text));
    }
  }
  const std::string& heading = table.headings[column];
  for (const auto word : absl::StrSplit(heading, ' ')) {
    width = std::max(width, display_width({word.data(), word.size()}));
  }
  while (wrapped(heading, width).size() > 2 && width < kWidestFigure) {
    ++width;
  }
  return column < table.labels ? std::min(width, kTerminalWidth) : std::min(width, kWidestFigure);
}

std::vector<std::size_t> natural_widths(const TextTable& table) {
  std::vector<std::size_t> widths;
  widths.reserve(table.headings.size());
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    widths.push_back(natural_width(table, column));
  }
  return widths;
}

std::vector<std::size_t> column_widths(const TextTable& table) {
  std::vector<std::size_t> widths = natural_widths(table);
  const auto labels = std::span(widths).first(std::min(table.labels, widths.size()));
  const std::size_t figures = width_with_gaps(std::span(widths).subspan(labels.size()));
  const std::size_t whole = kTerminalWidth + kColumnGap;
  const std::size_t room = std::max(kRoomForLabels, whole - std::min(figures, whole));
  while (width_with_gaps(labels) > room) {
    std::size_t& widest = *std::ranges::max_element(labels);
    if (widest <= kNarrowestLabel) {
      break;
    }
    --widest;
  }
  return widths;
}

class TablePart {
 public:
  TablePart(const TextTable& table, std::span<const std::size_t> widths,
            std::span<const std::size_t> columns)
      : table_(&table), widths_(widths), columns_(columns) {}

  std::string text() const {
    std::string text = headings();
    text += line([&](std::size_t column) { return std::string(widths_[column], '-'); });
    for (const auto& row : table_->rows) {
      if (row.size() == 1 && table_->headings.size() > 1) {
        text += paragraph(row.front().text);
      } else {
        text += line([&](std::size_t column) { return row[column].text; }, row.size());
      }
    }
    return text;
  }

 private:
  std::string headings() const {
    std::size_t height = 0;
    for (const std::size_t column : columns_) {
      height = std::max(height, wrapped(table_->headings[column], widths_[column]).size());
    }
    std::string text;
    for (; height > 0; --height) {
      text += line([&](std::size_t column) {
        const auto lines = wrapped(table_->headings[column], widths_[column]);
        return lines.size() < height ? "" : lines[lines.size() - height];
      });
    }
    return text;
  }

  template <class TextOf>
  std::string line(const TextOf& text_of, std::size_t fields = std::string::npos) const {
    std::string line;
    for (const std::size_t column : columns_) {
      if (column >= fields) {
        break;
      }
      if (runs_across(*table_, fields, column)) {
        line += text_of(column);
        break;
      }
      const std::string text = shortened(text_of(column), widths_[column]);
      const std::string padding(widths_[column] - display_width(text), ' ');
      line += column < table_->labels ? text + padding : padding + text;
      line.append(kColumnGap, ' ');
    }
    absl::StripTrailingAsciiWhitespace(&line);
    return shortened(line, kTerminalWidth) + '\n';
  }

  const TextTable* table_;
  std::span<const std::size_t> widths_;
  std::span<const std::size_t> columns_;
};

}  // namespace

std::size_t plain_width(const TextTable& table) {
  return std::max(width_with_gaps(natural_widths(table)), kColumnGap) - kColumnGap;
}

std::string plain_table(const TextTable& table) {
  const std::vector<std::size_t> widths = column_widths(table);
  const std::size_t labels = std::min(table.labels, widths.size());
  std::string text;
  std::size_t next = labels;
  do {
    std::vector<std::size_t> columns(labels);
    std::iota(columns.begin(), columns.end(), 0);
    std::size_t used = width_with_gaps(std::span(widths).first(labels));
    for (; next < widths.size() &&
           (columns.size() == labels || used + widths[next] <= kTerminalWidth);
         ++next) {
      columns.push_back(next);
      used += widths[next] + kColumnGap;
    }
    text += (text.empty() ? "" : "\n") + TablePart(table, widths, columns).text();
  } while (next < widths.size());
  return text;
}

}  // namespace lakesim
