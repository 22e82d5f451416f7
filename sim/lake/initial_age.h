// A lake does not begin at time 0. What it holds then was written at some earlier time, on which a
// TTL that adapts to a value's age depends.
#pragma once

#include "sim/lake/lake.h"

namespace lakesim {

// How long before time 0 the key's value was last changed, had the workload's writes been going on
// for ever. The same key of the same table always gets the same age.
Duration age_at_start(const Workload& workload, Lake& lake, Tier tier, LakeKey key);

}  // namespace lakesim
