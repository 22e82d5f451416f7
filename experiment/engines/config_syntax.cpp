#include "experiment/engines/config_syntax.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include <algorithm>

namespace lakesim {
namespace {

// A position in a file's text that counts the lines it passes.
class ConfigCursor {
 public:
  explicit ConfigCursor(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  bool at(std::string_view text) const { return rest_.starts_with(text); }
  bool at_any(std::string_view letters) const {
    return !at_end() && letters.find(rest_.front()) != std::string_view::npos;
  }
  long line() const { return line_; }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    line_ += std::ranges::count(taken, '\n');
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool skip(std::string_view text) { return at(text) && !take(text.size()).empty(); }
  std::string_view take_while(std::string_view letters) {
    return take(rest_.find_first_not_of(letters));
  }
  std::string_view take_until_any(std::string_view letters) {
    return take(rest_.find_first_of(letters));
  }

  // Moves past the next `text`. It is false if there is none.
  bool skip_past(std::string_view text) {
    take(rest_.find(text));
    return skip(text);
  }

 private:
  std::string_view rest_;
  long line_ = 1;
};

constexpr std::string_view kConfigBlanks = " \t\f";
constexpr std::string_view kConfigSpaces = " \t\f\r\n";

void skip_line_end(ConfigCursor& cursor) {
  cursor.skip("\r");
  cursor.skip("\n");
}

// A backslash at the end of a line joins the next line to it, without that line's indentation.
bool skip_continuation(ConfigCursor& cursor) {
  if (!cursor.at("\\\n") && !cursor.at("\\\r")) {
    return false;
  }
  cursor.take(1);
  skip_line_end(cursor);
  cursor.take_while(kConfigBlanks);
  return true;
}

void skip_property_blanks(ConfigCursor& cursor) {
  do {
    cursor.take_while(kConfigBlanks);
  } while (skip_continuation(cursor));
}

// The letter that follows a backslash. No name or value that lakesim reads is outside ASCII.
char escaped_letter(ConfigCursor& cursor) {
  if (cursor.skip("u")) {
    int code = 0;
    const bool is_ascii = absl::SimpleHexAtoi(std::string(cursor.take(4)), &code) && code < 128;
    return is_ascii ? static_cast<char>(code) : '?';
  }
  const char letter = cursor.take(1).front();
  const std::size_t control = std::string_view("tnrf").find(letter);
  return control == std::string_view::npos ? letter : "\t\n\r\f"[control];
}

// A name or value, up to the first of `ends` that is not escaped.
std::string take_property_text(ConfigCursor& cursor, std::string_view ends) {
  std::string text;
  while (!cursor.at_end() && !cursor.at_any(ends)) {
    if (skip_continuation(cursor)) {
      continue;
    }
    if (!cursor.skip("\\")) {
      text += cursor.take(1);
    } else if (!cursor.at_end()) {
      text += escaped_letter(cursor);
    }
  }
  return text;
}

std::vector<ConfigEntry> java_properties(std::string_view text) {
  std::vector<ConfigEntry> entries;
  ConfigCursor cursor(text);
  for (cursor.take_while(kConfigSpaces); !cursor.at_end(); cursor.take_while(kConfigSpaces)) {
    if (cursor.at_any("#!")) {
      cursor.take_until_any("\r\n");
      continue;
    }
    ConfigEntry& entry = entries.emplace_back(ConfigEntry{.line = cursor.line()});
    entry.name = take_property_text(cursor, "=: \t\f\r\n");
    skip_property_blanks(cursor);
    cursor.take(cursor.at_any("=:") ? 1 : 0);
    skip_property_blanks(cursor);
    entry.value = take_property_text(cursor, "\r\n");
  }
  return entries;
}

class SqlAssignments {
 public:
  SqlAssignments(std::string_view text, const std::string& file) : cursor_(text), file_(&file) {}

  // A query's SETTINGS clause overrides its parameter group, so the group's entries come first.
  std::vector<ConfigEntry> read() {
    std::vector<ConfigEntry> in_group;
    std::vector<ConfigEntry> assigned;
    for (skip_spaces_and_comments(); !cursor_.at_end(); skip_spaces_and_comments()) {
      if (cursor_.skip("<")) {
        read_element(in_group);
      } else if (cursor_.at_any(kQuotes) || cursor_.at_any(kNameLetters)) {
        assigned.push_back(assignment());
      } else {
        cursor_.take(1);
      }
    }
    in_group.insert(in_group.end(), assigned.begin(), assigned.end());
    return in_group;
  }

 private:
  static constexpr std::string_view kQuotes = "\"'`";
  static constexpr std::string_view kNameLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";

  void skip_spaces_and_comments() {
    while (true) {
      cursor_.take_while(kConfigSpaces);
      const long line = cursor_.line();
      if (cursor_.at("--") || cursor_.at("#")) {
        cursor_.take_until_any("\n");
      } else if (!cursor_.at("/*") && !cursor_.at("<!--")) {
        return;
      } else if (!cursor_.skip_past(cursor_.at("/*") ? "*/" : "-->")) {
        throw InputError({*file_, line}, "this comment is never closed");
      }
    }
  }

  std::string quoted_text() {
    const long line = cursor_.line();
    const std::string_view mark = cursor_.take(1);
    std::string text;
    while (!cursor_.skip(mark)) {
      if (cursor_.at_end()) {
        throw InputError({*file_, line}, "a quote on this line is never closed");
      }
      cursor_.skip("\\");
      text += cursor_.take(1);
    }
    return text;
  }

  ConfigEntry assignment() {
    ConfigEntry entry{.line = cursor_.line()};
    const bool is_quoted = cursor_.at_any(kQuotes);
    entry.name = is_quoted ? quoted_text() : std::string(cursor_.take_while(kNameLetters));
    skip_spaces_and_comments();
    if (cursor_.skip("=")) {
      // In fe.conf, a line that ends after its = has an empty value.
      cursor_.take_while(is_quoted ? kConfigSpaces : kConfigBlanks);
      entry.value = cursor_.at_any(kQuotes) ? quoted_text()
                                            : std::string(cursor_.take_until_any(" \t\r\n,;)"));
    }
    return entry;
  }

  // Requires that the cursor has just passed a `<`.
  void read_element(std::vector<ConfigEntry>& entries) {
    const std::string name(cursor_.take_while(kNameLetters));
    ConfigCursor after = cursor_;
    if (after.skip(">")) {
      const std::string_view value = after.take_until_any("<");
      if (after.skip("</" + name + ">")) {
        entries.push_back({name, std::string(value), cursor_.line()});
        cursor_ = after;
        return;
      }
    }
    if (cursor_.skip("/")) {  // The name in a closing tag is no entry.
      cursor_.take_while(kNameLetters);
    } else {
      entries.push_back({name, std::nullopt, cursor_.line()});
    }
  }

  ConfigCursor cursor_;
  const std::string* file_;
};

}  // namespace

std::vector<ConfigEntry> config_entries(std::string_view text, ConfigSyntax syntax,
                                        const std::string& file) {
  if (syntax == ConfigSyntax::java_properties) {
    std::vector<ConfigEntry> entries = java_properties(text);
    const auto first = std::ranges::find_if(
        entries, [](const ConfigEntry& entry) { return !entry.name.starts_with("--"); });
    if (first == entries.end() || !absl::EqualsIgnoreCase(first->name, "create")) {
      return entries;
    }
  }
  return SqlAssignments(text, file).read();
}

}  // namespace lakesim
