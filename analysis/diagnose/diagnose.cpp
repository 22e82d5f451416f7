#include "analysis/diagnose/diagnose.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"

namespace lakesim {
namespace {

constexpr std::string_view kCollectListing =
    "The whole history: aws s3api list-object-versions --bucket BUCKET --prefix KEY, from a "
    "bucket that has versioning on and keeps old versions.";
constexpr std::string_view kCollectListedSize =
    "The length that Spark listed: select _metadata.file_size in the job.";

SizeFit fit_of_size(Bytes size, const ObjectSurvey& object, std::int64_t rows_returned) {
  // A file listed as empty has no split, so even the line at offset 0 is not returned.
  const bool fits =
      size == Bytes{} ? rows_returned == 0 : object.last_row <= size && size < object.next_row;
  if (fits) {
    return SizeFit::fits;
  }
  return object.previous_row <= size && size < object.row_after_next ? SizeFit::one_row_off
                                                                     : SizeFit::no;
}

std::string version_in_words(const ObjectVersion& version) {
  return fmt::format("{} ({})",
                     version.version_id.empty() ? "an earlier version"
                                                : "version " + printable(version.version_id),
                     counted(version.size->count, "byte"));
}

const TestedVersion* newest_with_fit(const Diagnosis& diagnosis, SizeFit fit) {
  const auto found = std::ranges::find(diagnosis.earlier, fit, &TestedVersion::fit);
  return found == diagnosis.earlier.end() ? nullptr : &*found;
}

void conclude_listed_length(Diagnosis& diagnosis, const ObjectSurvey& object) {
  diagnosis.verdict = DiagnosisVerdict::listed_length;
  diagnosis.listed = newest_with_fit(diagnosis, SizeFit::fits)->version;
  diagnosis.finding = fmt::format(
      "The read ends where Spark's would if it had listed {} and then opened this object.",
      version_in_words(*diagnosis.listed));

  const auto fitting = std::ranges::count(diagnosis.earlier, SizeFit::fits, &TestedVersion::fit);
  if (fitting > 1) {
    diagnosis.not_shown.push_back(fmt::format(
        "Which of the {} versions that fit was listed. The newest of them is named.", fitting));
  }
  std::set<Bytes> sizes;
  for (const TestedVersion& tested : diagnosis.earlier) {
    sizes.insert(*tested.version.size);
  }
  diagnosis.not_shown.push_back(fmt::format(
      "That it is no coincidence. A read that ended at a random row would fit some version at "
      "most {} in {}.",
      counted(std::min(std::ssize(sizes), object.rows), "time"), with_commas(object.rows)));
  diagnosis.not_shown.emplace_back(
      "Where the old length was kept: in the job's own plan, or in a cache of listings.");
  diagnosis.collect_next.emplace_back(
      "When the job listed and when it read, from its log or S3's access log. The overwrite should "
      "fall between them; if it came before both, look for a cache.");
  diagnosis.collect_next.emplace_back(kCollectListedSize);
}

void conclude_from_sizes(Diagnosis& diagnosis, const ObjectSurvey& object, bool object_is_listed) {
  if (newest_with_fit(diagnosis, SizeFit::fits) != nullptr) {
    conclude_listed_length(diagnosis, object);
  } else if (const TestedVersion* near = newest_with_fit(diagnosis, SizeFit::one_row_off)) {
    diagnosis.finding = fmt::format(
        "The size of {} is one row away from where Spark would stop. A miscounted header does "
        "that. So does a reader that stops at the listed byte, or a whole read of that version.",
        version_in_words(near->version));
    diagnosis.collect_next.emplace_back(
        "Whether the object has a header (--header), and whether the row count includes it.");
    diagnosis.collect_next.emplace_back(
        "That version (aws s3api get-object --version-id), to see whose rows the job returned.");
  } else if (diagnosis.earlier.empty()) {
    diagnosis.finding = "The listing has no earlier version of this object, with a size, to test.";
    diagnosis.collect_next.emplace_back(kCollectListing);
    diagnosis.collect_next.emplace_back(kCollectListedSize);
  } else if (!object_is_listed) {
    diagnosis.finding = "No version's size fits, but this may not be the object that was read.";
  } else {
    diagnosis.verdict = DiagnosisVerdict::ruled_out;
    diagnosis.finding =
        "No earlier version's size falls where the read ends, so a stale listed "
        "length alone does not explain it.";
    diagnosis.not_shown = {
        "Versions that have expired, or that are missing from the listing.",
        "That the job opened this version. If it has been overwritten since, give the one that was "
        "current when the job ran.",
        "Tasks that opened different versions, or rows that the job filtered or could not parse. "
        "Either changes the count, and the test takes it to be the object's first rows."};
    diagnosis.collect_next = {
        "The identifiers of the missing rows. A stale length loses only the end of the file.",
        std::string(kCollectListedSize)};
  }
}

}  // namespace

std::vector<ObjectVersion> versions_of_object(std::vector<ObjectVersion> listing,
                                              const std::optional<std::string>& key,
                                              std::string_view file_name,
                                              const ObjectSurvey& object) {
  std::set<std::string> keys;
  std::set<std::string> sized;
  for (const ObjectVersion& version : listing) {
    keys.insert(version.key);
    if (version.size && (version.size == object.size || version.size == object.compressed_size)) {
      sized.insert(version.key);
    }
  }
  if (key && keys.contains("")) {
    throw InputError("--key: the listing leaves out the keys");
  }
  if (key && !keys.contains(*key)) {
    throw InputError("--key: " +
                     unknown_name("key", *key, std::vector<std::string>(keys.begin(), keys.end())));
  }
  if (!key && keys.size() <= 1) {
    return listing;
  }
  std::set<std::string> candidates = key ? std::set{*key} : sized.empty() ? keys : sized;
  if (candidates.size() > 1) {
    std::erase_if(candidates, [&](std::string_view name) {
      return name.substr(name.rfind('/') + 1) != file_name;
    });
  }
  if (candidates.size() != 1) {
    throw InputError(fmt::format("the listing has {}, such as {}; name the object's with --key",
                                 counted(std::ssize(keys), "key"),
                                 quote(*(sized.empty() ? keys : sized).begin())));
  }
  std::erase_if(listing, [&](const ObjectVersion& one) { return one.key != *candidates.begin(); });
  return listing;
}

Diagnosis diagnose(const std::vector<ObjectVersion>& versions, const ObjectSurvey& object,
                   const ReturnedRows& returned) {
  const auto newest_of_size = [&](Bytes size) {
    return std::find_if(versions.rbegin(), versions.rend(),
                        [&](const ObjectVersion& version) { return version.size == size; });
  };
  const auto opened = newest_of_size(object.size);
  const bool object_is_listed = opened != versions.rend();

  Diagnosis diagnosis;
  if (!object_is_listed && object.compressed_size &&
      newest_of_size(*object.compressed_size) != versions.rend()) {
    diagnosis.finding =
        "The object is stored compressed, so its versions' sizes are not offsets "
        "in its rows.";
    diagnosis.collect_next = {
        "The rows that each earlier size would give: lakesim race --file-format csv_gzip.",
        std::string(kCollectListedSize)};
    return diagnosis;
  }

  if (returned.count == object.rows) {
    diagnosis.verdict = DiagnosisVerdict::ruled_out;
    diagnosis.finding = "The job returned as many rows as this object holds.";
    diagnosis.not_shown = {"Whether this is the version that the job should have read."};
  } else if (returned.count > object.rows) {
    diagnosis.finding =
        "The job returned more rows than this object holds: it read another "
        "version or more files, repeated rows, or counted the header.";
    diagnosis.collect_next = {"The job's input files, and any row identifiers that it repeated."};
  } else {
    for (auto older = object_is_listed ? opened + 1 : versions.rbegin(); older != versions.rend();
         ++older) {
      if (older->size) {
        diagnosis.earlier.push_back({*older, fit_of_size(*older->size, object, returned.count)});
      }
    }
    conclude_from_sizes(diagnosis, object, object_is_listed);
    if (returned.fingerprint != object.fingerprint) {
      diagnosis.not_shown.emplace_back(
          returned.fingerprint
              ? "That the rows returned are the object's first. Their text differs: the job "
                "reformats rows, or they are other rows."
              : "That the rows returned are the object's first. --short-output compares them.");
    }
  }

  if (!object_is_listed && !versions.empty()) {
    diagnosis.not_shown.push_back(
        fmt::format("That the job read this object: no listed version has its size, {}.",
                    counted(object.size.count, "byte")));
    diagnosis.collect_next.emplace_back(
        "The object byte for byte (aws s3api get-object --version-id), and a listing made since.");
  }
  if (!versions.empty() && versions.front().key.empty()) {
    diagnosis.not_shown.emplace_back(
        "That all these versions are of one object: the listing leaves out the keys.");
  }
  return diagnosis;
}

}  // namespace lakesim
