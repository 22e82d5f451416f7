#include "analysis/tune/search/profile.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>

namespace lakesim {
namespace {

using Role = Parameter::Role;

constexpr double kEndless = std::numeric_limits<double>::infinity();

bool is_profiled(const Parameter& parameter) {
  return parameter.role != Role::other && parameter.levels.size() > 1;
}

Choice with_role_at(const std::vector<Parameter>& parameters, Choice choice, Role role,
                    double amount) {
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].role == role) {
      choice[i] = parameters[i].level_up_to(amount);
    }
  }
  return choice;
}

// In seconds, rising from 0. Each new TTL splits the widest gap on a logarithmic scale. The gaps
// just above `tolerated`, where harm sets in and most answers lie, count as wider.
std::set<double> ttls_to_run(const std::vector<Parameter>& parameters,
                             std::span<const Duration> freshness, std::size_t count) {
  double longest = 1;
  for (const Parameter& parameter : parameters) {
    for (const Level& level : parameter.levels) {
      if (parameter.role == Role::ttl && is_profiled(parameter) && level.amount != kEndless) {
        longest = std::max(longest, level.amount);
      }
    }
  }
  std::set<double> ttls{std::clamp(longest / 1000, 1.0, 60.0), longest};
  for (const Duration age : freshness) {
    if (age > Duration() && to_seconds(age) < longest) {
      ttls.insert(to_seconds(age));
    }
  }
  const double tolerated = freshness.empty() ? 0 : to_seconds(freshness.front());
  while (ttls.size() < count) {
    double widest = 0;
    double middle = *ttls.begin();
    double below = 1;
    for (const double ttl : ttls) {
      const double weight = below == tolerated ? 2 : ttl <= tolerated || below == 1 ? 0.4 : 1;
      if (const double width = weight * std::log(ttl / below); width > widest) {
        widest = width;
        middle = std::sqrt(ttl * below);
      }
      below = ttl;
    }
    if (!ttls.insert(middle).second) {
      break;
    }
  }
  ttls.insert({0, kEndless});
  return ttls;
}

struct CurvePoint {
  double ttl = 0;
  double value = 0;
};

double value_between(CurvePoint low, CurvePoint high, double ttl, bool is_harm) {
  if (!is_harm && low.ttl > 0 && low.value * high.value > 0) {
    const double share = std::log(ttl / low.ttl) / std::log(high.ttl / low.ttl);
    return low.value * std::pow(high.value / low.value, share);
  }
  return std::lerp(low.value, high.value, (ttl - low.ttl) / (high.ttl - low.ttl));
}

// `curve` is not empty, and its TTLs rise.
double value_on(std::span<const CurvePoint> curve, double ttl, bool is_harm) {
  const auto high = std::ranges::lower_bound(curve, ttl, {}, &CurvePoint::ttl);
  if (high == curve.end()) {
    return curve.back().value;
  }
  return high == curve.begin() || high->ttl == ttl ? high->value
                                                   : value_between(high[-1], *high, ttl, is_harm);
}

// A longer TTL is never safer. Where a run makes it seem so, that run was lucky.
void make_rising(std::vector<CurvePoint>& curve) {
  for (std::size_t i = 1; i < curve.size(); ++i) {
    curve[i].value = std::max(curve[i].value, curve[i - 1].value);
  }
}

}  // namespace

bool can_be_profiled(const std::vector<Parameter>& parameters) {
  return std::ranges::any_of(parameters, is_profiled);
}

Profile::Profile(const std::vector<Parameter>& parameters, const Choice& base,
                 std::span<const Duration> freshness, std::size_t ttls,
                 const MeasureChoices& measure)
    : parameters_(&parameters) {
  const Choice listed = with_role_at(parameters, base, Role::listing, kEndless);
  const double tolerated =
      freshness.empty() || freshness.front() == Duration() ? 60 : to_seconds(freshness.front());
  std::vector<Choice> by_refresh{listed};
  for (const double interval : {tolerated / 2, 2 * tolerated, kEndless}) {
    by_refresh.push_back(with_role_at(parameters, listed, Role::refresh, interval));
  }
  std::vector<Choice> wanted;
  for (const double ttl : ttls_to_run(parameters, freshness, ttls)) {
    for (const Choice& refreshed : by_refresh) {
      Choice choice = with_role_at(parameters, refreshed, Role::ttl, ttl);
      if (std::ranges::find(wanted, choice) == wanted.end()) {
        wanted.push_back(std::move(choice));
      }
    }
  }
  const std::vector<const Measurement*> runs = measure(wanted);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!runs[i]->overloaded) {
      choices_.push_back(wanted[i]);
      runs_.push_back(runs[i]);
    }
  }
}

