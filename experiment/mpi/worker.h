// Every rank but 0 computes the runs that it is sent. It prints nothing and writes nothing.
#pragma once

#include "experiment/mpi/link.h"
#include "experiment/registries.h"

namespace lakesim {

// Returns when rank 0 says to stop. Errors are sent to rank 0.
void work_for_leader(RankLink& link, const Registries& registries);

}  // namespace lakesim
