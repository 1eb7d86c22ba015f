#include "passes/cpu/sweeps.h"

#include <algorithm>
#include <set>

#include "passes/analysis/footprint.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t max_reach = 4, max_row = 1 << 30;
// A longer body is bound by its arithmetic, not by memory.
constexpr size_t max_body = 600;

// An index lies this far from the iteration's own row, both ends included.
struct Offsets {
  int64_t low = 0, high = 0;
  int64_t reach() const { return std::max(-low, high); }
};

int64_t first_row_of(const Instruction& loop) { return loop.operands[0]->signed_bits(); }
int64_t end_row_of(const Instruction& loop) { return loop.operands[loop.operands.size() / 2]->signed_bits(); }

std::optional<Offsets> offsets_of(const Value* index, const Instruction& loop) {
  if (index == loop.regions[0].arguments[0]) return Offsets{};
  const Instruction* step = index->definition;
  if (step == nullptr || (step->op != Op::add && step->op != Op::smin && step->op != Op::smax) ||
      !step->operands[1]->is_constant())
    return std::nullopt;
  std::optional<Offsets> offsets = offsets_of(step->operands[0], loop);
  if (!offsets) return std::nullopt;
  auto [low, high] = *offsets;
  int64_t constant = step->operands[1]->signed_bits();
  if (step->op == Op::add) offsets = {low + constant, high + constant};
  if (step->op == Op::smax) offsets = {low, std::max(high, constant - first_row_of(loop))};
  if (step->op == Op::smin) offsets = {std::min(low, constant - (end_row_of(loop) - 1)), high};
  return offsets->reach() <= max_reach ? offsets : std::nullopt;
}

int64_t row_bytes_of(const Field& field) {
  int64_t bytes = field.element_size;
  for (size_t axis = 1; axis < field.shape.size(); ++axis) bytes *= field.shape[axis];
  return bytes;
}

}  // namespace

bool may_be_sweep(const Instruction& loop) {
  if (loop.op != Op::parallel_for || loop.operands.size() < 4 || !loop.results.empty()) return false;
  if (!loop.operands[0]->is_constant() || !loop.operands[loop.operands.size() / 2]->is_constant())
    return false;
  bool is_plain = std::max(std::abs(first_row_of(loop)), std::abs(end_row_of(loop))) < max_row;
  walk(loop.regions[0],
       [&](const Instruction& each) { is_plain &= each.op != Op::loop && !is_atomic_access(each); });
  return is_plain && count_instructions(loop.regions[0]) <= max_body;
}

std::optional<Sweeps> as_sweeps(std::span<Instruction* const> code, const Module& module) {
  Sweeps sweeps{.code = {code.begin(), code.end()}};
  std::set<StorageKey> written, unbounded;
  std::map<StorageKey, int64_t> reaches;
  for (const Instruction* loop : code) {
    if (loop->op != Op::parallel_for) continue;
    ++sweeps.loops;
    sweeps.first_row = std::min(sweeps.first_row, first_row_of(*loop));
    sweeps.end_row = std::max(sweeps.end_row, end_row_of(*loop));
    for (const auto& [key, accesses] : Footprint(*loop).accesses) {
      for (const auto& [place, is_write] : accesses) {
        std::optional<Offsets> offsets =
            place.indices.empty() ? std::nullopt : offsets_of(place.indices[0], *loop);
        if (is_write) written.insert(key);
        if (!offsets || (is_write && offsets->reach() != 0)) unbounded.insert(key);
        if (offsets) reaches[key] = std::max(reaches[key], offsets->reach());
      }
    }
  }
  for (const StorageKey& key : written) {
    if (unbounded.contains(key) || key.first != Op::field) return std::nullopt;
    sweeps.reach = std::max(sweeps.reach, reaches[key]);
  }
  for (const auto& [key, reach] : reaches)
    if (key.first == Op::field) sweeps.row_bytes += row_bytes_of(module.fields[key.second]);
  if (written.empty() || sweeps.end_row <= sweeps.first_row) return std::nullopt;
  return sweeps;
}

}  // namespace tic::passes
