// What `diagnose` prints. `returned` is the number of rows that the job returned.
#pragma once

#include <cstdint>
#include <string>

#include "analysis/diagnose/diagnose.h"
#include "io/json_output.h"

namespace lakesim {

std::string diagnosis_text(const Diagnosis& diagnosis, const ObjectSurvey& object,
                           std::int64_t returned);
Json diagnosis_json(const Diagnosis& diagnosis, const ObjectSurvey& object, std::int64_t returned);

}  // namespace lakesim
