// What every test includes: Catch2, version 2 or 3, and a few helpers.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "io/files.h"

namespace lakesim {

// A path within the checkout.
std::filesystem::path source_path(std::string_view relative);

// The folder that LAKESIM_TRACES names. Without one it marks the test as skipped.
std::optional<std::filesystem::path> traces_folder();

// Files for one test.
class Scratch : public TemporaryFolder {
 public:
  std::filesystem::path write(std::string_view name, std::string_view content) const;
  std::string read(std::string_view name) const;
};

// The message of the InputError that `action` throws, or "no error".
template <class Action>
std::string error_of(Action&& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

// For CHECK_THAT(text, has("part")).
inline auto has(const std::string& part) {
#if __has_include(<catch2/catch_all.hpp>)
  return Catch::Matchers::ContainsSubstring(part);
#else
  return Catch::Matchers::Contains(part);
#endif
}

}  // namespace lakesim
