#include "workloads/logs/formats/s3/object_versions.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "io/csv.h"
#include "io/json_input.h"

namespace lakesim {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool looks_like_iso_time(std::string_view text) {
  return text.size() >= 19 && text[4] == '-' && text[7] == '-' && text[13] == ':' &&
         text[16] == ':' && text.find('/') == std::string_view::npos;
}

// Digits, or what a spreadsheet makes of them: `5,800,000`, `5800000.0` or `5.8E+06`.
bool looks_like_size(std::string_view cell) {
  const auto is_of_number = [](char letter) {
    return absl::ascii_isdigit(letter) ||
           std::string_view(".,' Ee+\u00a0\u202f").find(letter) != std::string_view::npos;
  };
  return !cell.empty() && absl::ascii_isdigit(cell.front()) && absl::ascii_isdigit(cell.back()) &&
         std::ranges::all_of(cell, is_of_number) &&
         std::ranges::count_if(cell, absl::ascii_isdigit) < 16;
}

}  // namespace

// Cuts a listing in JSON into its entries, without holding more than one. They are the items of a
// top-level array, or of the arrays that are members of a top-level object.
class ListingEntries {
 public:
  explicit ListingEntries(Input& input) : input_(&input), location_(input.location()) {}

  // Valid until the next call. Throws InputError if the text ends within the listing.
  std::optional<std::string_view> next() {
    input_->consume(std::exchange(at_, 0));
    while (pass_plain_text()) {
      const char letter = input_->window()[at_];
      if (letter == '"') {
        pass_string();
      } else if (letter == '\n' || letter == '\r') {
        const bool is_second_of_pair = letter == '\n' && after_return_;
        line_ += is_second_of_pair ? 0 : 1;
      } else if (letter == '{' || letter == '[') {
        entry_depth_ = depth_ == 0 ? (letter == '{' ? 2 : 1) : entry_depth_;
        location_.line = depth_++ == entry_depth_ ? line_ : location_.line;
      } else if (--depth_ == entry_depth_) {
        return input_->window().substr(0, ++at_);
      }
      after_return_ = letter == '\r';
      ++at_;
      if (depth_ <= entry_depth_) {
        input_->consume(std::exchange(at_, 0));
      }
    }
    if (depth_ != 0) {
      refuse_unfinished();
    }
    return std::nullopt;
  }

  // The name of the list that holds the entry; empty for a top-level array.
  std::string_view list() const { return entry_depth_ == 2 ? std::string_view(list_) : ""; }

  const SourceLocation& location() const { return location_; }

 private:
  // Moves to the next quote, bracket or line ending; false at the end of the file. Between entries
  // the text is consumed, so that an entry starts the window.
  bool pass_plain_text() {
    static constexpr auto kStops = [] {
      std::array<bool, 256> stops{};
      for (const char letter : std::string_view("\"{}[]\r\n")) {
        stops[static_cast<unsigned char>(letter)] = true;
      }
      return stops;
    }();
    do {
      const std::string_view window = input_->window();
      std::size_t at = at_;
      while (at < window.size() && !kStops[static_cast<unsigned char>(window[at])]) {
        ++at;
      }
      after_return_ = after_return_ && at == at_;
      at_ = at;
      if (depth_ <= entry_depth_) {
        input_->consume(std::exchange(at_, 0));
      }
      if (at < window.size()) {
        return true;
      }
    } while (input_->extend());
    return false;
  }

  // Moves from a string's opening quote to its closing one.
  void pass_string() {
    const std::size_t start = at_ + 1;
    for (bool is_escaped = true; is_escaped;) {
      const std::size_t from = at_ + 1;
      while ((at_ = input_->window().find('"', from)) == std::string_view::npos) {
        if (!input_->extend()) {
          refuse_unfinished();
        }
      }
      const std::size_t backslashes = at_ - 1 - input_->window().find_last_not_of('\\', at_ - 1);
      is_escaped = backslashes % 2 == 1;
    }
    if (depth_ == 1) {
      list_ = input_->window().substr(start, at_ - start);
    }
  }

