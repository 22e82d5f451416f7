#include "workloads/logs/reconcile/table_names.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/text.h"

namespace lakesim {
namespace {

std::string with_points(std::string name) {
  if (name.find(kCatalogMark) != std::string::npos) {
    absl::StrReplaceAll({{std::string(kCatalogMark), "."}}, &name);
  }
  return name;
}

std::string_view database_and_table(std::string_view comparable) {
  while (const auto shorter = without_first_qualifier(comparable)) {
    comparable = *shorter;
  }
  return comparable;
}

class TableResolver {
 public:
  TableResolver(const std::deque<SpelledTable>& spellings, std::span<const LogSummary> logs)
      : spellings_(spellings), logs_(logs), name_of_spelling_(spellings.size()) {}

  ResolvedTables resolve() {
    collect_names();
    join_qualified_names();
    join_folders();
    return numbered_tables();
  }

 private:
  // The spellings that have one comparable name.
  struct Name {
    std::string text;
    const SpelledTable* first;
    std::uint32_t table;  // The name that stands for its table: the one with the most parts.
    std::uint32_t twin;
    bool is_read = false;
    bool is_folder = false;
    std::vector<std::uint32_t> candidates;  // The fully qualified names that end in this one.
  };

  void collect_names() {
    for (std::size_t i = 0; i < spellings_.size(); ++i) {
      const SpelledTable& spelling = spellings_[i];
      if (!spelling.is_used) {
        continue;
      }
      std::string text = comparable_name(spelling.name);
      auto known = positions_.find(text);
      if (known == positions_.end()) {
        const auto position = static_cast<std::uint32_t>(names_.size());
        names_.push_back({std::move(text), &spelling, position, position});
        known = positions_.emplace(names_.back().text, position).first;
      }
      name_of_spelling_[i] = known->second;
      names_[known->second].is_read |= spelling.is_read;
      names_[known->second].is_folder |= spelling.is_folder;
    }
  }

  // Longer names go first, so that a name knows all of its candidates when its turn comes.
  void join_qualified_names() {
    std::vector<std::uint32_t> order(names_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(),
                             [&](std::uint32_t name) { return names_[name].text.size(); });
    for (const std::uint32_t position : order) {
      Name& name = names_[position];
      if (!name.candidates.empty()) {
        choose_candidate(name);
        continue;
      }
      for (auto ending = without_first_qualifier(name.text); ending;
           ending = without_first_qualifier(*ending)) {
        if (const auto shorter = positions_.find(*ending); shorter != positions_.end()) {
          names_[shorter->second].candidates.push_back(position);
        }
      }
    }
  }

  // A table that nobody reads affects no result, so it does not make a name ambiguous.
  void choose_candidate(Name& name) {
    std::vector<std::uint32_t> read = name.candidates;
    std::erase_if(read, [&](std::uint32_t candidate) { return !names_[candidate].is_read; });
    if (read.size() == 1 || name.candidates.size() == 1) {
      join(name, read.empty() ? name.candidates.front() : read.front());
    } else if (!read.empty() || name.is_read) {
      refuse_ambiguous(name, read.empty() ? name.candidates : read);
    }
    for (const std::uint32_t candidate : name.candidates) {
      names_[candidate].twin = name.table;
    }
  }

  void join(Name& name, std::uint32_t table) {
    name.table = table;
    names_[table].is_read |= name.is_read;
  }

  [[noreturn]] void refuse_ambiguous(const Name& name,
                                     std::span<const std::uint32_t> candidates) const {
    const std::string_view one = qualified_name(names_[candidates[0]].first->name).catalog;
    const std::string_view other = qualified_name(names_[candidates[1]].first->name).catalog;
    throw InputError(
        SourceLocation{logs_[name.first->file].file},
        fmt::format("the table {} could be {} or {}. Say which with --default-catalog {}; or, if "
                    "the two are one table, give --map-catalogs {}={}",
                    quote(name.first->name), quote(names_[candidates[0]].text),
                    quote(names_[candidates[1]].text), printable(one), printable(other),
                    printable(one)));
  }

  // The folder `warehouse/orders` holds `default.orders`, or `orders` where a log has no databases.
  // A listing that starts at `orders/` is of the one table with that name that is read.
  void join_folders() {
    const auto own_part = [](std::string_view name) { return name.substr(name.rfind('.') + 1); };
    const auto is_unmatched_folder = [&](const Name& name) {
      return name.is_folder && !names_[name.table].is_read;
    };
    if (std::ranges::none_of(names_, is_unmatched_folder)) {
      return;
    }
    absl::flat_hash_map<std::string_view, std::vector<std::uint32_t>> read_tables;
    absl::flat_hash_map<std::string_view, int> folders;
    for (std::uint32_t position = 0; position < names_.size(); ++position) {
      const Name& name = names_[position];
      folders[own_part(name.text)] += name.is_folder ? 1 : 0;
      if (name.table == position && name.is_read) {
        read_tables[own_part(name.text)].push_back(position);
      }
    }
    for (Name& name : names_) {
      const std::string_view own = own_part(name.text);
      if (!is_unmatched_folder(name) || folders[own] > 1 || read_tables[own].size() != 1 ||
          &names_[name.table] != &name || !name.candidates.empty()) {
        continue;
      }
      const std::string_view table = database_and_table(names_[read_tables[own].front()].text);
      if (name.text == own || table == own || table.starts_with("default.")) {
        join(name, read_tables[own].front());
      }
    }
  }

