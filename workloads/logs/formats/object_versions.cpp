#include "workloads/logs/formats/object_versions.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "base/text.h"
#include "io/csv.h"
#include "io/json_input.h"

namespace lakesim {
namespace {

constexpr std::size_t kLargestListing = std::size_t{1} << 30;

// `--query` lets users choose the names and order of a version's fields, so a field whose name
// says nothing is known by its value.
class VersionReader {
 public:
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
    versions_.push_back(std::move(version));
  }

  void read_json(std::string_view text) {
    const auto parts = document_.parse(text);
    if (without_blanks(text).starts_with('[')) {
      add_all(parts, false);
      return;
    }
    if (!std::ranges::all_of(parts, [](const JsonPart& part) { return part.name != "Contents"; })) {
      throw InputError("is the output of list-objects; use list-object-versions");
    }
    add_all(list_.parse(json_member(parts, "Versions")), false);
    add_all(list_.parse(json_member(parts, "DeleteMarkers")), true);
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
      if (fields.size() > 2 || std::ranges::any_of(cells, is_iso_time) || !versions_.empty()) {
        at_location(reader.location(), "", [&] { add(fields, list == "DELETEMARKERS"); });
      } else {
        preamble_ = reader.location();
      }
    }
    if (preamble_ && versions_.empty()) {
      throw InputError(*preamble_, "is not the output of aws s3api list-object-versions");
    }
  }

  // The listing has the newest first, which decides between versions of the same second.
  std::vector<ObjectVersion> oldest_first() && {
    if (!std::ranges::is_sorted(versions_, {}, &ObjectVersion::time) ||
        (!versions_.empty() && versions_.front().time == versions_.back().time)) {
      std::ranges::reverse(versions_);
      std::ranges::stable_sort(versions_, {}, &ObjectVersion::time);
    }
    return std::move(versions_);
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

  void add_all(std::span<const JsonPart> items, bool are_delete_markers) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      try {
        add(item_.parse(items[i].text), are_delete_markers);
      } catch (const InputError& error) {
        throw InputError(fmt::format("entry {}: {}", i + 1, error.what()));
      }
    }
  }

  JsonParser document_;
  JsonParser list_;
  JsonParser item_;
  TimeParser times_;
  bool labelled_ = false;
  std::optional<SourceLocation> preamble_;
  std::vector<ObjectVersion> versions_;
};

}  // namespace

std::vector<ObjectVersion> read_object_versions(Input& input) {
  VersionReader reader;
  const std::string_view start = without_blanks(input.peek(1024));
  if (start.starts_with('{') || start.starts_with('[') || start == "null") {
    std::string text;
    do {
      text += input.window();
      input.consume(input.window().size());
    } while (text.size() <= kLargestListing && input.extend());
    at_location(input.location(), "", [&] {
      if (text.size() > kLargestListing) {
        throw InputError("is larger than the limit of 1GiB; list it with --output text");
      }
      reader.read_json(text);
    });
  } else {
    reader.read_text_rows(input);
  }
  return std::move(reader).oldest_first();
}

}  // namespace lakesim