  [[noreturn]] void refuse_unfinished() const {
    throw InputError({location_.file, line_}, "is not valid JSON; it may be cut short");
  }

  Input* input_;
  SourceLocation location_;
  std::size_t at_ = 0;  // In the input's window.
  long line_ = 1;
  bool after_return_ = false;
  int depth_ = 0;
  int entry_depth_ = 1;
  std::string list_;
};

// `--query` lets users choose the names and order of a version's fields, so a field whose name
// says nothing is known by its value.
class VersionFields {
 public:
  // Throws InputError, with no place.
  void read(std::span<const JsonPart> fields, ObjectVersion& version) {
    version.key.clear();
    version.version_id.clear();
    version.size.reset();
    std::optional<Timestamp> time;
    unnamed_.clear();
    names_.resize(std::max(names_.size(), fields.size()));
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const JsonPart& field = fields[i];
      const Meaning meaning = names_[i].meaning_of(field.name);
      if (meaning == Meaning::key) {
        version.key = field.text;
      } else if (meaning == Meaning::version_id) {
        version.version_id = field.text;
      } else if (meaning == Meaning::unused || says_nothing(field)) {
        continue;
      } else if (!time && (meaning == Meaning::time || looks_like_iso_time(field.text))) {
        time = times_.parse(field.text);
      } else if (!version.size &&
                 (meaning == Meaning::size || field.kind == JsonPart::Kind::number)) {
        version.size = size_in_cell(field.text, DecimalMark::unknown);
      } else {
        unnamed_.push_back(field.text);
      }
    }
    if (!time) {
      throw InputError("a version has no time; keep LastModified in the listing");
    }
    version.time = *time;
    name_by_look(version);
  }

 private:
  enum class Meaning : std::uint8_t { unknown, key, version_id, time, size, unused };

  // The name of the field at one position. It is nearly always that of the entry before.
  struct FieldName {
    std::string name;
    Meaning meaning = Meaning::unknown;

    Meaning meaning_of(std::string_view field) {
      if (field != name) {
        name = field;
        const std::string folded = folded_name(field);
        meaning = is_among(folded, {"key", "name", "path", "file", "object"}) ? Meaning::key
                  : is_among(folded, {"versionid", "version", "id", "vid"})   ? Meaning::version_id
                  : is_among(folded, {"etag", "storageclass", "islatest"})    ? Meaning::unused
                  : folded == "lastmodified"                                  ? Meaning::time
                  : folded == "size"                                          ? Meaning::size
                                                                              : Meaning::unknown;
      }
      return meaning;
    }
  };

  static bool says_nothing(const JsonPart& field) {
    return (field.kind != JsonPart::Kind::string && field.kind != JsonPart::Kind::number) ||
           field.text.empty() || field.text.starts_with('"') ||
           (absl::ascii_isupper(field.text.front()) &&
            is_among(field.text, {"True", "False", "None", "STANDARD", "STANDARD_IA", "ONEZONE_IA",
                                  "INTELLIGENT_TIERING", "GLACIER", "GLACIER_IR", "DEEP_ARCHIVE",
                                  "REDUCED_REDUNDANCY", "FULL_OBJECT", "COMPOSITE"}));
  }

  // S3's version ids are 32 letters, digits, points and underscores. A key has a folder or a point.
  void name_by_look(ObjectVersion& version) const {
    for (const std::string_view text : unnamed_) {
      const bool like_key = text.find('/') != std::string_view::npos ||
                            (text.size() != 32 && text.find('.') != std::string_view::npos);
      if (version.key.empty() && (like_key || !version.version_id.empty())) {
        version.key = text;
      } else if (version.version_id.empty()) {
        version.version_id = text;
      }
    }
  }

  TimeParser times_;
  std::vector<FieldName> names_;
  std::vector<std::string_view> unnamed_;
};

class ObjectVersions::Reader {
 public:
  explicit Reader(Input& input) {
    const std::string_view start = without_blanks(input.peek(1024));
    if (start.starts_with('{') || start.starts_with('[') || start == "null") {
      entries_.emplace(input);
    } else {
      // The client quotes only ETags, but a spreadsheet may have quoted every cell.
      const std::string_view first = without_blanks(first_line_of(start));
      lines_.emplace(input, '\t', first.find("\"\t\"") != std::string_view::npos);
    }
  }

