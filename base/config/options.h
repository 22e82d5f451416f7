// How the options of a scenario are declared. A settings struct lists each of its options once:
//
//   struct Cluster {
//     std::int64_t nodes = 1;  // The default.
//     void declare(Options& options) {
//       options.add("nodes", nodes, "Help.", Limits::between(1, 100));
//     }
//   };
//
// Reading, writing, the reference manual and the JSON Schema all follow from that. A struct may
// also have:
//   SourceLocation location;            is set to where the struct was typed
//   void check() const;                 runs after reading, and throws InputError
//   static constexpr kWords;            shorthand words, each of which stands for a whole struct
//   void read_word(std::string_view);   reads such a word (any text if kWords is empty)
//   std::string_view word() const;      the word to write it as; empty to write it in full
//
// A field is a unit of base/units.h, an enum with `names_of`, a Drawn, a Reference, another such
// struct, or a std::optional, std::vector, Named or Overlay of those. Options are read in the order
// in which they are declared.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/config/setting.h"
#include "base/units.h"

namespace lakesim {

// The range of values that an option accepts. Limits on a duration are in seconds.
struct Limits {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  bool above_zero = false;
  bool takes_never = false;

  static Limits between(double least, double most) { return {.least = least, .most = most}; }
  static Limits positive() { return {.above_zero = true}; }
  static Limits or_never() { return {.takes_never = true}; }
  static Limits fraction() { return between(0, 1); }

  void check(double value) const;
  void check(std::int64_t value) const { check(static_cast<double>(value)); }
  void check(Duration value) const;
  void check(Bytes value) const { check(value.count); }
  void check(Rate value) const { check(value.per_second); }
  void check(Share value) const;
};

// A description of what an option accepts, for the manual and the JSON Schema.
struct Shape {
  enum class Kind : std::uint8_t { value, record, list, named };

  Kind kind = Kind::value;
  std::string type;                // The type of a value: "duration", "size", ...
  std::vector<std::string> words;  // An enum's names, or a record's shorthand words.
  bool takes_text = false;         // Whether a record may be written as a single word.
  std::vector<Shape> parts;        // A record's options, or the item type of a list or map.

  // These are set when the shape describes an option of a record.
  std::string name;
  std::string help;
  Setting initial;  // Its default; empty if there is none.
  bool required = false;
  Limits limits;
};

// The same shape with every default removed. It describes options that override others.
Shape without_defaults(Shape shape);

inline constexpr std::size_t kMostNamed = 10'000;

// Items under names that the user chose, in the order typed. T has a `std::string name`.
template <class T>
struct Named : std::vector<T> {
  using std::vector<T>::vector;
};

// The name of something that is declared elsewhere, such as a table group.
struct Reference {
  std::string name;
  SourceLocation location;

  // Its position among `names`. Throws InputError, calling it a `kind`, if it is none of them.
  std::size_t index_in(const std::vector<std::string>& names, std::string_view kind) const;
};

// Overrides for some of T's options. They are kept as typed until `over` applies them to a T that
// supplies the rest.
template <class T>
struct Overlay {
  Setting given;

  bool sets(std::string_view key) const { return given.find(key) != nullptr; }
  T over(T base) const;
};

// Reads (into an existing value), writes and describes one type.
template <class T>
struct Codec;

class Options {
 public:
  struct Option {
    std::string_view name;
    std::string_view help;
    Limits limits;
    void* field;
    void (*read)(const Setting&, void*, const Limits&);
    Setting (*write)(const void*);
    Shape (*shape)();
    bool is_required = false;
    bool is_written = true;
    std::function<void()> after_reading;

    Option& required();
    // Unless `condition` holds, the option is left out when the struct is written. Use it for an
    // option that does not apply, or whose effect already shows in other options.
    Option& written_if(bool condition);
    // Runs `action` as soon as the option has been read, before later options. Presets use this.
    Option& then(std::function<void()> action);
  };

