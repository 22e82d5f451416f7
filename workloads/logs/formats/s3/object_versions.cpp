#include "workloads/logs/formats/s3/object_versions.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "base/text.h"
#include "io/csv.h"
#include "io/json_input.h"

namespace lakesim {
namespace {

using VersionVisitor = std::function<void(ObjectVersion&)>;

// Cuts a listing in JSON into its entries, without holding more than one. They are the items of a
// top-level array, or of the arrays that are members of a top-level object.
class ListingEntries {
 public:
  explicit ListingEntries(Input& input) : input_(&input) {}

  // Valid until the next call. Throws InputError if the text ends within the listing.
  std::optional<std::string_view> next() {
    input_->consume(std::exchange(at_, 0));
    while (at_ < input_->window().size() || input_->extend()) {
      const char letter = input_->window()[at_];
      if (letter == '"') {
        pass_string();
      } else if (letter == '{' || letter == '[') {
        entry_depth_ = depth_ == 0 ? (letter == '{' ? 2 : 1) : entry_depth_;
        ++depth_;
      } else if ((letter == '}' || letter == ']') && --depth_ == entry_depth_) {
        return input_->window().substr(0, ++at_);
      }
      ++at_;
      if (depth_ <= entry_depth_) {
        input_->consume(std::exchange(at_, 0));
      }
    }
    if (depth_ != 0) {
      throw InputError("is not valid JSON; it may be cut short");
    }
    return std::nullopt;
  }

  // The name of the list that holds the entry; empty for a top-level array.
  std::string_view list() const { return entry_depth_ == 2 ? std::string_view(list_) : ""; }

 private:
  // Moves from a string's opening quote to its closing one.
  void pass_string() {
    const std::size_t start = ++at_;
    for (bool is_escaped = false;; ++at_) {
      if (at_ == input_->window().size() && !input_->extend()) {
        throw InputError("is not valid JSON; it may be cut short");
      }
      const char letter = input_->window()[at_];
      if (letter == '"' && !is_escaped) {
        break;
      }
      is_escaped = letter == '\\' && !is_escaped;
    }
    if (depth_ == 1) {
      list_ = input_->window().substr(start, at_ - start);
    }
  }

  Input* input_;
  std::size_t at_ = 0;  // In the input's window.
  int depth_ = 0;
  int entry_depth_ = 1;
  std::string list_;
};

// `--query` lets users choose the names and order of a version's fields, so a field whose name
// says nothing is known by its value.
class VersionReader {
 public:
  explicit VersionReader(const VersionVisitor& visit) : visit_(&visit) {}

  void add(std::span<const JsonPart> fields, bool is_delete_marker) {
    ObjectVersion version{.is_delete_marker = is_delete_marker};
    std::optional<Timestamp> time;
    std::vector<std::string_view> unknown;
    for (const JsonPart& field : fields) {
      const std::string name = folded_name(field.name);
      if (among(name, {"key", "name", "path", "file", "object"})) {
        version.key = field.text;
      } else if (among(name, {"versionid", "version", "id", "vid"})) {
        version.version_id = field.text;
      } else if (among(name, {"etag", "storageclass", "islatest"}) || says_nothing(field)) {
        continue;
      } else if (!time && (name == "lastmodified" || is_iso_time(field.text))) {
        time = times_.parse(field.text);
      } else if (!version.size && (name == "size" || field.kind == JsonPart::Kind::number)) {
        version.size = size_in_cell(field.text, DecimalMark::unknown);
      } else {
        unknown.push_back(field.text);
      }
    }
    if (!time) {
      throw InputError("a version has no time; keep LastModified in the listing");
    }
    version.time = *time;
    name_by_look(unknown, version);
    has_versions_ = true;
    (*visit_)(version);
  }

  void read_json(Input& input) {
    ListingEntries entries(input);
    std::string list;
    std::int64_t number = 0;  // Within its list.
    while (const auto entry = entries.next()) {
      if (entries.list() != list) {
        list = entries.list();
        number = 0;
      }
      ++number;
      if (list == "Contents") {
        throw InputError("is the output of list-objects; use list-object-versions");
      }
      if (!among(list, {"", "Versions", "DeleteMarkers"})) {
        continue;
      }
      try {
        add(item_.parse(*entry), list == "DeleteMarkers");
      } catch (const InputError& error) {
        if (error.located()) {
          throw;
        }
        throw InputError(fmt::format("entry {}: {}", number, error.what()));
      }
    }
  }

