// The order in which people expect names with numbers in them.
#pragma once

#include <string_view>

namespace lakesim {

// Natural order, in which runs of digits compare by value: `day=9` comes before `day=10`. Names
// that are equal by value, such as `09` and `9`, are in byte order.
bool precedes_naturally(std::string_view one, std::string_view other);

}  // namespace lakesim
