#include "base/config/options.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/text.h"

namespace lakesim {
namespace {

std::string spell_bound(double bound) {
  return bound == std::floor(bound) ? with_commas(std::llround(bound)) : spell(bound);
}

}  // namespace

void Limits::check(double value) const {
  if (above_zero && value <= 0) {
    throw InputError("must be above zero");
  }
  if (value < least) {
    throw InputError(fmt::format("must be at least {}", spell_bound(least)));
  }
  if (value > most) {
    throw InputError(fmt::format("must be at most {}", spell_bound(most)));
  }
}

void Limits::check(Duration value) const {
  if (value == kNever && !takes_never) {
    throw InputError("must be a duration such as 15m; it cannot be endless");
  }
  if (to_seconds(value) < least && value > Duration::zero()) {
    throw InputError(fmt::format("must be at least {}", spell(from_seconds(least))));
  }
  check(to_seconds(value));
}

void Limits::check(Share value) const {
  if (value.fraction > most) {
    throw InputError(fmt::format("must be at most {}", spell(Share{most})));
  }
  check(value.fraction);
}

std::size_t Reference::index_in(const std::vector<std::string>& names,
                                std::string_view kind) const {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError(location, unknown_name(kind, name, names));
  }
  return static_cast<std::size_t>(found - names.begin());
}

Options::Option& Options::Option::required() {
  is_required = true;
  return *this;
}

Options::Option& Options::Option::written_if(bool condition) {
  is_written = condition;
  return *this;
}

Options::Option& Options::Option::then(std::function<void()> action) {
  after_reading = std::move(action);
  return *this;
}

Options::Option& Options::add(Option option) { return options_.emplace_back(std::move(option)); }

void Options::read(const Setting& from) const {
  if (from.kind == Setting::Kind::text || from.kind == Setting::Kind::list) {
    throw InputError(fmt::format("expected keys, as in {{{}: ...}}, but found {}",
                                 options_.front().name,
                                 from.kind == Setting::Kind::text ? quote(from.text) : "a list"));
  }
  for (const Setting& child : from.children) {
    if (std::ranges::find(options_, child.name, &Option::name) == options_.end()) {
      std::vector<std::string> names;
      names.reserve(options_.size());
      for (const Option& option : options_) {
        names.emplace_back(option.name);
      }
      const bool lacks_space = child.name.find(':') != std::string::npos;
      throw InputError(child.location, lacks_space
                                           ? quote(child.name) + " needs a space after its colon"
                                           : unknown_name("key", child.name, names));
    }
  }
  for (const Option& option : options_) {
    if (const Setting* child = from.find(option.name)) {
      at_location(child->location, option.name, [&] {
        option.read(*child, option.field, option.limits);
        if (option.after_reading) {
          option.after_reading();
        }
      });
    } else if (option.is_required) {
      throw InputError(fmt::format("the key '{}' is missing", option.name));
    }
  }
}

Setting Options::write() const {
  Setting map = Setting::map();
  for (const Option& option : options_) {
    Setting value = option.write(option.field);
    if (option.is_written && (value.kind == Setting::Kind::text || !value.children.empty())) {
      map.put(option.name, std::move(value));
    }
  }
  return map;
}

Shape Options::shape() const {
  Shape record{.kind = Shape::Kind::record};
  for (const Option& option : options_) {
    Shape& part = record.parts.emplace_back(option.shape());
    part.name = option.name;
    part.help = option.help;
    part.required = option.is_required;
    part.limits = option.limits;
    if (!option.is_required && option.is_written) {
      part.initial = option.write(option.field);
    }
  }
  return record;
}

Shape without_defaults(Shape shape) {
  shape.initial = {};
  for (Shape& part : shape.parts) {
    part = without_defaults(std::move(part));
  }
  return shape;
}

const std::string& text_of(const Setting& setting) {
  if (setting.kind == Setting::Kind::empty) {
    throw InputError("has no value");
  }
  if (setting.kind != Setting::Kind::text) {
    throw InputError(fmt::format("expected a single value, but found {}",
                                 setting.kind == Setting::Kind::list ? "a list" : "keys"));
  }
  return setting.text;
}

void require_map(const Setting& setting) {
  if (setting.kind == Setting::Kind::text || setting.kind == Setting::Kind::list) {
    throw InputError("expected names, each followed by a colon and its settings");
  }
}

std::size_t index_of_word(std::string_view word, const std::vector<std::string>& names) {
  if (const auto exact = std::ranges::find(names, word); exact != names.end()) {
    return static_cast<std::size_t>(exact - names.begin());
  }
  const auto plain = [](char letter) { return letter == '-' ? '_' : absl::ascii_tolower(letter); };
  const auto matches = [&](const std::string& name) {
    return std::ranges::equal(word, name, {}, plain, plain);
  };
  const auto found = std::ranges::find_if(names, matches);
  if (found == names.end()) {
    throw InputError(unknown_name("value", word, names));
  }
  const auto other = std::find_if(
      found, names.end(), [&](const std::string& name) { return matches(name) && name != *found; });
  if (other != names.end()) {
    throw InputError(quote(word) + " could be " + quote(*found) + " or " + quote(*other) +
                     "; spell it as one of them");
  }
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace lakesim