  bool next() { return entries_ ? next_json_entry() : next_text_line(); }
  const ObjectVersion& current() const { return version_; }
  const SourceLocation& location() const {
    return entries_ ? entries_->location() : lines_->location();
  }

 private:
  bool next_json_entry() {
    while (const auto entry = entries_->next()) {
      const std::string_view list = entries_->list();
      if (list == "Contents") {
        throw InputError(SourceLocation{location().file},
                         "is the output of list-objects; use list-object-versions");
      }
      if (is_among(list, {"", "Versions", "DeleteMarkers"})) {
        version_.is_delete_marker = list == "DeleteMarkers";
        fields_.read(json_.parse(*entry), version_);
        return true;
      }
    }
    return false;
  }

  bool next_text_line() {
    while (lines_->next()) {
      // Without --query each line starts with the name of its list.
      const auto cells = lines_->fields();
      const std::string_view list = cells.front();
      const bool has_time = std::ranges::any_of(cells, looks_like_iso_time);
      const bool is_labelled = is_among(list, {"VERSIONS", "DELETEMARKERS"});
      if (!has_time && is_among(list, {"OWNER", "COMMONPREFIXES", "CHECKSUMALGORITHM",
                                       "RESTORESTATUS", "None"})) {
        continue;
      }
      if (!is_labelled && has_labels_) {
        continue;  // The listing's own fields, such as its prefix.
      }
      has_labels_ = is_labelled;
      split_text_line(cells.subspan(is_labelled ? 1 : 0));
      if (cells_.size() > 2 || has_time || has_versions_) {
        version_.is_delete_marker = list == "DELETEMARKERS";
        fields_.read(cells_, version_);
        has_versions_ = true;
        return true;
      }
      preamble_ = location();
    }
    if (preamble_ && !has_versions_) {
      throw InputError(*preamble_, "is not the output of aws s3api list-object-versions");
    }
    return false;
  }

  void split_text_line(std::span<const std::string_view> cells) {
    cells_.clear();
    for (const std::string_view cell : cells) {
      cells_.push_back(
          {{}, cell, looks_like_size(cell) ? JsonPart::Kind::number : JsonPart::Kind::string});
    }
    if (!has_labels_) {
      return;
    }
    const auto time = std::ranges::find_if(cells_, looks_like_iso_time, &JsonPart::text);
    if (time != cells_.begin() && time != cells_.end()) {
      (time - 1)->name = "Key";  // The fields are in alphabetical order.
      cells_.back().name = "VersionId";
    }
  }

  ObjectVersion version_;
  VersionFields fields_;

  // For JSON:
  std::optional<ListingEntries> entries_;
  JsonParser json_;

  // For text:
  std::optional<CsvReader> lines_;
  std::vector<JsonPart> cells_;
  bool has_labels_ = false;
  bool has_versions_ = false;
  std::optional<SourceLocation> preamble_;
};

ObjectVersions::ObjectVersions(Input& input) : reader_(std::make_unique<Reader>(input)) {}
ObjectVersions::~ObjectVersions() = default;

bool ObjectVersions::next() { return reader_->next(); }
const ObjectVersion& ObjectVersions::current() const { return reader_->current(); }
const SourceLocation& ObjectVersions::location() const { return reader_->location(); }

std::vector<ObjectVersion> read_object_versions(Input& input) {
  std::vector<ObjectVersion> versions;
  ObjectVersions listing(input);
  at_location(listing.location(), "", [&] {
    while (listing.next()) {
      versions.push_back(listing.current());
    }
  });
  // The listing has the newest first, which decides between versions of the same second.
  if (!std::ranges::is_sorted(versions, {}, &ObjectVersion::time) ||
      (!versions.empty() && versions.front().time == versions.back().time)) {
    std::ranges::reverse(versions);
    std::ranges::stable_sort(versions, {}, &ObjectVersion::time);
  }
  return versions;
}

}  // namespace lakesim
