#include "tests/support/testing.h"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

namespace lakesim {

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path(LAKESIM_SOURCE_DIR) / relative;
}

std::optional<std::filesystem::path> traces_folder() {
  const char* folder = std::getenv("LAKESIM_TRACES");
  if (folder == nullptr || *folder == '\0') {
    std::cout << "SKIPPED: set LAKESIM_TRACES to the folder of production traces\n";
    return std::nullopt;
  }
  return folder;
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view content) const {
  write_file(path() / name, content);
  return path() / name;
}

std::string Scratch::read(std::string_view name) const {
  const std::ifstream file(path() / name, std::ios::binary);
  REQUIRE(file.is_open());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

}  // namespace lakesim
