// The whole lakesim program, with `eviction: mru` beside the built-in policies.
#include "cli/program.h"
#include "policies/basic_cache.h"
#include "policies/key_lists.h"

namespace {

using lakesim::Cost;
using lakesim::KeyId;

// Most recently used. In a loop over more tables than fit, the one just read is needed last.
// policies/eviction.h describes each method, and the optional ones.
class Mru : public lakesim::EvictionDefaults {
 public:
  void grow_to(std::size_t count) { order_.grow_to(count); }
  void insert(KeyId key, Cost /*cost*/) { order_.push_back(key); }
  void hit(KeyId key) { order_.move_to_back(key); }
  void erase(KeyId key) { order_.remove(key); }

  KeyId victim() {
    const KeyId newest = order_.back();
    order_.remove(newest);
    return newest;
  }

 private:
  lakesim::KeyLists<> order_;
};

}  // namespace

int main(int argc, char** argv) {
  lakesim::Registries registries;
  registries.evictions.push_back(
      lakesim::eviction_policy<Mru>("mru", "Evicts the most recently used entry."));
  return lakesim::run_program({argv + 1, argv + argc}, registries);
}
