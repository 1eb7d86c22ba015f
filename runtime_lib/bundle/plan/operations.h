// The arithmetic that a plan does on the host. Values are bits, zero-extended to 64.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tic::rt {

struct PlanType {
  uint8_t width = 0;  // in bits
  bool is_float = false;
};

enum class Domain : uint8_t { integer, floating, any };

struct Operands;

struct Operation {
  const char* name;
  uint8_t operand_count;
  Domain operand, result;
  uint64_t (*apply)(const Operands&);
};

struct Computation {
  uint8_t operation = 0;  // an index in the table of operations, to keep steps small
  PlanType operand, result;
};

std::optional<PlanType> plan_type_named(std::string_view name);
std::optional<uint8_t> operation_named(std::string_view name);
const Operation& operation_at(uint8_t index);

uint64_t evaluate(const Computation& computation, uint64_t a, uint64_t b, uint64_t c);

}  // namespace tic::rt