  // `name` and `help` must outlive this object. The result is valid until the next `add`.
  template <class T>
  Option& add(std::string_view name, T& field, std::string_view help, Limits limits = {}) {
    return add({name, help, limits, &field,
                [](const Setting& from, void* to, const Limits& within) {
                  Codec<T>::read(from, *static_cast<T*>(to), within);
                },
                [](const void* from) { return Codec<T>::write(*static_cast<const T*>(from)); },
                &Codec<T>::shape});
  }

  void read(const Setting& from) const;
  Setting write() const;
  Shape shape() const;

 private:
  Option& add(Option option);

  std::vector<Option> options_;
};

// The text of a setting that must be a single value. Throws InputError.
const std::string& text_of(const Setting& setting);

// Throws InputError unless the setting is a map, or empty.
void require_map(const Setting& setting);

// The position of `word` among `names`. Unless one is spelt exactly so, case is ignored and - is
// taken as _. Throws InputError if that fits no name, or several.
std::size_t index_of_word(std::string_view word, const std::vector<std::string>& names);

template <class T>
concept Record = requires(T value, Options options) { value.declare(options); };

// An enum that is numbered from 0 and has `constexpr std::array<std::string_view, N> names_of(T)`.
template <class T>
concept NamedEnum = std::is_enum_v<T> && requires(T value) { names_of(value); };

template <NamedEnum T>
inline constexpr auto kNamesOf = names_of(T{});

template <NamedEnum T>
constexpr std::string_view name_of(T value) {
  return kNamesOf<T>[static_cast<std::size_t>(value)];
}

// The manual's word for a type that has `parse` and `spell`.
template <class T>
inline constexpr std::string_view kTypeName = "text";
template <>
inline constexpr std::string_view kTypeName<bool> = "true or false";
template <>
inline constexpr std::string_view kTypeName<std::int64_t> = "whole number";
template <>
inline constexpr std::string_view kTypeName<double> = "number";
template <>
inline constexpr std::string_view kTypeName<Duration> = "duration";
template <>
inline constexpr std::string_view kTypeName<Bytes> = "size";
template <>
inline constexpr std::string_view kTypeName<Rate> = "rate";
template <>
inline constexpr std::string_view kTypeName<Throughput> = "size per time";
template <>
inline constexpr std::string_view kTypeName<Share> = "share";
template <>
inline constexpr std::string_view kTypeName<Quota> = "count or unlimited";

template <class T>
struct Codec {
  static void read(const Setting& from, T& value, const Limits& limits) {
    value = parse<T>(text_of(from));
    if constexpr (!std::is_same_v<T, bool> && requires { limits.check(value); }) {
      limits.check(value);
    }
  }
  static Setting write(const T& value) { return Setting::of(spell(value)); }
  static Shape shape() { return {.type = std::string(kTypeName<T>)}; }
};

// A field of type Setting keeps the input unparsed, for its owner to interpret later.
template <>
struct Codec<Setting> {
  static void read(const Setting& from, Setting& value, const Limits& /*limits*/) { value = from; }
  static Setting write(const Setting& value) { return value; }
  static Shape shape() { return {.type = "any"}; }
};

template <>
struct Codec<Reference> {
  static void read(const Setting& from, Reference& value, const Limits& /*limits*/) {
    value = {text_of(from), from.location};
  }
  static Setting write(const Reference& value) { return Setting::of(value.name); }
  static Shape shape() { return {.type = "name"}; }
};

template <class T>
struct Codec<Overlay<T>> {
  static void read(const Setting& from, Overlay<T>& value, const Limits& /*limits*/) {
    value.given = from;
    value.over({});  // Applying it to the defaults reports mistakes at once.
  }
  static Setting write(const Overlay<T>& value) { return value.given; }
  static Shape shape() { return without_defaults(Codec<T>::shape()); }
};

template <NamedEnum T>
struct Codec<T> {
  static void read(const Setting& from, T& value, const Limits& /*limits*/) {
    value = static_cast<T>(index_of_word(text_of(from), shape().words));
  }
  static Setting write(const T& value) { return Setting::of(std::string(name_of(value))); }
  static Shape shape() {
    const auto names = names_of(T{});
    return {.type = "word", .words = {names.begin(), names.end()}};
  }
};

template <Record T>
struct Codec<T> {
  static constexpr bool kTakesText = requires(T value) { value.read_word(""); };

