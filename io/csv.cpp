#include "io/csv.h"

#include <absl/strings/str_replace.h>
#include <boost/spirit/home/x3.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace lakesim {
namespace {

namespace x3 = boost::spirit::x3;

bool starts_formula(std::string_view text) {
  const auto first = text.find_first_not_of("' ");
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

// Fields are too short for a call of memchr to pay, so a line is searched 64 bytes at a time.
class ByteBlock {
 public:
  static constexpr std::size_t kSize = 64;

  // A text that is shorter is copied, and filled up with zeros.
  explicit ByteBlock(std::string_view text) : bytes_(text.data()) {
    if (text.size() < kSize) [[unlikely]] {
      filled_up_ = {};
      text.copy(filled_up_.data(), text.size());
      bytes_ = filled_up_.data();
    }
  }
  ByteBlock(const ByteBlock&) = delete;
  ByteBlock& operator=(const ByteBlock&) = delete;

  // A bit for each byte that is one of the letters. The first byte has the lowest bit.
  template <class... Letters>
  std::uint64_t positions_of(Letters... letters) const {
    std::uint64_t positions = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kSize; at += sizeof(__m128i)) {
      const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&bytes_[at]));
      const int found = _mm_movemask_epi8((_mm_cmpeq_epi8(part, _mm_set1_epi8(letters)) | ...));
      positions |= static_cast<std::uint64_t>(found) << at;
    }
#else
    for (std::size_t at = 0; at < kSize; ++at) {
      positions |= std::uint64_t{((bytes_[at] == letters) || ...)} << at;
    }
#endif
    return positions;
  }

 private:
  const char* bytes_;
  std::array<char, kSize> filled_up_;
};

std::string_view without_spaces(std::string_view field) {
  while (field.starts_with(' ')) {
    field.remove_prefix(1);
  }
  while (field.ends_with(' ')) {
    field.remove_suffix(1);
  }
  return field;
}

}  // namespace

CsvReader::CsvReader(Input& input, char delimiter, bool quoting)
    : input_(&input),
      delimiter_(delimiter),
      quoting_(quoting),
      location_(input.location()),
      next_line_(location_.line + 1) {}

// Cuts the window into fields up to its first line ending or quote, and returns where that is. It
// returns the window's size if there is none.
[[gnu::flatten]] std::size_t CsvReader::split_plain_text(std::string_view window) {
  fields_.clear();
  const char* start = window.data();
  for (std::size_t at = 0; at < window.size(); at += ByteBlock::kSize) {
    const ByteBlock block(window.substr(at));
    const std::uint64_t stops = block.positions_of('\n', '\r', quoting_ ? '"' : '\n');
    const std::uint64_t first_stop = stops & -stops;
    const std::uint64_t before_stop = first_stop - 1;
    std::uint64_t ends = (block.positions_of(delimiter_) & before_stop) | first_stop;
    has_spaces_ = (at > 0 && has_spaces_) || (block.positions_of(' ') & before_stop) != 0;
    for (; ends != 0; ends &= ends - 1) {
      const char* const end = window.data() + at + std::countr_zero(ends);
      fields_.emplace_back(start, end);
      start = end + 1;
    }
    if (stops != 0) {
      return at + std::countr_zero(stops);
    }
  }
  return window.size();
}

// Most records have no quotes, and splitting one takes a fraction of the grammar's time.
bool CsvReader::take_plain_line() {
  std::string_view window = input_->window();
  std::size_t stop = split_plain_text(window);

  // The line may go on past the window, if only with the LF of a CRLF.
  while (stop == window.size() || (stop + 1 == window.size() && window[stop] == '\r')) {
    const bool is_extended = input_->extend();
    window = input_->window();
    stop = split_plain_text(window);
    if (!is_extended) {
      break;
    }
  }
  if (stop == window.size() || window[stop] == '"') {
    return false;
  }
  if (has_spaces_) {
    std::ranges::transform(fields_, fields_.begin(), without_spaces);
  }
  location_.line = next_line_++;
  ended_its_line_ = true;
  input_->consume(stop + (window.substr(stop).starts_with("\r\n") ? 2 : 1));
  return true;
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
    fields_.push_back(without_spaces({match.begin(), match.end()}));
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
