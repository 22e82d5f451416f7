// Objects that are used again and again, so that their vectors keep their capacity.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace lakesim {

// T has a `std::uint32_t number`, its position here. Objects never move.
template <class T>
class ObjectPool {
 public:
  // As it was given back.
  T& take() {
    if (spare_.empty()) {
      all_.push_back(std::make_unique<T>());
      all_.back()->number = static_cast<std::uint32_t>(all_.size() - 1);
      return *all_.back();
    }
    T* item = spare_.back();
    spare_.pop_back();
    return *item;
  }

  void give_back(T& item) { spare_.push_back(&item); }

  T& operator[](std::uint64_t number) { return *all_[number]; }

 private:
  std::vector<std::unique_ptr<T>> all_;
  std::vector<T*> spare_;
};

}  // namespace lakesim
