#include "report/charts/chart.h"

#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include "base/text.h"
#include "io/files.h"
#include "report/charts/script.h"

namespace lakesim {
namespace {

// Empty if there is no such file.
std::string gnuplot_output(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

// Returns why gnuplot failed, or an empty string if it succeeded.
std::string run_gnuplot(const std::filesystem::path& script, const std::filesystem::path& log) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  std::string program = "gnuplot";
  std::string no_user_settings = "--default-settings";
  std::string path = script.string();
  const std::array<char*, 4> arguments{program.data(), no_user_settings.data(), path.data()};
  pid_t child = 0;
  const int error = posix_spawnp(&child, "gnuplot", &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    return error == ENOENT ? "gnuplot was not found"
                           : "gnuplot did not start: " + std::generic_category().message(error);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status == 0) {
    return {};
  }
  std::string said = gnuplot_output(log);
  absl::StripAsciiWhitespace(&said);
  return "gnuplot failed" +
         (said.empty() ? "" : " with " + quote(said.substr(said.rfind('\n') + 1)));
}

// Fills in `pictures`. If a chart with values gets none, returns the reason.
std::string draw_into(std::span<const Chart> charts, std::span<std::string> pictures) {
  const TemporaryFolder work;
  const auto file = [&](std::size_t i) { return absolute(work.path()) / fmt::format("{}.svg", i); };
  std::string script;
  for (std::size_t i = 0; i < charts.size(); ++i) {
    script += charts[i].has_values() ? chart_script(charts[i], file(i)) : "";
  }
  write_file(work.path() / "charts.gp", script);
  std::string fault = run_gnuplot(absolute(work.path()) / "charts.gp", work.path() / "log");
  for (std::size_t i = 0; i < charts.size(); ++i) {
    pictures[i] = gnuplot_output(file(i));
    if (pictures[i].rfind("</svg>") == std::string::npos) {
      pictures[i].clear();
      if (charts[i].has_values() && fault.empty()) {
        fault = "gnuplot left a plot unfinished";
      }
    }
  }
  return fault;
}

}  // namespace

Look Look::numbered(std::size_t index) {
  // Okabe and Ito's colours without the pale yellow, then three of Paul Tol's muted ones.
  constexpr std::array<const char*, kColours> kPalette{"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                                       "#cc79a7", "#56b4e9", "#222222", "#999933",
                                                       "#882255", "#332288"};
  constexpr std::array kMarkers{7, 5, 9, 13, 11, 6, 4, 8, 12, 10};
  return {kPalette[index % kColours], kMarkers[index % kColours],
          static_cast<int>(index / kColours % 5) + 1};
}

bool Chart::has_values() const {
  return std::ranges::any_of(series, [&](const Series& one) {
    return std::ranges::any_of(one.points,
                               [&](const Point& point) { return is_drawn(*this, point); });
  });
}

std::vector<std::string> draw_charts(std::span<const Chart> charts,
                                     std::vector<std::string>& warnings) {
  std::vector<std::string> pictures(charts.size());
  if (std::ranges::none_of(charts, &Chart::has_values)) {
    return pictures;
  }
  try {
    if (const std::string fault = draw_into(charts, pictures); !fault.empty()) {
      warnings.push_back(fmt::format(
          "Plots are missing because {}. Install gnuplot 5.4 or later (the package gnuplot-nox on "
          "Debian and Ubuntu), or pass --no-plots.",
          fault));
    }
  } catch (const std::runtime_error& error) {
    warnings.push_back(fmt::format(
        "Plots are missing because the temporary folder is unusable: {}.", error.what()));
  }
  return pictures;
}

std::vector<std::string> write_charts(std::span<const Chart> charts,
                                      const std::filesystem::path& folder,
                                      std::vector<std::string>& warnings) {
  std::vector<std::string> pictures = draw_charts(charts, warnings);
  for (std::size_t i = 0; i < charts.size(); ++i) {
    if (!pictures[i].empty()) {
      write_file(folder / (charts[i].name + ".svg"), pictures[i]);
    }
  }
  return pictures;
}

}  // namespace lakesim
