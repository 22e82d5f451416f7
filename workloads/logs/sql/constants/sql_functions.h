// The SQL functions that queries use to work out dates, under the names of every dialect.
#pragma once

#include "workloads/logs/sql/constants/sql_value.h"

namespace lakesim {

// The result is unknown if the function is not known here, or does not take such arguments.
SqlValue call_with_one(SqlWord function, const SqlValue& value);
SqlValue call_with_two(SqlWord function, const SqlValue& first, const SqlValue& second);

}  // namespace lakesim
