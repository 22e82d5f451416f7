// A few runs, each with one TTL everywhere, and the model of every mix of TTLs that their ledgers
// give. See risk/ledger.h for why the accounts add up.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "analysis/tune/search/allocation.h"
#include "analysis/tune/trials.h"

namespace lakesim {

using MeasureChoices = std::function<std::vector<const Measurement*>(std::span<const Choice>)>;

// Something that a model predicts.
struct Quantity {
  // Its part in one account of a run.
  std::function<double(const Measurement&, const Account&)> part;

  // Between two runs, harm grows about in proportion to the TTL. Load falls as a power of it.
  bool is_harm = false;
};

// Whether any of the parameters is one that a profile can speak for.
bool can_be_profiled(const std::vector<Parameter>& parameters);

class Profile {
 public:
  // Parameters that are not TTLs, refresh intervals or table lists stay as `base` has them. About
  // `ttls` TTLs are run. They include `freshness`, the data ages at which answers stop being
  // acceptable, with the one that matters most first. `parameters` must outlive the profile.
  Profile(const std::vector<Parameter>& parameters, const Choice& base,
          std::span<const Duration> freshness, std::size_t ttls, const MeasureChoices& measure);

  // The choices that were run, less those that overload a service. The least caching comes first.
  const std::vector<Choice>& choices() const { return choices_; }

  // These two require a choice. The model's surcharges are left at 0.
  const Measurement& first_run() const { return *runs_.front(); }
  AdditiveModel model_of(std::span<const Quantity> quantities) const;

 private:
  // The parameters that decide what one account's cache does.
  struct Controls {
    Account account;
    std::vector<std::size_t> ttls;  // Several, if the group's tables have several formats.
    std::optional<std::size_t> refresh;
    std::optional<std::size_t> listing;
  };

  std::vector<Controls> controls() const;
  std::vector<std::size_t> levels_run(std::size_t parameter) const;
  AdditiveModel::Term term_of(const Controls& controls, std::optional<std::size_t> ttl,
                              std::span<const Quantity> quantities) const;

  const std::vector<Parameter>* parameters_;
  std::vector<Choice> choices_;
  std::vector<const Measurement*> runs_;
};

}  // namespace lakesim
