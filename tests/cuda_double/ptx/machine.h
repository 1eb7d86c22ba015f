// The state of a running block and its warps.
#pragma once

#include <bit>

#include "failure.h"
#include "memory.h"
#include "ptx/program.h"

namespace tic::cuda_double {

// Who last touched a byte of shared memory, to find accesses that no barrier separates.
struct SharedUse {
  struct Access {
    uint64_t time = 0;
    uint32_t thread = 0;
    const Instruction* by = nullptr;
  };
  Access write;
  std::array<Access, 2> reads;  // the latest, and the latest by another thread
};

struct Block {
  const Kernel& kernel;
  const Launch& launch;
  const Memory& memory;
  Images& images;
  Dimensions id{};
  std::vector<std::byte> shared;
  std::vector<SharedUse> shared_uses;
  uint64_t time = 1;  // advances at every kind of barrier
  uint64_t barrier_time = 1;
  Region recent;  // most accesses go to the same allocation as the one before

  void pass_barrier() { barrier_time = ++time; }
};

// Lanes that are at the same instruction run it together. Of a divergent warp's paths the earliest in the
// code runs first, which lets them meet again.
class Warp {
 public:
  Warp(Block& block, uint32_t first_thread, Row* registers, std::byte* local);

  // Runs until all lanes have exited, which gives null, or wait at the returned barrier.
  const Instruction* run();

  const Row& operator[](Operand operand) const {
    return (operand.is_constant ? constants_ : registers_)[operand.row];
  }
  Row& result(Operand operand) { return registers_[operand.row]; }
  Row& result(const Instruction& instruction) { return result(instruction.result); }

  [[noreturn]] void fault(const Instruction& instruction, unsigned lane, CUresult code,
                          const std::string& text) const;

  Block& block;
  const uint32_t first_thread;
  std::byte* const local;  // for each lane in turn
  uint64_t barrier_time = 0;

 private:
  struct Path {
    uint32_t position;
    Mask lanes;
  };

  static void add_path(std::vector<Path>& paths, Path path);
  void run_path(Path path);
  void jump_through_table(const Instruction& instruction, Mask lanes);
  bool resume_collective();

  Row* registers_;
  const Row* constants_;
  Mask all_lanes_;
  Mask live_lanes_;
  std::vector<Path> ready_, waiting_;  // the earliest is last
};

void for_each_lane(Mask lanes, const auto& action) {
  for (; lanes != 0; lanes &= lanes - 1) action(static_cast<unsigned>(std::countr_zero(lanes)));
}

// The lanes in which a predicate holds.
Mask lanes_where(const Row& row, Mask lanes);

}  // namespace tic::cuda_double
