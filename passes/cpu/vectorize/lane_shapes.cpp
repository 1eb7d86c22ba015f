#include "passes/cpu/vectorize/lane_shapes.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "passes/analysis/affine.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr LaneShape uniform{}, varying{.varying = true};
constexpr int64_t max_stride = 1 << 20;
constexpr size_t max_assumptions = 512, max_sways = 4;
// A divisor must span this many vectors, unless vectors tile it, for most of them to have one quotient.
constexpr int64_t min_vectors_per_quotient = 2;

LaneShape affine(Wide stride) {
  return magnitude(stride) > max_stride ? varying : LaneShape{.stride = static_cast<int32_t>(stride)};
}

// The values from which the region's accesses compute their indices, and its loops their bounds.
std::unordered_set<const Value*> find_index_parts(const Region& body) {
  std::unordered_set<const Value*> parts;
  Values waiting;
  walk(body, [&](const Instruction& each) {
    if (each.has_any(reads | writes)) waiting.push_back(each.index());
    if (each.op != Op::loop) return;
    for (const Limit& limit : limits_of(each))
      waiting.insert(waiting.end(), {limit.counter.first, limit.bound});
  });
  while (!waiting.empty()) {
    const Value* value = waiting.back();
    waiting.pop_back();
    const Instruction* source = value->definition;
    if (value->type != i32 || source == nullptr || !parts.insert(value).second) continue;
    if (source->has_any(pure))
      waiting.insert(waiting.end(), source->operands.begin(), source->operands.end());
    if (source->op != Op::if_) continue;
    for (const Region& arm : source->regions)
      waiting.push_back(arm.yields[std::ranges::find(source->results, value) - source->results.begin()]);
  }
  return parts;
}

}  // namespace

LaneShapes::LaneShapes(const Region& body, std::optional<size_t> axis, int speculated_width)
    : body(body), width(speculated_width) {
  if (width != 0) {
    in_indices = find_index_parts(body);
    walk(body, [&](const Instruction& each) {
      if (each.has_any(writes)) written.insert(storage_key(Access(each).storage()));
    });
  }
  shapes[body.arguments[axis.value_or(body.arguments.size() - 1)]] = affine(1);
  for (const Value* index : body.arguments) known_on_entry[index] = true;
  settle();
}

LaneShapes::LaneShapes(const Region& body, LaneShape of_arguments) : body(body), width(0) {
  for (const Value* argument : body.arguments) shapes[argument] = of_arguments;
  settle();
}

LaneShapes LaneShapes::of_function(const Region& body) { return {body, varying}; }

// Loop arguments start as their first values and can only become varying, so this ends.
void LaneShapes::settle() {
  do {
    changed = false;
    assumptions.clear();
    swaying.clear();
    limits.clear();
    analyse(body);
  } while (changed);
}

LaneShape LaneShapes::operator()(const Value* value) const {
  auto found = shapes.find(value);
  return found == shapes.end() ? uniform : found->second;
}

bool LaneShapes::exits_together(const Instruction& loop) const {
  return std::ranges::all_of(
      exits_of(loop), [&](const Instruction* exit) { return (*this)(exit->condition()).is_uniform(); });
}

bool LaneShapes::is_known_on_entry(const Value* value) const {
  auto found = known_on_entry.find(value);
  return found != known_on_entry.end() ? found->second : !body.defines(*value);
}

const Sways* LaneShapes::sways_of(const Value* value) const {
  static const Sways none;
  if (is_known_on_entry(value)) return &none;
  auto found = swaying.find(value);
  return found != swaying.end() ? &found->second : nullptr;
}

void LaneShapes::join(const Value* value, LaneShape shape) {
  auto [entry, is_new] = shapes.emplace(value, shape);
  if (is_new || entry->second == shape || entry->second.varying) return;
  entry->second = varying;
  changed = true;
}

void LaneShapes::analyse(const Region& region) {
  for (const Instruction* instruction : region.body) {
    if (instruction->op == Op::any_lane || instruction->op == Op::has_strayed) {
      join(instruction->result(), uniform);
    } else if (instruction->has_any(pure)) {
      analyse_pure(*instruction);
    } else if (instruction->op == Op::loop) {
      analyse_loop(*instruction);
    } else if (instruction->op == Op::if_) {
      for (const Region& arm : instruction->regions) {
        analyse(arm);
        for (size_t k = 0; k < arm.yields.size(); ++k)
          join(instruction->results[k],
               (*this)(instruction->condition()).is_uniform() ? (*this)(arm.yields[k]) : varying);
      }
    } else if (instruction->op == Op::read) {
      analyse_read(*instruction);
    } else {
      auto is_uniform = [&](const Value* operand) { return (*this)(operand).is_uniform(); };
      bool agree = instruction->op == Op::compute && std::ranges::all_of(instruction->operands, is_uniform);
      for (const Value* result : instruction->results) join(result, agree ? uniform : varying);
    }
  }
}

