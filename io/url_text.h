// Text that is escaped as in a URL.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lakesim {

// In a path a plus stands for itself. In a query string or a form it stands for a space.
enum class UrlPart : std::uint8_t { path, query };

// Replaces each escape such as `%3A` in `text`. A percent sign that starts no escape is kept.
void url_decode(std::string& text, UrlPart part);

// The value of a parameter in a query string such as `a=1&b=2`, still escaped. A parameter
// without a value, or one that is absent, gives empty text.
std::string_view url_parameter(std::string_view query, std::string_view name);

}  // namespace lakesim
