#include "io/csv.h"

#include <absl/strings/str_replace.h>
#include <boost/endian/conversion.hpp>
#include <boost/spirit/home/x3.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace lakesim {
namespace {

namespace x3 = boost::spirit::x3;

bool starts_formula(std::string_view text) {
  const auto first = text.find_first_not_of("' ");
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

// Visits each `letter` in `text`. Fields are too short for a call of memchr to pay, so this
// compares eight bytes at a time.
template <class Visit>
void each_position_of(char letter, std::string_view text, Visit visit) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  constexpr std::uint64_t kLowBits = 0x7f * kEachByte;
  const std::uint64_t letters = static_cast<unsigned char>(letter) * kEachByte;
  const char* at = text.data();
  const char* const end = at + text.size();
  for (; end - at >= 8; at += 8) {
    const std::uint64_t differences =
        boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(at)) ^ letters;
    // The top bit of each byte that does not differ.
    std::uint64_t matches = ~(((differences & kLowBits) + kLowBits) | differences | kLowBits);
    for (; matches != 0; matches &= matches - 1) {
      visit(at + std::countr_zero(matches) / 8);
    }
  }
  for (; at != end; ++at) {
    if (*at == letter) {
      visit(at);
    }
  }
}

}  // namespace

CsvReader::CsvReader(Input& input, char delimiter, bool quoting)
    : input_(&input),
      delimiter_(delimiter),
      quoting_(quoting),
      location_(input.location()),
      next_line_(location_.line + 1) {}

// Most records have no quotes, and splitting one takes a fraction of the grammar's time.
bool CsvReader::take_plain_line() {
  const std::string_view line = input_->peek_line();
  const std::string_view rest = without_line_ending(line);
  if (rest.size() == line.size() || (quoting_ && rest.find('"') != std::string_view::npos)) {
    return false;
  }
  fields_.clear();
  const char* start = rest.data();
  const auto end_field = [&](const char* stop) {
    const std::string_view field(start, stop);
    if (!field.empty() && (field.front() == ' ' || field.back() == ' ')) {
      keep_field(field.substr(std::min(field.find_first_not_of(' '), field.size())));
    } else {
      fields_.emplace_back(start, field.size());
    }
    start = stop + 1;
  };
  each_position_of(delimiter_, rest, end_field);
  end_field(rest.data() + rest.size());
  location_.line = next_line_++;
  ended_its_line_ = true;
  input_->consume(line.size());
  return true;
}

void CsvReader::keep_field(std::string_view field) {
  while (field.ends_with(' ')) {
    field.remove_suffix(1);
  }
  fields_.emplace_back(field.data(), field.size());
}

bool CsvReader::next() {
  while (take_plain_line() || take_any_record()) {
    if (std::ranges::any_of(fields_, [](std::string_view each) { return !each.empty(); })) {
      return true;
    }
  }
  return false;
}

bool CsvReader::take_any_record() {
  bool any_quoted = false;
  const auto keep = [this](auto& context) {
    const auto& match = x3::_attr(context);
    keep_field({match.begin(), match.end()});
  };
  const auto mark = [&](auto& /*context*/) { any_quoted = true; };
  const auto opening = x3::eps(quoting_) >> x3::lit('"');
  const auto quoted = opening >> *(~x3::char_('"') | x3::lit("\"\"")) >> -x3::lit('"')[mark];
  const auto bare = *(x3::char_ - x3::lit(delimiter_) - x3::lit('\n') - x3::lit('\r'));
  const auto field = *x3::lit(' ') >> x3::raw[(quoted >> *x3::lit(' ')) | bare][keep];
  const auto record = (field % x3::lit(delimiter_)) >> (x3::eol | x3::eoi);

  for (bool more = true;;) {
    const std::string_view window = input_->window();
    const char* at = window.data();
    const char* const end = at + window.size();
    fields_.clear();
    any_quoted = false;
    const bool parsed = x3::parse(at, end, record);
    if (parsed && at == end && more) {  // The record may go on past the window.
      more = input_->extend();
      continue;
    }
    if (window.empty()) {
      return false;
    }
    location_.line = next_line_++;
    const bool left_open = at == end && quoting_ && fields_.back().starts_with('"') &&
                           std::ranges::count(fields_.back(), '"') % 2 == 1;
    if (!parsed || left_open) {
      input_->consume(first_line_of(window).size());
      throw MalformedRecord(location_, left_open
                                           ? "a double quote is opened and never closed"
                                           : "text follows the closing double quote of a field");
    }
    input_->consume(at - window.data());
    ended_its_line_ = at[-1] == '\n' || at[-1] == '\r';
    if (any_quoted) {
      unquote_fields();
    }
    return true;
  }
}

void CsvReader::unquote_fields() {
  unquoted_.clear();
  unquoted_.reserve(fields_.back().data() + fields_.back().size() - fields_.front().data());
  for (std::string_view& field : fields_) {
    if (!field.starts_with('"')) {
      continue;
    }
    field = field.substr(1, field.size() - 2);
    next_line_ += count_line_endings(field);
    if (field.find('"') != std::string_view::npos) {
      const std::size_t start = unquoted_.size();
      for (auto at = field.find('"'); at != std::string_view::npos; at = field.find('"')) {
        unquoted_.append(field.substr(0, at + 1));
        field.remove_prefix(std::min(at + 2, field.size()));
      }
      unquoted_.append(field);
      field = std::string_view(unquoted_).substr(start);
    }
  }
}

std::string csv_record(std::span<const std::string> fields) {
  std::string record;
  for (const std::string& field : fields) {
    if (&field != fields.data()) {
      record += ',';
    }
    const bool plain = field.find_first_of(",;\t\"\r\n") == std::string::npos &&
                       !field.starts_with(' ') && !field.ends_with(' ');
    record += plain ? field : '"' + absl::StrReplaceAll(field, {{"\"", "\"\""}}) + '"';
  }
  return record + '\n';
}

std::string spreadsheet_text(std::string_view text) {
  return (starts_formula(text) ? "'" : "") + std::string(text);
}

std::string_view from_spreadsheet_text(std::string_view cell) {
  return cell.starts_with('\'') && starts_formula(cell) ? cell.substr(1) : cell;
}

}  // namespace lakesim
