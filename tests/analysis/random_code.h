// Random functions of 8-bit integers, which wrap often, and a way to run them. `--rng-seed N` gives other
// cases.
#pragma once

#include <random>

#include "ir/builder.h"
#include "passes/analysis/affine.h"

namespace tic::test {

// A function with two arguments, and the means to fill it.
class RandomCode {
 public:
  explicit RandomCode(int number);

  int below(int count) { return static_cast<int>(random() % count); }
  template <class Item>
  Item one_of(std::initializer_list<Item> items) {
    return items.begin()[below(static_cast<int>(items.size()))];
  }
  // Mostly near zero or the ends of the type.
  uint64_t bits();
  ir::Value* constant() { return b.constant(ir::i8, bits()); }
  ir::Value* small(int low, int high) { return b.constant(ir::i8, low + below(high - low + 1)); }
  // One of the visible values, more often a recent one.
  ir::Value* value();
  ir::Value* value_or_constant() { return below(2) == 0 ? value() : constant(); }
  ir::Value* comparison(ir::Value* left, ir::Value* right);
  ir::Value* condition();
  ir::Value* arithmetic();

  // Each appends code, and makes its results visible.
  void add_statements(int count, int depth);
  ir::Instruction& add_parallel_loop(const ir::Values& bounds, const std::function<void()>& body);

  std::string text() const;

  ir::Module module;
  ir::Function& function;
  ir::Builder b;
  ir::Values visible;

 private:
  ir::Value* in_scope(int depth);
  ir::Value* near_clamp();
  ir::Value* serial_loop(int depth);

  std::mt19937_64 random;
};

// Runs a function's arithmetic and control flow. Other instructions give zeros.
class Run {
 public:
  using Observer = std::function<void(const Run&, const ir::Instruction&)>;

  // `observe` sees each instruction before it runs.
  Run(const ir::Function& function, uint64_t first, uint64_t second, Observer observe, int max_steps = 2000);

  uint64_t bits(const ir::Value* value) const {
    return value->is_constant() ? value->bits : values[value->id];
  }
  int64_t operator()(const ir::Value* value) const { return ir::sign_extend(value->type, bits(value)); }
  passes::Wide operator()(const passes::Affine& form) const;
  bool has_ended() const { return steps_left > 0; }

 private:
  // Gives the exit that was taken, if any.
  const ir::Instruction* run(const ir::Region& region);
  void run_axes(const ir::Instruction& loop, size_t axis);
  void assign(const ir::Values& targets, const ir::Values& sources);

  std::vector<uint64_t> values;
  Observer observe;
  int steps_left;
};

// Counts how often an answer was as good as brute force shows that it could be.
struct Score {
  void add(bool is_useful) { ++asked, useful += is_useful ? 1 : 0; }
  // In per cent.
  int share() const { return asked >= 50 ? 100 * useful / asked : 0; }

  int asked = 0, useful = 0;
};

}  // namespace tic::test
