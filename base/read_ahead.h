// A stream of batches that a second thread can fill while the first uses the earlier ones.
#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace lakesim {

template <class Batch>
class ReadAhead {
 public:
  // `fill` overwrites a batch, and returns false if there was nothing more to put in it. It must
  // not block for ever, since the destructor waits for it.
  ReadAhead(std::function<bool(Batch&)> fill, bool on_own_thread) : fill_(std::move(fill)) {
    if (on_own_thread) {
      thread_ = std::jthread([this](const std::stop_token& stop) { fill_ahead(stop); });
    }
  }

  // The next batch, which is valid until the next call, or null at the end. An error of `fill` is
  // thrown from here, after all the batches that came before it.
  Batch* next() {
    if (!thread_.joinable()) {
      return fill_(batches_.front()) ? &batches_.front() : nullptr;
    }
    std::unique_lock lock(mutex_);
    given_back_ = taken_;
    changed_.notify_one();
    changed_.wait(lock, [&] { return filled_ > taken_ || has_ended_; });
    if (filled_ > taken_) {
      return &batches_[taken_++ % kBatches];
    }
    if (error_) {
      std::rethrow_exception(error_);
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t kBatches = 4;

  void fill_ahead(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!has_ended_ &&
           changed_.wait(lock, stop, [&] { return filled_ < given_back_ + kBatches; })) {
      Batch& batch = batches_[filled_ % kBatches];
      lock.unlock();
      bool is_filled = false;
      try {
        is_filled = fill_(batch);
      } catch (...) {
        error_ = std::current_exception();
      }
      lock.lock();
      filled_ += is_filled ? 1 : 0;
      has_ended_ = !is_filled;
      changed_.notify_one();
    }
  }

  std::function<bool(Batch&)> fill_;
  std::array<Batch, kBatches> batches_;

  // Batches are counted from the first. Invariant: given_back_ <= taken_ <= filled_.
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::size_t filled_ = 0;
  std::size_t taken_ = 0;
  std::size_t given_back_ = 0;
  bool has_ended_ = false;
  std::exception_ptr error_;

  std::jthread thread_;  // It comes last, so that it is stopped before the rest is destroyed.
};

}  // namespace lakesim
