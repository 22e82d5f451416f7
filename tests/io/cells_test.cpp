#include "io/cells.h"

#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("a count may have any locale's thousands separators") {
  const std::string text = GENERATE("1234567", "1,234,567", "1.234.567", "1 234 567", "1'234'567",
                                    "1\u00a0234\u00a0567", "1\u202f234\u202f567");
  CAPTURE(text);
  CHECK(count_in_cell(text) == 1'234'567);
  CHECK(size_in_cell(text, DecimalMark::unknown) == Bytes{1'234'567});
}

TEST_CASE("digits that are not in threes are no count") {
  CHECK_THAT(error_of([] { count_in_cell("12 34"); }), has("not a whole number"));
}

}  // namespace lakesim
