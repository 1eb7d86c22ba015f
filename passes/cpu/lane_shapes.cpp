#include "passes/cpu/lane_shapes.h"

#include <algorithm>
#include <cstdlib>

namespace tic::passes {
using namespace ir;
namespace {

constexpr LaneShape uniform{}, varying{.varying = true};
constexpr int64_t max_stride = 1 << 20;
// A divisor must span this many vectors, unless vectors tile it, for most of them to have one quotient.
constexpr int64_t min_vectors_per_quotient = 4;

LaneShape affine(int64_t stride) {
  return std::abs(stride) > max_stride ? varying : LaneShape{.stride = static_cast<int32_t>(stride)};
}

}  // namespace

LaneShapes::LaneShapes(const Region& body, int width, bool speculate)
    : body(body), width(width), speculate(speculate) {
  shapes[body.arguments.back()] = affine(1);
  known_on_entry[body.arguments.back()] = true;
  // Loop arguments start as their first values and can only become varying, so this ends.
  do {
    changed = false;
    assumptions.clear();
    analyse(body);
  } while (changed);
}

LaneShape LaneShapes::operator()(const Value* value) const {
  auto found = shapes.find(value);
  return found == shapes.end() ? uniform : found->second;
}

bool LaneShapes::exits_together(const Instruction& loop) const {
  return std::ranges::all_of(
      exits_of(loop), [&](const Instruction* exit) { return (*this)(exit->operands[0]).is_uniform(); });
}

bool LaneShapes::is_known_on_entry(const Value* value) const {
  auto found = known_on_entry.find(value);
  return found != known_on_entry.end() ? found->second : !body.defines(*value);
}

void LaneShapes::join(const Value* value, LaneShape shape) {
  auto [entry, is_new] = shapes.emplace(value, shape);
  if (is_new || entry->second == shape || entry->second.varying) return;
  entry->second = varying;
  changed = true;
}

void LaneShapes::analyse(const Region& region) {
  for (const Instruction* instruction : region.body) {
    const Values& operands = instruction->operands;
    if (instruction->has_any(pure)) {
      known_on_entry[instruction->result()] =
          std::ranges::all_of(operands, [&](const Value* operand) { return is_known_on_entry(operand); });
      std::optional<LaneShape> assumed = speculated_shape(*instruction);
      if (assumed) assumptions.push_back(instruction);
      join(instruction->result(), assumed ? *assumed : shape_of_pure(*instruction));
    } else if (instruction->op == Op::loop) {
      analyse_loop(*instruction);
    } else if (instruction->op == Op::if_) {
      for (const Region& arm : instruction->regions) {
        analyse(arm);
        for (size_t k = 0; k < arm.yields.size(); ++k)
          join(instruction->results[k], (*this)(operands[0]).is_uniform() ? (*this)(arm.yields[k]) : varying);
      }
    } else if (instruction->op == Op::read) {
      // A `local` is varying: each lane has its own.
      join(instruction->result(),
           (*this)(operands[0]).is_uniform() && (*this)(operands[1]).is_uniform() ? uniform : varying);
    } else {
      for (const Value* result : instruction->results) join(result, varying);
    }
  }
}

void LaneShapes::analyse_loop(const Instruction& loop) {
  const Region& inner = loop.regions[0];
  for (size_t k = 0; k < loop.operands.size(); ++k) join(inner.arguments[k], (*this)(loop.operands[k]));
  analyse(inner);
  for (size_t k = 0; k < loop.operands.size(); ++k) join(inner.arguments[k], (*this)(inner.yields[k]));
  // A value that is uniform inside the loop varies once lanes have left it on different trips.
  bool together = exits_together(loop);
  for (const Instruction* exit : exits_of(loop))
    for (size_t k = 0; k < loop.results.size(); ++k)
      join(loop.results[k], together ? (*this)(exit->operands[k + 1]) : varying);
}

LaneShape LaneShapes::shape_of_pure(const Instruction& instruction) const {
  const Values& operands = instruction.operands;
  if (std::ranges::all_of(operands, [&](const Value* operand) { return (*this)(operand).is_uniform(); }))
    return uniform;
  if (instruction.result()->type != i32 ||
      std::ranges::any_of(operands, [&](const Value* operand) { return (*this)(operand).varying; }))
    return varying;
  int64_t first = (*this)(operands.front()).stride, last = (*this)(operands.back()).stride;
  const Value* factor = operands.back();
  switch (instruction.op) {
    case Op::add: return affine(first + last);
    case Op::sub: return affine(first - last);
    case Op::mul: return factor->is_constant() ? affine(first * factor->signed_bits()) : varying;
    case Op::shl:
      return factor->is_constant() ? affine(first * (int64_t{1} << (factor->bits % 32))) : varying;
    case Op::select: return (*this)(operands[1]).stride == last ? affine(last) : varying;
    default: return varying;
  }
}

std::optional<LaneShape> LaneShapes::speculated_shape(const Instruction& instruction) const {
  if (!speculate || instruction.operands.size() != 2 || !is_known_on_entry(instruction.result()))
    return std::nullopt;
  LaneShape a = (*this)(instruction.operands[0]), b = (*this)(instruction.operands[1]);
  if (a.varying || b.varying || a.is_uniform() == b.is_uniform()) return std::nullopt;
  switch (instruction.op) {
    case Op::smin:
    case Op::smax: return a.is_uniform() ? b : a;
    case Op::eq:
    case Op::ne:
    case Op::slt:
    case Op::sle:
    case Op::ult:
    case Op::ule: return uniform;
    case Op::sdiv:
    case Op::udiv:
    case Op::srem:
    case Op::urem: {
      const Value* divisor = instruction.operands[1];
      int64_t span = std::abs(int64_t{a.stride}) * width, by = divisor->signed_bits();
      if (!divisor->is_constant() || by < span || (by % span != 0 && by < min_vectors_per_quotient * span))
        return std::nullopt;
      return instruction.op == Op::sdiv || instruction.op == Op::udiv ? uniform : a;
    }
    default: return std::nullopt;
  }
}

}  // namespace tic::passes
