#include <cstdint>

#include "tests/fuzz/try_input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  lakesim::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