  // The name that stands for a name's table. A folder may have joined a table after its own
  // shorter names had joined it.
  std::uint32_t root_of(std::uint32_t name) const { return names_[names_[name].table].table; }

  ResolvedTables numbered_tables() const {
    std::vector<std::uint32_t> roots;
    std::vector<std::string_view> short_names;
    for (std::uint32_t name = 0; name < names_.size(); ++name) {
      short_names.push_back(database_and_table(names_[name].text));
      if (root_of(name) == name) {
        roots.push_back(name);
      }
    }
    // Of the tables with one short name, the first that is read comes first and is shown by it.
    std::ranges::sort(roots, {}, [&](std::uint32_t root) {
      return std::tuple(short_names[root], !names_[root].is_read, root);
    });
    std::vector<std::uint32_t> numbers(names_.size());
    for (std::uint32_t number = 0; number < roots.size(); ++number) {
      numbers[roots[number]] = number;
    }

    ResolvedTables resolved{.tables = std::vector<LoggedTable>(roots.size()),
                            .of_spelling = std::vector<std::uint32_t>(spellings_.size())};
    for (std::size_t i = 0; i < spellings_.size(); ++i) {
      if (spellings_[i].is_used) {
        resolved.of_spelling[i] = numbers[root_of(name_of_spelling_[i])];
        add_spelling(spellings_[i], resolved.tables[resolved.of_spelling[i]]);
      }
    }
    for (std::uint32_t number = 0; number < roots.size(); ++number) {
      const std::uint32_t root = roots[number];
      choose_name(resolved.tables[number], short_names[root].size(),
                  number > 0 && short_names[root] == short_names[roots[number - 1]]);
      resolved.twin.push_back(numbers[root_of(names_[root].twin)]);
    }
    return resolved;
  }

  static void add_spelling(const SpelledTable& spelling, LoggedTable& table) {
    table.other_names.push_back(with_points(spelling.name));
    if (const auto mark = spelling.name.find(kCatalogMark); mark != std::string::npos) {
      table.other_names.push_back(spelling.name.substr(mark + kCatalogMark.size()));
    }
    if (table.name.empty() && spelling.is_read) {
      table.name = table.other_names.back();  // The queries' spelling wins a tie.
    }
    const TableTraits& traits = spelling.traits;
    // Delta's commits look like Iceberg's to some logs, and both look like Hive tables to others.
    table.table_format = std::max(table.table_format, traits.table_format);
    table.file_format = table.file_format ? table.file_format : traits.file_format;
    table.is_partitioned |= traits.is_partitioned;
  }

  // The shortest name that has a database, or the longest if another table has that short name.
  static void choose_name(LoggedTable& table, std::size_t short_size, bool is_short_name_taken) {
    std::vector<std::string>& names = table.other_names;
    std::ranges::sort(names, {}, [](const std::string& name) {
      return std::tuple(~name.size(), std::string_view(name));
    });
    names.erase(std::unique(names.begin(), names.end()), names.end());
    const auto shortest = std::find_if(names.rbegin(), names.rend(), [&](const std::string& name) {
      return name.size() >= short_size;
    });
    const bool keeps_queries_name =
        !table.name.empty() && table.name.size() <= std::max(shortest->size(), short_size);
    if (is_short_name_taken) {
      table.name = names.front();
    } else if (!keeps_queries_name) {
      table.name = *shortest;
    }
    std::erase(names, table.name);
    names.shrink_to_fit();
  }

  const std::deque<SpelledTable>& spellings_;
  std::span<const LogSummary> logs_;
  std::deque<Name> names_;
  absl::flat_hash_map<std::string_view, std::uint32_t> positions_;
  std::vector<std::uint32_t> name_of_spelling_;
};

}  // namespace

std::string comparable_name(std::string_view name) {
  std::string comparable = with_points(std::string(name));
  if (name.find('/') == std::string_view::npos) {
    absl::AsciiStrToLower(&comparable);
  }
  return comparable;
}

std::optional<std::string_view> without_first_qualifier(std::string_view comparable) {
  const std::size_t point = comparable.find('.');
  if (point == comparable.rfind('.') || comparable.find('/') != std::string_view::npos) {
    return std::nullopt;
  }
  return comparable.substr(point + 1);
}

QualifiedName qualified_name(std::string_view name) {
  std::size_t end = name.find(kCatalogMark);
  std::string_view table = name;
  if (end != std::string_view::npos) {
    table.remove_prefix(end + kCatalogMark.size());
  } else {
    table = database_and_table(name);
    end = name.size() - table.size() - (table.size() < name.size() ? 1 : 0);
  }
  const std::string_view qualifiers = name.substr(0, end);
  const std::size_t start = qualifiers.rfind('.') + 1;
  return {qualifiers.substr(0, start), qualifiers.substr(start), table};
}

ResolvedTables resolve_tables(const std::deque<SpelledTable>& spellings,
                              std::span<const LogSummary> logs) {
  return TableResolver(spellings, logs).resolve();
}

}  // namespace lakesim
