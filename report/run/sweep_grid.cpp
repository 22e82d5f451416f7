#include "report/run/sweep_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>

#include "base/error.h"
#include "experiment/scenario/sweep.h"
#include "policies/capacity.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr std::size_t kLongestName = 48;

struct QuantityKind {
  Metric::Unit unit;
  double (*read)(std::string_view text);  // Throws InputError.
};

constexpr std::array<QuantityKind, 6> kQuantityKinds{{
    {Metric::Unit::count, [](std::string_view text) { return parse<double>(text); }},
    {Metric::Unit::seconds,
     [](std::string_view text) { return to_seconds(parse<Duration>(text)); }},
    {Metric::Unit::bytes,
     [](std::string_view text) { return static_cast<double>(parse<Bytes>(text).count); }},
    {Metric::Unit::fraction, [](std::string_view text) { return parse<Share>(text).fraction; }},
    {Metric::Unit::per_second, [](std::string_view text) { return parse<Rate>(text).per_second; }},
    {Metric::Unit::entries,
     [](std::string_view text) {
       const auto capacity = parse<Capacity>(text);
       if (capacity.unit != Capacity::Unit::entries) {
         throw InputError("not a number of entries");
       }
       return static_cast<double>(capacity.amount);
     }},
}};

void order_as_quantities(SweptAxis& axis) {
  for (const QuantityKind& kind : kQuantityKinds) {
    std::vector<std::pair<double, std::string>> sorted;
    try {
      for (const std::string& value : axis.values) {
        const bool endless = value == "never" || value == "unlimited";
        sorted.emplace_back(endless ? std::numeric_limits<double>::infinity() : kind.read(value),
                            value);
      }
    } catch (const InputError&) {
      continue;
    }
    std::ranges::sort(sorted);
    axis.values.clear();
    for (auto& [number, value] : sorted) {
      axis.numbers.push_back(number);
      axis.values.push_back(std::move(value));
    }
    const bool entries = kind.unit == Metric::Unit::count && axis.path.ends_with("capacity");
    axis.unit = entries ? Metric::Unit::entries : kind.unit;
    return;
  }
}

std::string short_axis_name(const std::string& path, const std::vector<std::string>& paths) {
  for (auto dot = path.rfind('.'); dot != std::string::npos && dot > 0;
       dot = path.rfind('.', dot - 1)) {
    const std::string ending = path.substr(dot);
    // "files.ttl" and "arrival.poisson" say more than their last word.
    const bool vague =
        ending.find('.', 1) == std::string::npos && ending.find('_') == std::string::npos;
    if (!vague && std::ranges::count_if(paths, [&](const std::string& other) {
                    return other.ends_with(ending);
                  }) == 1) {
      return ending.substr(1);
    }
  }
  return path;
}

bool names_a_setting(const std::string& path, const Knowledge& knows) {
  return path.starts_with("policies.") || path.starts_with("reader.") ||
         (changes_every_policy(path) && (path != "capacity" || knows.lake));
}

}  // namespace

SweepGrid::SweepGrid(const Results& results) : results_(&results) {
  for (const Cell& cell : results.cells) {
    cells_.try_emplace({cell.policy, cell.point}, &cell);
  }
  for (std::size_t index = 0; index < results.axes.size(); ++index) {
    SweptAxis axis{index, results.axes[index], short_axis_name(results.axes[index], results.axes)};
    std::set<std::string_view> seen;
    for (const Cell& cell : results.cells) {
      if (seen.insert(cell.point[index]).second) {
        axis.values.push_back(cell.point[index]);
      }
    }
    if (axis.values.size() > 1) {
      order_as_quantities(axis);
      axis.is_setting = names_a_setting(axis.path, results.cells.front().knows);
      axes_.push_back(std::move(axis));
    }
  }
}

const SweptAxis* SweepGrid::contending_axis() const {
  const auto found = std::ranges::find_if(axes_, [](const SweptAxis& axis) {
    return axis.path == "eviction" || axis.path.ends_with(".eviction");
  });
  return results_->policies.size() == 1 && found != axes_.end() ? &*found : nullptr;
}

const Cell* SweepGrid::find(const std::string& policy,
                            const std::vector<std::string>& point) const {
  const auto found = cells_.find({policy, point});
  return found == cells_.end() ? nullptr : found->second;
}

const Cell* SweepGrid::moved(const Cell& cell, const SweptAxis& axis,
                             const std::string& value) const {
  std::vector<std::string> point = cell.point;
  point[axis.index] = value;
  return find(cell.policy, point);
}

const Cell* SweepGrid::baseline_of(const Cell& cell) const {
  return cell.policy == results_->baseline ? nullptr : find(results_->baseline, cell.point);
}

std::vector<Contender> SweepGrid::contenders(const Cell& cell) const {
  const SweptAxis* axis = contending_axis();
  std::vector<Contender> all;
  for (const std::string& name : axis != nullptr ? axis->values : results_->policies) {
    if (const Cell* other = axis != nullptr ? moved(cell, *axis, name) : find(name, cell.point)) {
      all.push_back(contender(*other));
    }
  }
  return all;
}

std::vector<Contender> SweepGrid::contenders(const Cell& cell, std::size_t most) const {
  std::vector<Contender> some = contenders(cell);
  if (some.size() > most) {
    some.resize(most);
    if (std::ranges::count(some, &cell, &Contender::cell) == 0) {
      some.back() = contender(cell);
    }
  }
  return some;
}

Contender SweepGrid::contender(const Cell& cell) const {
  const SweptAxis* axis = contending_axis();
  const std::vector<std::string>& names = axis != nullptr ? axis->values : results_->policies;
  const std::string& name = axis != nullptr ? cell.point[axis->index] : cell.policy;
  return {shortened(name, kLongestName),
          Look::numbered(std::ranges::find(names, name) - names.begin()), &cell};
}

std::string SweepGrid::axis_value(const Cell& cell, const SweptAxis& axis) {
  return fmt::format("{} {}", shortened(axis.name, kLongestName),
                     shortened(cell.point[axis.index], kLongestName));
}

std::string SweepGrid::shared_place(const Cell& cell) const {
  return place(cell, [&](const SweptAxis& axis) { return &axis != contending_axis(); });
}

std::string SweepGrid::circumstance(const Cell& cell) const {
  return place(cell, [](const SweptAxis& axis) { return !axis.is_setting; });
}

std::string SweepGrid::choice(const Cell& cell) const {
  const std::string settings = place(cell, [&](const SweptAxis& axis) {
    // A path within one policy does nothing to the others.
    const bool of_another = axis.path.starts_with("policies.") &&
                            !axis.path.starts_with("policies." + cell.policy + ".");
    return axis.is_setting && !of_another && &axis != contending_axis();
  });
  return contender(cell).name + (settings.empty() ? "" : " with " + settings);
}

}  // namespace lakesim
