#include "report/diagnose/diagnosis_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/config/options.h"
#include "base/text.h"
#include "io/timestamp.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr std::size_t kMostVersionsShown = 10;

Json version_id_or_null(const std::optional<ObjectVersion>& version) {
  return version && !version->version_id.empty() ? Json(version->version_id) : Json();
}

std::string tested_versions_table(std::vector<TestedVersion> versions) {
  std::ranges::stable_sort(versions, {}, &TestedVersion::fit);
  std::string text =
      fmt::format("\n{:<11}  {:<19}  {:>15}  {}\n", "fits?", "modified (UTC)", "bytes", "version");
  for (std::size_t i = 0; i < std::min(versions.size(), kMostVersionsShown); ++i) {
    const auto& [version, fit] = versions[i];
    text += fmt::format("{:<11}  {:<19}  {:>15}  {}\n",
                        fit == SizeFit::fits ? "yes"
                        : fit == SizeFit::no ? "no"
                                             : "one row off",
                        format_timestamp(version.time, "%Y-%m-%d %H:%M:%S"),
                        with_commas(version.size->count), printable(version.version_id));
  }
  if (versions.size() > kMostVersionsShown) {
    text += fmt::format("and {} more\n", with_commas(std::ssize(versions) - kMostVersionsShown));
  }
  return text;
}

std::string titled_sentences(std::string_view title, const std::vector<std::string>& sentences) {
  std::string text = sentences.empty() ? "" : fmt::format("\n{}\n", title);
  for (const std::string& sentence : sentences) {
    text += paragraph(sentence, "  - ");
  }
  return text;
}

}  // namespace

std::string diagnosis_text(const Diagnosis& diagnosis, const ObjectSurvey& object,
                           std::int64_t returned) {
  std::string text = fmt::format(
      "{}\nThe object holds {} in {}; the job returned {}.\n",
      paragraph(diagnosis.finding, fmt::format("{}: ", name_of(diagnosis.verdict))),
      counted(object.rows, "row"), counted(object.size.count, "byte"), with_commas(returned));
  if (!diagnosis.earlier.empty()) {
    text += fmt::format(
        "Spark returns that many for a listed length from {} to {} bytes.\n",
        with_commas(std::max<std::int64_t>(object.last_row.count, returned > 0 ? 1 : 0)),
        with_commas(std::max<std::int64_t>(0, object.next_row.count - 1)));
    text += tested_versions_table(diagnosis.earlier);
  }
  return text + titled_sentences("This does not show:", diagnosis.not_shown) +
         titled_sentences("Collect next:", diagnosis.collect_next);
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

}  // namespace lakesim
