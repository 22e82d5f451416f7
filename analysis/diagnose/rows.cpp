#include "analysis/diagnose/rows.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>
#include <vector>

namespace lakesim {
namespace {

constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

struct TextRow {
  std::int64_t start = 0;
  std::string_view text;  // Trimmed; valid until the input moves.
};

// Trims as Java's String.trim does, because Spark uses that to find blank lines.
std::string_view java_trimmed(std::string_view line) {
  const auto is_blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
  while (!line.empty() && is_blank(line.front())) {
    line.remove_prefix(1);
  }
  while (!line.empty() && is_blank(line.back())) {
    line.remove_suffix(1);
  }
  return line;
}

// `offset` counts the bytes consumed. The LF of a CRLF is passed over as a blank line.
std::optional<TextRow> next_text_row(Input& input, std::int64_t& offset) {
  for (std::size_t length = 0;;) {
    const std::string_view window = input.window();
    length = std::find_if(window.begin() + length, window.end(),
                          [](char letter) { return letter == '\n' || letter == '\r'; }) -
             window.begin();
    if (length == window.size() && input.extend()) {
      continue;
    }
    if (input.window().empty()) {
      return std::nullopt;
    }
    std::string_view line = input.window().substr(0, length);
    if (offset == 0 && line.starts_with(kUtf8Mark)) {
      line.remove_prefix(kUtf8Mark.size());
    }
    const TextRow row{offset, java_trimmed(line)};
    const std::size_t used = std::min(length + 1, input.window().size());
    input.consume(used);
    offset += static_cast<std::int64_t>(used);
    if (!row.text.empty()) {
      return row;
    }
    length = 0;
  }
}

void require_line_text(Input& input) {
  const std::string_view start = input.peek(4096);
  const bool has_nul = start.find('\0') != std::string_view::npos;
  if (has_nul && (start.starts_with("PAR1") || start.starts_with("ORC"))) {
    throw InputError({input.location().file},
                     "this is Parquet or ORC; diagnose reads CSV and JSON Lines. `lakesim race` "
                     "computes what a listed length does to these formats");
  }
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    throw InputError({input.location().file},
                     "this is UTF-16; give the object's own bytes, as `aws s3 cp` saves them");
  }
}

// A writer may quote a header that the source did not, or change its case or delimiter.
std::string header_letters(std::string_view line) {
  std::string letters;
  for (const char letter : line) {
    if (std::string_view("\"' ,;|\t").find(letter) == std::string_view::npos) {
      letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
  }
  return letters;
}

std::vector<std::filesystem::path> output_parts(const std::filesystem::path& output) {
  std::error_code error;
  if (!std::filesystem::is_directory(output, error)) {
    return {output};
  }
  std::vector<std::filesystem::path> parts;
  for (const auto& entry : std::filesystem::directory_iterator(output, error)) {
    const std::string name = entry.path().filename().string();
    // Spark passes over these too: _SUCCESS, and checksums.
    if (name.starts_with('_') || name.starts_with('.')) {
      continue;
    }
    if (entry.is_directory()) {
      throw InputError({output.string()}, "holds folders; count its rows and give --rows");
    }
    parts.push_back(entry.path());
  }
  if (parts.empty()) {
    throw InputError({output.string()}, error ? error.message() : "holds no part files");
  }
  return parts;
}

}  // namespace

ObjectText::ObjectText(const std::filesystem::path& path, bool has_header)
    : path_(path), input_(path, Input::Content::bytes) {
  require_line_text(input_);
  if (const auto row = has_header ? next_text_row(input_, offset_) : std::nullopt) {
    header_ = header_letters(row->text);
  }
}

ReturnedRows ObjectText::rows_in_output(const std::filesystem::path& output) const {
  ReturnedRows returned{.fingerprint = 0};
  for (const std::filesystem::path& part : output_parts(output)) {
    Input input(part);
    require_line_text(input);
    std::int64_t offset = 0;
    for (bool is_first = true; const auto row = next_text_row(input, offset); is_first = false) {
      if (!is_first || header_letters(row->text) != header_) {
        ++returned.count;
        *returned.fingerprint += std::hash<std::string_view>{}(row->text);
      }
    }
  }
  return returned;
}

ObjectSurvey ObjectText::survey(std::int64_t rows_returned) {
  ObjectSurvey survey;
  const std::array<Bytes*, 4> starts{&survey.previous_row, &survey.last_row, &survey.next_row,
                                     &survey.row_after_next};
  const std::int64_t first_wanted = rows_returned - 2;
  for (; const auto row = next_text_row(input_, offset_); ++survey.rows) {
    if (survey.rows < rows_returned) {
      survey.fingerprint += std::hash<std::string_view>{}(row->text);
    }
    const std::int64_t index = survey.rows - first_wanted;
    if (index >= 0 && index < std::ssize(starts)) {
      *starts[index] = {row->start};
    }
  }
  survey.size = {offset_};
  for (std::int64_t index = std::max<std::int64_t>(0, survey.rows - first_wanted);
       index < std::ssize(starts); ++index) {
    *starts[index] = survey.size;
  }

  std::error_code error;
  const Bytes stored{static_cast<std::int64_t>(std::filesystem::file_size(path_, error))};
  if (!error && stored != survey.size) {
    survey.compressed_size = stored;
  }
  return survey;
}

}  // namespace lakesim
