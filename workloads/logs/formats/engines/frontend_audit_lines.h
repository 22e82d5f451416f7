// The file fe.audit.log, which the frontends of StarRocks and Doris write in one layout.
//
// A record is a time, a tag such as `[query]`, and then either `|Name=value` fields or a JSON
// object. The statement may hold bars and line breaks of its own.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/input.h"
#include "io/json_input.h"

namespace lakesim {

// One statement, from a line of the log or a row of the audit table. What it lacks is empty.
struct AuditedStatement {
  std::string_view logged_at;  // The frontend's clock when the statement ended.
  std::string_view started;
  std::string_view milliseconds;
  std::string_view id;
  std::string_view catalog;  // The session's.
  std::string_view database;
  std::string_view state;
  std::string_view error_code;
  std::string_view error_message;
  std::string_view is_internal;
  std::string_view hit_result_cache;
  std::string_view tables;  // A list of dotted names, in newer releases.
  std::string_view sql;
  std::string_view group;  // StarRocks's resource group, or Doris's workload group.
  std::string_view user;
  std::string_view plan_times;  // Doris's milliseconds by step, as in `{"plan":12,"analyze":3}`.
};

class FrontendAuditLines {
 public:
  // `input` must outlive this object.
  explicit FrontendAuditLines(Input& input) : input_(input), location_(input.location()) {}

  // The first record in the input's opening that has a statement, or else empty. Consumes nothing.
  static std::string_view first_statement(Input& input);

  // Moves to the next record; false at the end.
  bool next();

  // Where the current record begins.
  const SourceLocation& location() const { return location_; }

  // Nothing if the current record is not an audit record. The result is valid until `next`.
  // Throws InputError, with no place.
  std::optional<AuditedStatement> statement();

 private:
  Input& input_;
  SourceLocation location_;
  std::string record_;
  std::optional<std::string_view> next_line_;  // It has been read, and starts the next record.
  JsonParser json_;
};

}  // namespace lakesim