  static void read(const Setting& from, T& value, const Limits& /*limits*/) {
    if (!read_as_word(from, value)) {
      options_of(value).read(from);
    }
    if constexpr (requires { value.location; }) {
      value.location = from.location;
    }
    if constexpr (requires { value.check(); }) {
      value.check();
    }
  }
  // The const_cast is safe, because `declare` only takes references to the fields.
  static Setting write(const T& value) {
    if constexpr (requires { value.word(); }) {
      if (!value.word().empty()) {
        return Setting::of(std::string(value.word()));
      }
    }
    return options_of(const_cast<T&>(value)).write();
  }
  static Shape shape() {
    T defaults;
    Shape shape = options_of(defaults).shape();
    if constexpr (kTakesText) {
      shape.takes_text = true;
      shape.words = {T::kWords.begin(), T::kWords.end()};
    }
    return shape;
  }

 private:
  static Options options_of(T& value) {
    Options options;
    value.declare(options);
    return options;
  }
  static bool read_as_word(const Setting& from, T& value) {
    if constexpr (kTakesText) {
      if (from.kind == Setting::Kind::text) {
        const std::vector<std::string> words(T::kWords.begin(), T::kWords.end());
        value.read_word(words.empty() ? from.text : words[index_of_word(from.text, words)]);
        return true;
      }
    }
    return false;
  }
};

template <class T>
struct Codec<std::optional<T>> {
  static void read(const Setting& from, std::optional<T>& value, const Limits& limits) {
    Codec<T>::read(from, value ? *value : value.emplace(T{}), limits);
  }
  static Setting write(const std::optional<T>& value) {
    return value ? Codec<T>::write(*value) : Setting{};
  }
  static Shape shape() { return Codec<T>::shape(); }
};

// A single item may stand for a list of one.
template <class T>
struct Codec<std::vector<T>> {
  static void read(const Setting& from, std::vector<T>& items, const Limits& limits) {
    items.clear();
    if (from.kind == Setting::Kind::text || from.kind == Setting::Kind::map) {
      Codec<T>::read(from, items.emplace_back(), limits);
      return;
    }
    for (const Setting& child : from.children) {
      at_location(child.location, from.name,
                  [&] { Codec<T>::read(child, items.emplace_back(), limits); });
    }
  }
  static Setting write(const std::vector<T>& items) {
    Setting list = Setting::list();
    for (const T& item : items) {
      list.children.push_back(Codec<T>::write(item));
    }
    return list;
  }
  static Shape shape() { return {.kind = Shape::Kind::list, .parts = {Codec<T>::shape()}}; }
};

// If an item with the same name exists, the new options override its own and the rest are kept.
template <class T>
struct Codec<Named<T>> {
  static void read(const Setting& from, Named<T>& items, const Limits& limits) {
    require_map(from);
    if (from.children.size() > kMostNamed) {
      throw InputError("there are more names here than the limit of 10,000");
    }
    for (const Setting& child : from.children) {
      const auto existing = std::ranges::find(items, child.name, &T::name);
      T& item = existing == items.end() ? items.emplace_back() : *existing;
      at_location(child.location, child.name, [&] { Codec<T>::read(child, item, limits); });
      item.name = child.name;
    }
  }
  static Setting write(const Named<T>& items) {
    Setting map = Setting::map();
    for (const T& item : items) {
      map.children.push_back(Codec<T>::write(item));
      map.children.back().name = item.name;
    }
    return map;
  }
  static Shape shape() { return {.kind = Shape::Kind::named, .parts = {Codec<T>::shape()}}; }
};

// Returns `value` with the options in `from` applied to it. Throws InputError.
template <class T>
T read_setting(const Setting& from, T value = {}) {
  at_location(from.location, from.name, [&] { Codec<T>::read(from, value, {}); });
  return value;
}

template <class T>
T Overlay<T>::over(T base) const {
  return given.kind == Setting::Kind::empty ? base : read_setting(given, std::move(base));
}

template <class T>
Setting write_setting(const T& value) {
  return Codec<T>::write(value);
}

}  // namespace lakesim
