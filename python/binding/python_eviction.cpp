#include "python/binding/python_eviction.h"

#include <fmt/format.h>

#include <memory>
#include <vector>

#include "base/error.h"
#include "policies/basic_cache.h"

namespace lakesim {
namespace {

namespace nb = nanobind;

class PythonEviction : public EvictionDefaults {
 public:
  PythonEviction(nb::handle policy_class, Cost capacity, const Interruption& interruption)
      : interruption_(&interruption) {
    const nb::gil_scoped_acquire gil;
    const nb::object policy = policy_class(capacity);
    methods_.reset(new Methods{policy.attr("insert"), policy.attr("hit"), policy.attr("erase"),
                               policy.attr("victim"), policy.attr("announce"),
                               policy.attr("resize"), policy.attr("forget")});
  }

  void grow_to(std::size_t count) { is_held_.resize(count); }
  void announce(KeyId key, Cost cost) { call(methods_->announce, key, cost); }
  void hit(KeyId key) { call(methods_->hit, key); }
  void resize(KeyId key, Cost cost) { call(methods_->resize, key, cost); }
  void forget(KeyId key) { call(methods_->forget, key); }

  void insert(KeyId key, Cost cost) {
    is_held_[key] = true;
    call(methods_->insert, key, cost);
  }

  void erase(KeyId key) {
    is_held_[key] = false;
    call(methods_->erase, key);
  }

  // The cache trusts this answer, so a wrong one must not get past here.
  KeyId victim() {
    const nb::gil_scoped_acquire gil;
    const nb::object answer = methods_->victim();
    KeyId key = 0;
    if (!nb::try_cast(answer, key) || key >= is_held_.size() || !is_held_[key]) {
      throw InputError(fmt::format("{}() returned {}, which is not a key in the cache",
                                   nb::str(methods_->victim.attr("__qualname__")).c_str(),
                                   nb::repr(answer).c_str()));
    }
    is_held_[key] = false;
    return key;
  }

 private:
  struct Methods {
    nb::object insert, hit, erase, victim, announce, resize, forget;
  };

  struct DeleteWithGil {
    void operator()(Methods* methods) const {
      const nb::gil_scoped_acquire gil;
      delete methods;
    }
  };

  void call(const nb::object& method, auto... arguments) const {
    interruption_->check();
    const nb::gil_scoped_acquire gil;
    method(arguments...);
  }

  const Interruption* interruption_;
  std::unique_ptr<Methods, DeleteWithGil> methods_;
  std::vector<bool> is_held_;  // By key.
};

}  // namespace

EvictionPolicy python_eviction(const std::string& name, nb::handle policy_class,
                               const Interruption& interruption) {
  return {.name = name,
          .help = "A Python class.",
          .make_cache = [policy_class,
                         &interruption](const Capacity& capacity) -> std::unique_ptr<Cache> {
            if (capacity.unit == Capacity::Unit::unlimited) {
              return make_unlimited_cache();
            }
            return std::make_unique<BasicCache<PythonEviction>>(
                capacity, PythonEviction(policy_class, capacity.amount, interruption));
          }};
}

}  // namespace lakesim