void LaneShapes::analyse_pure(const Instruction& instruction) {
  const Value* result = instruction.result();
  bool is_known = known_on_entry[result] = std::ranges::all_of(
      instruction.operands, [&](const Value* operand) { return is_known_on_entry(operand); });
  std::optional<LaneShape> assumed = width != 0 ? speculated_shape(instruction) : std::nullopt;
  if (assumed && std::ranges::count(assumptions, &instruction) == 0) assumptions.push_back(&instruction);
  join(result, assumed ? *assumed : shape_of_pure(instruction));
  if (is_known || swaying.empty()) return;
  if (std::optional<Sways> sways = sways_of_pure(instruction, assumed.has_value())) swaying[result] = *sways;
}

// A `local` is varying: each lane has its own.
void LaneShapes::analyse_read(const Instruction& read) {
  bool is_uniform = (*this)(read.reference()).is_uniform() && (*this)(read.index()).is_uniform();
  join(read.result(), is_uniform ? uniform : varying);
  known_on_entry[read.result()] = width != 0 && is_uniform && read.parent == &body &&
                                  is_known_on_entry(read.index()) &&
                                  !written.contains(storage_key(Access(read).storage()));
}

// Those of a loop that makes as many trips in each lane, unless something wraps.
void LaneShapes::find_counters(const Instruction& loop) {
  for (Limit& limit : limits_of(loop)) {
    const Value *counter = limit.counter.value, *first = limit.counter.first;
    if (counter->type != i32 || (*this)(counter).varying || (*this)(first) != (*this)(limit.bound) ||
        !is_known_on_entry(first) || !is_known_on_entry(limit.bound) || magnitude(limit.step) > max_stride ||
        !std::has_single_bit(static_cast<uint64_t>(magnitude(limit.step))))
      continue;
    swaying[counter] = {{limit.counter.value, 1}};
    limits.emplace(counter, std::move(limit));
  }
}

void LaneShapes::analyse_loop(const Instruction& loop) {
  const Region& inner = loop.body();
  for (size_t k = 0; k < inner.arguments.size(); ++k)
    join(inner.arguments[k], (*this)(Loop(loop).initial()[k]));
  if (width != 0) {
    // A bound may be computed in the body.
    for (const Instruction* each : inner.body) {
      auto is_known = [&](const Value* operand) { return is_known_on_entry(operand); };
      if (each->has_any(pure) && each->op != Op::any_lane && std::ranges::all_of(each->operands, is_known))
        analyse_pure(*each);
    }
    find_counters(loop);
  }
  analyse(inner);
  for (size_t k = 0; k < inner.arguments.size(); ++k) join(inner.arguments[k], (*this)(inner.yields[k]));
  // A value that is uniform inside the loop varies once lanes have left it on different trips.
  bool together = exits_together(loop);
  for (const Instruction* exit : exits_of(loop))
    for (size_t k = 0; k < loop.results.size(); ++k)
      join(loop.results[k], together ? (*this)(Exit(*exit).result(k)) : varying);
}

LaneShape LaneShapes::shape_of_pure(const Instruction& instruction) const {
  const Values& operands = instruction.operands;
  auto is_uniform = [&](const Value* value) { return value == nullptr || (*this)(value).is_uniform(); };
  if (std::ranges::all_of(operands, is_uniform)) return uniform;
  if (instruction.result()->type != i32 ||
      std::ranges::any_of(operands, [&](const Value* operand) { return (*this)(operand).varying; }))
    return varying;
  if (instruction.op == Op::select) {
    LaneShape shape = (*this)(instruction.if_true());
    return shape == (*this)(instruction.if_false()) ? shape : varying;
  }
  std::optional<Affine> sum = affine_step(instruction);
  if (!sum) return varying;
  Wide stride = 0;
  for (const Term& term : sum->terms) {
    if (std::ranges::all_of(term.product, is_uniform)) continue;
    if (term.single() == nullptr) return varying;
    stride += term.factor * (*this)(term.single()).stride;
  }
  return affine(stride);
}

// A choice between a moving index and a fixed one, as at a border that mirrors or wraps, takes the moving
// one. Its condition must be the same on all trips of inner loops.
std::optional<LaneShape> LaneShapes::speculated_choice(const Instruction& choice) const {
  LaneShape a = (*this)(choice.if_true()), b = (*this)(choice.if_false());
  if (a.varying || b.varying || a.is_uniform() == b.is_uniform() || !in_indices.contains(choice.result()) ||
      std::ranges::count(assumptions, choice.condition()->definition) == 0 ||
      sways_of(choice.condition()) == nullptr)
    return std::nullopt;
  return a.is_uniform() ? b : a;
}