  void read_text_rows(Input& input) {
    std::vector<JsonPart> fields;
    for (CsvReader reader(input, '\t', false); reader.next();) {
      // Without --query each line starts with the name of its list.
      auto cells = reader.fields();
      const std::string_view list = cells.front();
      if (among(list, {"OWNER", "COMMONPREFIXES", "CHECKSUMALGORITHM", "RESTORESTATUS", "None"}) &&
          std::ranges::none_of(cells, is_iso_time)) {
        continue;
      }
      const bool labelled = among(list, {"VERSIONS", "DELETEMARKERS"});
      if (!labelled && labelled_) {
        continue;  // The listing's own fields, such as its prefix.
      }
      labelled_ = labelled;
      fields.clear();
      for (const std::string_view cell : cells.subspan(labelled ? 1 : 0)) {
        const bool digits = cell.size() < 16 && std::ranges::all_of(cell, absl::ascii_isdigit);
        fields.push_back({{}, cell, digits ? JsonPart::Kind::number : JsonPart::Kind::string});
      }
      if (const auto time = std::ranges::find_if(fields, is_iso_time, &JsonPart::text);
          labelled && time != fields.begin() && time != fields.end()) {
        (time - 1)->name = "Key";  // The fields are in alphabetical order.
        fields.back().name = "VersionId";
      }
      if (fields.size() > 2 || std::ranges::any_of(cells, is_iso_time) || has_versions_) {
        at_location(reader.location(), "", [&] { add(fields, list == "DELETEMARKERS"); });
      } else {
        preamble_ = reader.location();
      }
    }
    if (preamble_ && !has_versions_) {
      throw InputError(*preamble_, "is not the output of aws s3api list-object-versions");
    }
  }

 private:
  static bool among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
  }

  static bool is_iso_time(std::string_view text) {
    return text.size() >= 19 && text[4] == '-' && text[7] == '-' && text[13] == ':' &&
           text[16] == ':' && text.find('/') == std::string_view::npos;
  }

  static bool says_nothing(const JsonPart& field) {
    return (field.kind != JsonPart::Kind::string && field.kind != JsonPart::Kind::number) ||
           field.text.empty() || field.text.starts_with('"') ||
           among(field.text, {"True", "False", "None", "STANDARD", "STANDARD_IA", "ONEZONE_IA",
                              "INTELLIGENT_TIERING", "GLACIER", "GLACIER_IR", "DEEP_ARCHIVE",
                              "REDUCED_REDUNDANCY", "FULL_OBJECT", "COMPOSITE"});
  }

  // S3's version ids are 32 letters, digits, points and underscores. A key has a folder or a point.
  static void name_by_look(std::span<const std::string_view> unknown, ObjectVersion& version) {
    for (const std::string_view text : unknown) {
      const bool like_key = text.find('/') != std::string_view::npos ||
                            (text.size() != 32 && text.find('.') != std::string_view::npos);
      if (version.key.empty() && (like_key || !version.version_id.empty())) {
        version.key = text;
      } else if (version.version_id.empty()) {
        version.version_id = text;
      }
    }
  }

  const VersionVisitor* visit_;
  JsonParser item_;
  TimeParser times_;
  bool labelled_ = false;
  std::optional<SourceLocation> preamble_;
  bool has_versions_ = false;
};

}  // namespace

void each_object_version(Input& input, const std::function<void(ObjectVersion&)>& visit) {
  VersionReader reader(visit);
  const std::string_view start = without_blanks(input.peek(1024));
  if (start.starts_with('{') || start.starts_with('[') || start == "null") {
    at_location(input.location(), "", [&] { reader.read_json(input); });
  } else {
    reader.read_text_rows(input);
  }
}

std::vector<ObjectVersion> read_object_versions(Input& input) {
  std::vector<ObjectVersion> versions;
  each_object_version(input,
                      [&](ObjectVersion& version) { versions.push_back(std::move(version)); });
  // The listing has the newest first, which decides between versions of the same second.
  if (!std::ranges::is_sorted(versions, {}, &ObjectVersion::time) ||
      (!versions.empty() && versions.front().time == versions.back().time)) {
    std::ranges::reverse(versions);
    std::ranges::stable_sort(versions, {}, &ObjectVersion::time);
  }
  return versions;
}

}  // namespace lakesim
