#include "workloads/logs/formats/spark/plan_text.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

namespace lakesim {
namespace {

int change_of_depth(char letter) {
  static constexpr auto kChanges = [] {
    std::array<std::int8_t, 256> changes{};
    changes['('] = changes['['] = 1;
    changes[')'] = changes[']'] = -1;
    return changes;
  }();
  return kChanges[static_cast<unsigned char>(letter)];
}

// The position of the first `separator` that lies outside all brackets.
std::size_t find_outside_brackets(std::string_view text, std::string_view separator) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == separator.front() && depth == 0 && text.substr(at).starts_with(separator)) {
      return at;
    }
    depth += change_of_depth(text[at]);
  }
  return std::string_view::npos;
}

// What the first pair of brackets holds.
std::string_view inside_brackets(std::string_view text) {
  const std::size_t open = std::min(text.find('('), text.find('['));
  if (open == std::string_view::npos) {
    return {};
  }
  std::size_t close = open + 1;
  for (int depth = 1; close < text.size() && (depth += change_of_depth(text[close])) > 0;) {
    ++close;
  }
  return text.substr(open + 1, close - open - 1);
}

bool is_expression_id_at(std::string_view text, std::size_t at) {
  return text[at] == '#' && at + 1 < text.size() && absl::ascii_isdigit(text[at + 1]);
}

bool refers_to_column(std::string_view text) {
  const std::size_t at = text.rfind('#');
  return at != std::string_view::npos && is_expression_id_at(text, at);
}

// Writes one of Spark's conditions as SQL.
class ConditionWriter {
 public:
  explicit ConditionWriter(std::string& sql) : sql_(&sql) {}

  void write(std::string_view text, int depth = 0) {
    constexpr int kDeepest = 90;
    if (depth > kDeepest) {
      sql_->append("(");  // An open bracket makes the whole filter unknown.
    } else if (text.starts_with("NOT ")) {
      sql_->append("NOT ");
      write(text.substr(4), depth + 1);
    } else if (text.starts_with('(') && inside_brackets(text).size() + 2 == text.size()) {
      sql_->append("(");
      write_binary(inside_brackets(text), depth + 1);
      sql_->append(")");
    } else if (!write_list(text, " IN ") && !write_list(text, " INSET ")) {
      write_call(text);
    }
  }

 private:
  void write_binary(std::string_view text, int depth) {
    constexpr std::array<std::string_view, 8> kOperators{" AND ", " OR ", " = ", " <=> ",
                                                         " >= ",  " <= ", " > ", " < "};
    for (const std::string_view symbol : kOperators) {
      const std::size_t at = find_outside_brackets(text, symbol);
      if (at == std::string_view::npos) {
        continue;
      }
      const std::string_view left = text.substr(0, at);
      const std::string_view right = text.substr(at + symbol.size());
      if (symbol != " AND " && symbol != " OR ") {
        write_operand(left);
        sql_->append(symbol == " <=> " ? " = " : symbol);
        write_operand(right);
        return;
      }
      if (refers_to_column(left) && refers_to_column(right)) {  // Otherwise it is within a value.
        write(left, depth);
        sql_->append(symbol);
        write(right, depth);
        return;
      }
    }
    write_call(text);
  }

  // `dt#5 IN (a,b)`, or for more than ten values `dt#5 INSET a, b`.
  bool write_list(std::string_view text, std::string_view keyword) {
    const std::size_t at = find_outside_brackets(text, keyword);
    if (at == std::string_view::npos) {
      return false;
    }
    const std::string_view list = text.substr(at + keyword.size());
    write_operand(text.substr(0, at));
    sql_->append(" IN (");
    for (const std::string_view item : keyword == " IN "
                                           ? split_outside_brackets(inside_brackets(list), ",")
                                           : split_outside_brackets(list)) {
      write_operand(item);
      sql_->append(",");
    }
    sql_->append(is_abbreviated(list) ? "unknown()," : "");
    sql_->back() = ')';
    return true;
  }

  void write_call(std::string_view text) {
    const std::string_view arguments = inside_brackets(text);
    const std::size_t comma = find_outside_brackets(arguments, ", ");
    if (text.starts_with("isnotnull(") || text.starts_with("isnull(")) {
      write_operand(arguments);
      sql_->append(text.starts_with("isnull(") ? " IS NULL" : " IS NOT NULL");
    } else if (text.starts_with("StartsWith(") && comma != std::string_view::npos) {
      write_operand(arguments.substr(0, comma));
      sql_->append(" LIKE ");
      write_operand(std::string(arguments.substr(comma + 2)) + "%");
    } else {
      sql_->append(without_expression_ids(text));
    }
  }

  void write_operand(std::string_view text) {
    if (refers_to_column(text)) {
      sql_->append(without_expression_ids(text));
    } else {
      *sql_ += '\'';
      for (const char letter : text) {
        if (letter == '\'') {
          *sql_ += letter;
        }
        *sql_ += letter;
      }
      *sql_ += '\'';
    }
  }

  std::string* sql_;
};

}  // namespace

std::vector<std::string_view> split_outside_brackets(std::string_view text,
                                                     std::string_view separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, find_outside_brackets(text, separator)));
    text.remove_prefix(std::min(parts.back().size() + separator.size(), text.size()));
  }
  return parts;
}

std::vector<std::string_view> items_in_brackets(std::string_view text) {
  return split_outside_brackets(inside_brackets(text));
}

bool is_abbreviated(std::string_view text) { return text.find("...") != std::string_view::npos; }

std::string without_expression_ids(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_expression_id_at(text, at)) {
      at = std::min(text.find_first_not_of("0123456789L", at + 1), text.size()) - 1;
    } else {
      plain += text[at];
    }
  }
  return plain;
}

std::string sql_of_partition_filters(std::string_view filters) {
  const std::vector<std::string_view> items = items_in_brackets(filters);
  std::string sql;
  for (auto first = items.begin(); first != items.end();) {
    // The values of an INSET are separated by commas too.
    const auto end = std::find_if(first + 1, items.end(), refers_to_column);
    const std::string_view condition(first->begin(), end[-1].end());
    first = end;
    if (condition.find("ubquery") != std::string_view::npos ||
        condition.starts_with("dynamicpruning")) {
      continue;
    }
    sql.append(sql.empty() ? "" : " AND ");
    ConditionWriter(sql).write(condition);
  }
  return sql;
}

std::vector<PartitionValue> partition_spec_in(std::string_view text) {
  std::vector<PartitionValue> spec;
  const std::string_view sign = text.starts_with('[') || text.starts_with('(') ? "=" : " -> ";
  for (const std::string_view item : items_in_brackets(text)) {
    const std::size_t at = item.find(sign);
    if (at == std::string_view::npos || item.substr(at + sign.size()) == "None") {
      continue;
    }
    const std::string_view value = item.substr(at + sign.size());
    spec.push_back({absl::AsciiStrToLower(std::string(item.substr(0, at))),
                    std::string(value.starts_with("Some(") ? inside_brackets(value) : value)});
  }
  return spec;
}

std::string spark_table_name(std::string_view text) {
  constexpr std::string_view kSessionCatalog = "spark_catalog.";
  std::string name(text);
  std::erase(name, '`');
  absl::AsciiStrToLower(&name);
  return name.erase(0, name.starts_with(kSessionCatalog) ? kSessionCatalog.size() : 0);
}

}  // namespace lakesim
