// An eviction policy that is written as a Python class. python/lakesim/_eviction.py describes it.
#pragma once

#include <nanobind/nanobind.h>

#include <string>

#include "policies/cache.h"
#include "python/binding/interruption.h"

namespace lakesim {

// `policy_class` and `interruption` must outlive the result and its caches. Those may be used
// without the GIL, which they take for each call into Python.
EvictionPolicy python_eviction(const std::string& name, nanobind::handle policy_class,
                               const Interruption& interruption);

}  // namespace lakesim
