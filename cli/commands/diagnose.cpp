// lakesim diagnose: a real short read, traced to a version.
#include "analysis/diagnose/diagnose.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "io/json_output.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr std::size_t kMostVersionsShown = 10;

Json version_id_or_null(const std::optional<ObjectVersion>& version) {
  return version && !version->version_id.empty() ? Json(version->version_id) : Json();
}

Json diagnosis_json(const Diagnosis& diagnosis, const ObjectSurvey& object, std::int64_t returned) {
  std::vector<Json> candidates;
  for (const auto& [version, fit] : diagnosis.earlier) {
    if (fit != SizeFit::no) {
      candidates.push_back(Json::object({{"version_id", version_id_or_null(version)},
                                         {"last_modified", format_timestamp(version.time)},
                                         {"size", version.size->count},
                                         {"fit", name_of(fit)}}));
    }
  }
  return Json::object({{"verdict", name_of(diagnosis.verdict)},
                       {"version_id", version_id_or_null(diagnosis.listed)},
                       {"finding", diagnosis.finding},
                       {"rows_returned", returned},
                       {"rows_expected", object.rows},
                       {"object_size", object.size.count},
                       {"last_row_start", object.last_row.count},
                       {"next_row_start", object.next_row.count},
                       {"versions_tested", diagnosis.earlier.size()},
                       {"candidates", candidates},
                       {"not_shown", diagnosis.not_shown},
                       {"collect_next", diagnosis.collect_next}});
}

void print_tested_versions(std::vector<TestedVersion> versions) {
  std::ranges::stable_sort(versions, {}, &TestedVersion::fit);
  fmt::print("\n{:<11}  {:<19}  {:>15}  {}\n", "fits?", "modified (UTC)", "bytes", "version");
  for (std::size_t i = 0; i < std::min(versions.size(), kMostVersionsShown); ++i) {
    const auto& [version, fit] = versions[i];
    fmt::print("{:<11}  {:<19}  {:>15}  {}\n",
               fit == SizeFit::fits ? "yes"
               : fit == SizeFit::no ? "no"
                                    : "one row off",
               format_timestamp(version.time, "%Y-%m-%d %H:%M:%S"),
               with_commas(version.size->count), printable(version.version_id));
  }
  if (versions.size() > kMostVersionsShown) {
    fmt::print("and {} more\n", with_commas(std::ssize(versions) - kMostVersionsShown));
  }
}

void print_sentences(std::string_view title, const std::vector<std::string>& sentences) {
  if (!sentences.empty()) {
    fmt::print("\n{}\n", title);
  }
  for (const std::string& sentence : sentences) {
    fmt::print("{}", paragraph(sentence, "  - "));
  }
}

void print_diagnosis(const Diagnosis& diagnosis, const ObjectSurvey& object,
                     std::int64_t returned) {
  fmt::print("{}\nThe object holds {} in {}; the job returned {}.\n",
             paragraph(diagnosis.finding, fmt::format("{}: ", name_of(diagnosis.verdict))),
             counted(object.rows, "row"), counted(object.size.count, "byte"),
             with_commas(returned));
  if (!diagnosis.earlier.empty()) {
    fmt::print("Spark returns that many for a listed length from {} to {} bytes.\n",
               with_commas(std::max<std::int64_t>(object.last_row.count, returned > 0 ? 1 : 0)),
               with_commas(std::max<std::int64_t>(0, object.next_row.count - 1)));
    print_tested_versions(diagnosis.earlier);
  }
  print_sentences("This does not show:", diagnosis.not_shown);
  print_sentences("Collect next:", diagnosis.collect_next);
}

Status run_diagnose(const Arguments& arguments, const Registries& /*registries*/) {
  const std::filesystem::path object_path = arguments.require<std::string>("object");
  const auto rows = arguments.get<std::int64_t>("rows", {.least = 0});
  const auto output = arguments.get<std::string>("short-output");
  if (rows.has_value() == output.has_value()) {
    throw InputError("give either --rows or --short-output");
  }
  const std::vector<std::string> files{arguments.operands.front(), object_path.string(),
                                       output.value_or("")};
  if (std::ranges::count(files, "-") > 1) {
    throw InputError("only one of the files can be standard input");
  }

  Input listing(arguments.operands.front());
  std::vector<ObjectVersion> versions = read_object_versions(listing);
  ObjectText text(object_path, arguments.has("header"));
  const ReturnedRows returned = rows ? ReturnedRows{*rows} : text.rows_in_output(*output);
  const ObjectSurvey object = text.survey(returned.count);
  versions = versions_of_object(std::move(versions), arguments.get<std::string>("key"),
                                object_path.filename().string(), object);

  const Diagnosis diagnosis = diagnose(versions, object, returned);
  if (arguments.has("json")) {
    fmt::print("{}", json_text(diagnosis_json(diagnosis, object, returned.count)));
  } else {
    print_diagnosis(diagnosis, object, returned.count);
  }
  return Status::success;
}

}  // namespace

Command diagnose_command() {
  return {
      .name = "diagnose",
      .operands = "VERSIONS",
      .summary = "Trace a real short read to the version whose length was listed",
      .flags = {{"object", "FILE", "the complete CSV or JSON Lines object; - is standard input"},
                {"rows", "N", "how many rows the job returned, not counting a header"},
                {"short-output", "FILE",
                 "in place of --rows: what the job wrote, as a file or a folder of part files"},
                {"header", "", "the object's first line is a header"},
                {"key", "KEY", "the object's key, if VERSIONS has several that could be it"},
                {"json", "", "print the result as JSON"}},
      .examples = {"lakesim diagnose versions.json --object orders.csv --rows 39807 --header",
                   "lakesim diagnose versions.json --object orders.csv --short-output out/"},
      .run = run_diagnose};
}

}  // namespace lakesim
