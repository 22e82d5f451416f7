#define CATCH_CONFIG_RUNNER
#include <cstdlib>

#include "tests/support/testing.h"

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1", 0);  // Property tests repeat exactly, unless told otherwise.
  return Catch::Session().run(argc, argv);
}
