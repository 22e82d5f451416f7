// Traces a real short read to the version whose length the reader had listed.
//
// Spark returns each line that begins at or before the listed length. The listed length therefore
// lies between the start of the last row returned and the start of the next row. If it explains the
// short read, some earlier version has a size in that range.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/diagnose/rows.h"
#include "workloads/logs/formats/s3/object_versions.h"

namespace lakesim {

enum class DiagnosisVerdict : std::uint8_t { listed_length, ruled_out, inconclusive };
constexpr std::array<std::string_view, 3> names_of(DiagnosisVerdict /*any*/) {
  return {"listed_length", "ruled_out", "inconclusive"};
}

// How an earlier version's size compares with the end of the read.
enum class SizeFit : std::uint8_t { fits, one_row_off, no };
constexpr std::array<std::string_view, 3> names_of(SizeFit /*any*/) {
  return {"fits", "one_row_off", "no"};
}

struct TestedVersion {
  ObjectVersion version;
  SizeFit fit = SizeFit::no;
};

struct Diagnosis {
  DiagnosisVerdict verdict = DiagnosisVerdict::inconclusive;
  std::optional<ObjectVersion> listed;  // With `listed_length`: the newest version that fits.
  std::vector<TestedVersion> earlier;   // Newest first.

  // These are whole sentences. Any text from the user's files in them is safe to print.
  std::string finding;
  std::vector<std::string> not_shown;
  std::vector<std::string> collect_next;
};

// The versions of one key: `key` if it is given, else the only one, else the one that has the
// object's size or, failing that, its file name. Throws InputError if that leaves a doubt.
std::vector<ObjectVersion> versions_of_object(std::vector<ObjectVersion> listing,
                                              const std::optional<std::string>& key,
                                              std::string_view file_name,
                                              const ObjectSurvey& object);

// `versions` are of one key, oldest first.
Diagnosis diagnose(const std::vector<ObjectVersion>& versions, const ObjectSurvey& object,
                   const ReturnedRows& returned);

}  // namespace lakesim
