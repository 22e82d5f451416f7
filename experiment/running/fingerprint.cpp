#include "experiment/running/fingerprint.h"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <functional>

#include "base/random.h"
#include "io/yaml.h"

namespace lakesim {
namespace {

constexpr std::size_t kHashDigits = 16;

// Hashes the executable itself, because a version number would miss a local change or a custom
// policy.
std::uint64_t hash_of_program() {
  std::ifstream program("/proc/self/exe", std::ios::binary);
  std::array<char, 1 << 16> block{};
  RandomKey hash;
  while (program.read(block.data(), block.size()).gcount() > 0) {
    hash = hash.with(
        std::hash<std::string_view>()({block.data(), static_cast<std::size_t>(program.gcount())}));
  }
  return hash.bits;
}

}  // namespace

std::string fingerprint_of(const Setting& scenario, const Inputs& inputs) {
  static const std::uint64_t kProgram = hash_of_program();
  return fmt::format("{:016x}-{:016x}-{:016x}", RandomKey().with(yaml_line(scenario)).bits,
                     inputs.fingerprint(), kProgram);
}

std::string_view what_differs(std::string_view fingerprint, std::string_view other) {
  // The program is compared first, because another build may compute the other two hashes
  // differently.
  if (!other.ends_with(fingerprint.substr(fingerprint.size() - kHashDigits))) {
    return "the build of lakesim";
  }
  return other.starts_with(fingerprint.substr(0, kHashDigits)) ? "a log or catalog"
                                                               : "the scenario";
}

}  // namespace lakesim
