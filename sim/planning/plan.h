// A plan is the sequence of look-ups by which a query finds the files of one table. Each table
// format writes its plan as a coroutine, which reads from top to bottom. At `co_await` it goes
// straight on if the look-ups hit, and otherwise pauses until their loads have ended.
#pragma once

#include <coroutine>
#include <cstddef>
#include <utility>

#include "sim/small_object.h"
#include "workloads/write_style.h"

namespace lakesim {

class Plan {
 public:
  struct promise_type {
    Plan get_return_object() {
      return Plan(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }

    // A plan is made for every table that a query reads, so its frame must be cheap to allocate.
    static void* operator new(std::size_t bytes) { return allocate_small(aligned(bytes)); }
    static void operator delete(void* frame, std::size_t bytes) {
      free_small(frame, aligned(bytes));
    }
    static constexpr std::size_t aligned(std::size_t bytes) { return (bytes + 15) / 16 * 16; }
  };

  Plan() = default;
  Plan(Plan&& other) noexcept : steps_(std::exchange(other.steps_, nullptr)) {}
  Plan& operator=(Plan&& other) noexcept {
    std::swap(steps_, other.steps_);
    return *this;
  }
  ~Plan() {
    if (steps_) {
      steps_.destroy();
    }
  }

  // Runs until the plan must wait or is complete, and returns whether it is complete.
  bool proceed() {
    steps_.resume();
    return steps_.done();
  }

 private:
  explicit Plan(std::coroutine_handle<> steps) : steps_(steps) {}

  std::coroutine_handle<> steps_;
};

class Node;
struct Query;
struct Table;
struct QueryPart;

// How one table format is planned.
class FormatPlanner {
 public:
  virtual ~FormatPlanner() = default;

  // The plan leaves in `part` the files to read, and anything that is wrong with them. If one of
  // its calls fails, it is not resumed.
  virtual Plan plan(Query& query, QueryPart& part) = 0;

  // What one of the engine's own writes looks up beyond the schema, before it writes.
  virtual void look_up_for_writer(Node& /*node*/, Table& /*table*/, Action /*action*/) {}
};

}  // namespace lakesim
