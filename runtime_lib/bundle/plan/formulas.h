// A plan without branches or device work. It gives an instance's sizes from its settings, or sets up a
// launch.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "bundle/plan/operations.h"

namespace tic::rt {

struct Formula {
  enum class Kind : uint8_t {
    constant,  // to = immediate
    setting,   // to = that setting
    size,      // to = that register of the target's sizes
    argument,  // to = `size` bytes of the argument block at offset `immediate`
    compute,   // to = computation(from...)
    pass,      // `size` bytes of from[0] to offset `immediate` of the argument block
    require,   // stops, with texts[immediate], if from[0] is zero
  };

  bool has_result() const { return kind < Kind::pass; }

  Kind kind{};
  uint8_t size = 0, operand_count = 0;
  Computation computation;
  uint32_t to = 0;
  std::array<uint32_t, 3> from{};
  uint64_t immediate = 0;
};

// A scratch buffer must have at least as many bytes as a register says.
struct Reservation {
  uint32_t buffer, bytes;
};

struct FormulaInputs {
  std::span<const uint64_t> settings, sizes;
  std::byte* arguments = nullptr;
};

// Each register is set once, before it is read.
struct Formulas {
  // Gives the `require` that stopped it, if one did. `values` must have room for the registers.
  const Formula* run(const FormulaInputs& inputs, uint64_t* values) const;
  // The `setting` or `size` steps that these registers depend on, as their immediates.
  std::vector<uint32_t> inputs_of(std::span<const uint32_t> wanted, Formula::Kind kind) const;

  // A step's unused operands name register 0, so there is always one.
  size_t registers = 1;
  std::vector<Formula> steps;
  std::vector<std::string> texts;
  std::vector<Reservation> reservations;
};

}  // namespace tic::rt