std::vector<Profile::Controls> Profile::controls() const {
  std::map<Account, Controls> by_account;
  for (std::size_t i = 0; i < parameters_->size(); ++i) {
    const Parameter& parameter = (*parameters_)[i];
    for (const Account& account : parameter.accounts) {
      if (!is_profiled(parameter)) {
        break;
      }
      Controls& controls = by_account.try_emplace(account, Controls{account}).first->second;
      if (parameter.role == Role::ttl) {
        controls.ttls.push_back(i);
      } else {
        (parameter.role == Role::refresh ? controls.refresh : controls.listing) = i;
      }
    }
  }
  std::vector<Controls> all;
  all.reserve(by_account.size());
  for (auto& [account, controls] : by_account) {
    all.push_back(std::move(controls));
  }
  return all;
}

std::vector<std::size_t> Profile::levels_run(std::size_t parameter) const {
  std::set<std::size_t> levels;
  for (const Choice& choice : choices_) {
    levels.insert(choice[parameter]);
  }
  return {levels.begin(), levels.end()};
}

// The term has a block of rows for each refresh interval that was run, with a row for each TTL. If
// the account's tables can be taken off a list, the same number of rows follows for that case.
AdditiveModel::Term Profile::term_of(const Controls& controls, std::optional<std::size_t> ttl,
                                     std::span<const Quantity> quantities) const {
  const std::vector<Level> only_level(1);
  const std::vector<Level>& levels = ttl ? (*parameters_)[*ttl].levels : only_level;
  const std::vector<std::size_t> intervals =
      controls.refresh ? levels_run(*controls.refresh) : std::vector<std::size_t>(1);
  const std::size_t rows = intervals.size() * levels.size();

  using Axis = AdditiveModel::Term::Axis;
  AdditiveModel::Term term;
  if (ttl) {
    std::vector<std::size_t>& row_of = term.axes.emplace_back(Axis{*ttl}).rows;
    row_of.resize(levels.size());
    std::iota(row_of.begin(), row_of.end(), 0);
  }
  if (controls.refresh) {
    std::vector<std::size_t>& row_of = term.axes.emplace_back(Axis{*controls.refresh}).rows;
    row_of.resize((*parameters_)[*controls.refresh].levels.size());
    for (std::size_t block = 0; block < intervals.size(); ++block) {
      row_of[intervals[block]] = block * levels.size();
    }
  }
  if (controls.listing) {
    term.axes.push_back({*controls.listing, {rows, 0}});
  }

  const double weight = 1 / std::max(1.0, static_cast<double>(controls.ttls.size()));
  std::vector<std::vector<double>> columns;
  for (std::size_t quantity = 0; quantity < quantities.size(); ++quantity) {
    const bool is_harm = quantities[quantity].is_harm;
    std::vector<double> parts(runs_.size());
    std::ranges::transform(runs_, parts.begin(), [&](const Measurement* run) {
      return weight * quantities[quantity].part(*run, controls.account);
    });
    if (std::ranges::count(parts, 0.0) == std::ssize(parts)) {
      continue;
    }
    term.quantities.push_back(quantity);
    std::vector<double>& column = columns.emplace_back();
    for (const std::size_t interval : intervals) {
      std::vector<CurvePoint> curve;
      for (std::size_t run = 0; run < runs_.size(); ++run) {
        const double amount = levels[ttl ? choices_[run][*ttl] : 0].amount;
        if ((!controls.refresh || choices_[run][*controls.refresh] == interval) &&
            (curve.empty() || curve.back().ttl < amount)) {
          curve.push_back({amount, parts[run]});
        }
      }
      if (is_harm) {
        make_rising(curve);
      }
      for (const Level& level : levels) {
        column.push_back(value_on(curve, level.amount, is_harm));
      }
    }
    column.resize(controls.listing ? 2 * rows : rows, parts.front());
  }
  for (std::size_t row = 0; row < (controls.listing ? 2 * rows : rows); ++row) {
    for (const std::vector<double>& column : columns) {
      term.values.push_back(column[row]);
    }
  }
  return term;
}

AdditiveModel Profile::model_of(std::span<const Quantity> quantities) const {
  AdditiveModel model{.quantities = quantities.size()};
  for (std::size_t i = 0; i < parameters_->size(); ++i) {
    const Parameter& parameter = (*parameters_)[i];
    AdditiveModel::Range& range = model.ranges.emplace_back();
    range.surcharges.resize(parameter.levels.size());
    if (!is_profiled(parameter)) {
      continue;
    }
    range.levels = levels_run(i);
    if (parameter.role != Role::refresh) {
      const std::size_t least = parameter.role == Role::ttl ? range.levels.front() : 0;
      range.levels.resize(range.levels.back() + 1 - least);
      std::iota(range.levels.begin(), range.levels.end(), least);
    }
  }
  const auto add = [&](AdditiveModel::Term term) {
    if (!term.quantities.empty()) {
      model.terms.push_back(std::move(term));
    }
  };
  for (const Controls& each : controls()) {
    if (each.ttls.empty()) {
      add(term_of(each, std::nullopt, quantities));
    }
    for (const std::size_t ttl : each.ttls) {
      add(term_of(each, ttl, quantities));
      model.pivot = each.listing ? ttl : model.pivot;
    }
  }
  return model;
}

}  // namespace lakesim
