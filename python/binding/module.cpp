// lakesim._core: runs the program's commands inside Python. python/lakesim/_core.pyi describes it.
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <map>
#include <string>
#include <system_error>
#include <vector>

#include "base/text.h"
#include "cli/program.h"
#include "experiment/scenario/paths.h"
#include "io/yaml.h"
#include "python/binding/interruption.h"
#include "python/binding/python_eviction.h"

namespace lakesim {
namespace {

namespace nb = nanobind;

Registries registries_with(const nb::dict& evictions, const Interruption& interruption) {
  Registries registries;
  for (const auto& [key, policy_class] : evictions) {
    const auto name = nb::cast<std::string>(key);
    if (std::ranges::count(registries.evictions, name, &EvictionPolicy::name) > 0) {
      throw InputError(quote(name) + " is a built-in eviction policy; give the class another name");
    }
    registries.evictions.push_back(python_eviction(name, policy_class, interruption));
  }
  return registries;
}

std::string run_command_line(const std::vector<nb::bytes>& encoded, const nb::dict& evictions,
                             const Interruption& interruption) {
  std::vector<std::string> words;
  words.reserve(encoded.size());
  for (const nb::bytes& word : encoded) {
    words.emplace_back(word.c_str(), word.size());
  }
  const Registries registries = registries_with(evictions, interruption);
  const nb::gil_scoped_release without_gil;
  try {
    return run_for_json(words, registries,
                        {[&](std::string_view, double) { interruption.check(); }});
  } catch (const std::system_error& error) {
    throw InputError(printable(error.what()));
  }
}

std::map<std::string, bool> flags_with_values(const std::string& command_name) {
  std::map<std::string, bool> repeats;
  for (const Command& command : all_commands()) {
    for (const Flag& flag : command.flags) {
      if (command.name == command_name && !flag.value.empty()) {
        repeats[flag.name.substr(0, flag.name.find(','))] = flag.repeats;
      }
    }
  }
  return repeats;
}

std::string with_absolute_paths(const std::string& scenario) {
  Setting setting = parse_yaml(scenario, "the scenario", false);
  anchor_paths(setting, {});
  return yaml_document(setting);
}

}  // namespace
}  // namespace lakesim

NB_MODULE(_core, module) {
  namespace nb = nanobind;
  module.attr("__version__") = LAKESIM_VERSION;
  const nb::exception<lakesim::InputError> input_error(module, "InputError", PyExc_ValueError);
  input_error.attr("__module__") = "lakesim";
  nb::class_<lakesim::Interruption>(module, "Interruption")
      .def(nb::init<>())
      .def("request", &lakesim::Interruption::request);
  module.def("run", lakesim::run_command_line);
  module.def("flags_with_values", lakesim::flags_with_values);
  module.def("with_absolute_paths", lakesim::with_absolute_paths);
}
