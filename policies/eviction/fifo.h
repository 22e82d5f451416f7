// First in, first out: evicts the entry that was stored longest ago, whatever its hits.
#pragma once

#include "policies/eviction/lru.h"

namespace lakesim {

class Fifo : public Lru {
 public:
  void hit(KeyId /*key*/) {}
};

}  // namespace lakesim
