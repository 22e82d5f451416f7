// Policies often give the same curve, and the last one drawn would hide the rest.
#pragma once

#include "report/charts/axis.h"
#include "report/charts/chart.h"

namespace lakesim {

// Gives a dash to each line that lies mostly on an earlier one, so that both show. Lines must have
// their points in the order of x.
void dash_hiding_lines(Chart& chart, const PlotAxis& up);

}  // namespace lakesim