// Whether most vectors lie in one block, and what the op then gives. A size that only a run can tell is taken
// to be large.
std::optional<LaneShape> LaneShapes::speculated_blocks(const Instruction& instruction, LaneShape moving,
                                                       const Value& fixed) {
  Op op = instruction.op;
  bool is_flat = op == Op::sdiv || op == Op::udiv || instruction.has_any(shifts) ||
                 (op == Op::and_ && fixed.is_constant() && fixed.bits % 2 == 0);
  if (works_in_blocks(instruction) && !in_indices.contains(instruction.result())) return std::nullopt;
  if (!fixed.is_constant()) {
    if (std::abs(moving.stride) != 1) return std::nullopt;
    return is_flat ? uniform : moving;
  }
  auto bits = static_cast<uint32_t>(fixed.bits);
  int64_t size = fixed.signed_bits();
  if (instruction.has_any(shifts))
    size = int64_t{1} << bits % 32;
  else if (works_in_blocks(instruction))
    size = int64_t{1} << (op == Op::and_ && !is_flat ? std::countr_one(bits) : std::countr_zero(bits));
  int64_t span = std::abs(int64_t{moving.stride}) * width;
  if (size < span || (size % span != 0 && size < min_vectors_per_quotient * span)) return std::nullopt;
  longest_stretch = std::min(longest_stretch, size / std::abs(moving.stride));
  return is_flat ? uniform : moving;
}

std::optional<LaneShape> LaneShapes::speculated_shape(const Instruction& instruction) {
  if (assumptions.size() >= max_assumptions) return std::nullopt;
  if (instruction.op == Op::select) return speculated_choice(instruction);
  if (!instruction.has_any(combines) && !is_comparison(instruction)) return std::nullopt;
  Value *moving = instruction.left(), *fixed = instruction.right();
  LaneShape a = (*this)(moving), b = (*this)(fixed);
  if (a.varying || b.varying || sways_of(moving) == nullptr || sways_of(fixed) == nullptr)
    return std::nullopt;
  if (a.is_uniform() == b.is_uniform())
    return a == b && !a.is_uniform() && is_comparison(instruction) ? std::optional(uniform) : std::nullopt;
  if (a.is_uniform()) std::swap(moving, fixed);
  if (!sways_of(fixed)->empty()) return std::nullopt;
  // Any other, such as a distance to the nearest border, may well go either way for much of a row.
  if (instruction.op == Op::smin || instruction.op == Op::smax)
    return in_indices.contains(instruction.result()) ? std::optional((*this)(moving)) : std::nullopt;
  if (is_comparison(instruction)) return uniform;
  if ((!instruction.has_any(divides) && !works_in_blocks(instruction)) ||
      (a.is_uniform() && !instruction.has_any(commutative)))
    return std::nullopt;
  return speculated_blocks(instruction, (*this)(moving), *fixed);
}

std::optional<Sways> LaneShapes::sways_of_pure(const Instruction& instruction, bool is_assumed) const {
  const Values& operands = instruction.operands;
  if (std::ranges::any_of(operands, [&](const Value* operand) { return sways_of(operand) == nullptr; }))
    return std::nullopt;
  auto is_still = [&](const Value* value) { return value == nullptr || sways_of(value)->empty(); };
  if (std::ranges::all_of(operands, is_still)) return Sways();
  if (instruction.op == Op::select) {
    const Value *yes = instruction.if_true(), *no = instruction.if_false();
    if (is_assumed) return *sways_of((*this)(yes).is_uniform() ? no : yes);
    return is_still(instruction.condition()) && *sways_of(yes) == *sways_of(no)
               ? std::optional(*sways_of(yes))
               : std::nullopt;
  }
  if (is_assumed) {
    bool is_left = !(*this)(instruction.left()).is_uniform();
    if (is_left && !(*this)(instruction.right()).is_uniform()) return std::nullopt;
    return (*this)(instruction.result()).is_uniform()
               ? Sways()
               : *sways_of(is_left ? instruction.left() : instruction.right());
  }
  std::optional<Affine> sum = instruction.result()->type == i32 ? affine_step(instruction) : std::nullopt;
  if (!sum) return std::nullopt;
  Sways total;
  for (const Term& term : sum->terms) {
    if (std::ranges::all_of(term.product, is_still)) continue;
    if (term.single() == nullptr) return std::nullopt;
    for (auto [counter, slope] : *sways_of(term.single())) {
      if (magnitude(slope * term.factor * limits.at(counter).step) > max_stride || total.size() == max_sways)
        return std::nullopt;
      total.emplace_back(counter, static_cast<int64_t>(slope * term.factor));
    }
  }
  return total;
}

}  // namespace tic::passes
