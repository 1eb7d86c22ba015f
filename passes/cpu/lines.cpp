// Lanes are on one line if their indices less their lane numbers are equal. One masked access serves them
// all.
#include <algorithm>

#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/widener.h"

namespace tic::passes {
using namespace ir;
namespace {

// Narrower vectors and scalars have no masked accesses on most processors.
constexpr int min_lanes = 8, min_bytes = 4;
// All results of a bundle are alive at once.
constexpr size_t max_bundled = 16;
// Each bundle adds a loop to the code. A function with more is not a simple lookup or image filter.
constexpr size_t max_bundles = 48;

// Indices that follow the lanes also move steadily through the field, in a way that the processor misses
// when they hop between rows. A smaller field stays in the cache anyway.
constexpr int64_t prefetch_distance = 32 << 10, min_prefetched_bytes = 1 << 20;

// Gathers or scatters with the same indices and mask, that can all be done at the first gather or last
// scatter.
using Bundle = std::vector<Instruction*>;

bool is_write(const Instruction& access) { return access.op == Op::write; }

Value* mask_of(const Instruction& access) {
  return access.operands.size() > (is_write(access) ? 3 : 2) ? access.operands.back() : nullptr;
}

bool is_scattered(const Instruction& access) {
  if (access.op != Op::read && access.op != Op::read_pair && !is_write(access)) return false;
  Type index = access.operands[1]->type,
       type = (is_write(access) ? access.operands[2] : access.result())->type;
  return index.lanes >= min_lanes && index.scalar == Scalar::i32 && type.bytes() >= min_bytes &&
         access.operands[0]->made_by(Op::local) == nullptr;
}

void find_bundles(const Region& region, std::vector<Bundle>& bundles) {
  std::vector<size_t> open;
  for (Instruction* instruction : region.body) {
    if (instruction->has_any(pure)) continue;
    for (const Region& inner : instruction->regions) find_bundles(inner, bundles);
    auto is_alike = [&](size_t number) {
      const Instruction& other = *bundles[number][0];
      return is_scattered(*instruction) && is_write(other) == is_write(*instruction) &&
             other.operands[0] == instruction->operands[0] && other.operands[1] == instruction->operands[1] &&
             mask_of(other) == mask_of(*instruction) && bundles[number].size() < max_bundled;
    };
    bool only_reads = instruction->has_any(reads) && !instruction->has_any(writes);
    std::erase_if(open, [&](size_t number) {
      return !is_alike(number) && (!only_reads || is_write(*bundles[number][0]));
    });
    if (auto alike = std::ranges::find_if(open, is_alike); alike != open.end()) {
      bundles[*alike].push_back(instruction);
    } else if (is_scattered(*instruction)) {
      open.push_back(bundles.size());
      bundles.push_back({instruction});
    }
  }
}

class LineAccess {
 public:
  LineAccess(Rewriter& rewriter, const Bundle& bundle, Value* indices, Value* mask)
      : b(rewriter),
        bundle(bundle),
        width(indices->type.lanes),
        indices(indices),
        mask(mask != nullptr ? mask : b.constant(boolean.with_lanes(width), 1)) {}

  void build() {
    lines = b.apply(Op::sub, indices, b.make(Op::lane_ids, indices->type, {}));
    Value* differs = b.apply(Op::ne, lines, b.make(Op::rotate_lanes, lines->type, {lines}));
    Value* runs = b.apply(Op::popcount, bits_of(b.apply(Op::and_, mask, differs)));
    Values results = b.branch(
        b.apply(Op::ule, runs, width / 4 + 1), [&] { return line_by_line(); }, [&] { return as_written(); });
    auto next = results.begin();
    for (const Instruction* access : bundle)
      for (Value* result : access->results) b.replace(result, *next++);
  }

 private:
  Value* bits_of(Value* lanes) { return b.make(Op::mask_bits, i32, {lanes}); }

  Values as_written() {
    Values results;
    for (const Instruction* access : bundle) {
      Instruction& copy = b.emit(access->op, access->operands, access->immediates);
      for (const Value* result : access->results)
        results.push_back(b.function.add_result(copy, result->type));
    }
    return results;
  }

  void prefetch_ahead(Value* spilled) {
    const Instruction *first = bundle[0], *field = first->operands[0]->made_by(Op::field);
    if (is_write(*first)) return;
    if (field != nullptr &&
        b.function.module.fields[field->immediates[0]].placement.span < min_prefetched_bytes)
      return;
    Value* line = b.resize(b.read(i32, spilled, b.word(0), 0), i64, true);
    std::vector<int64_t> covered;
    for (const Instruction* access : bundle) {
      int64_t offset = access->immediates[0];
      auto is_near = [&](int64_t other) { return std::abs(offset - other) < prefetch_distance; };
      if (std::ranges::any_of(covered, is_near)) continue;
      covered.push_back(offset);
      b.emit(Op::prefetch, {access->operands[0], b.apply(Op::mul, line, access->result()->type.bytes())},
             {offset + prefetch_distance});
    }
  }

  Values line_by_line() {
    Value* spilled = spill_lanes(b, lines);
    prefetch_ahead(spilled);
    Values start{mask};
    for (const Instruction* access : bundle)
      for (const Value* result : access->results) start.push_back(b.constant(result->type, 0));
    return b.loop(start, [&](Values state) {
      // With no lane waiting, any will do.
      Value* lane = b.apply(Op::and_, b.invert(b.apply(Op::clz, bits_of(state[0]))), width - 1);
      Value* line = b.read(i32, spilled, lane, 0);
      Value* served =
          b.apply(Op::and_, state[0], b.apply(Op::eq, lines, b.make(Op::broadcast, lines->type, {line})));
      state[0] = b.apply(Op::xor_, state[0], served);
      auto value = state.begin() + 1;
      for (const Instruction* access : bundle) {
        Value* storage = access->operands[0];
        int64_t offset = access->immediates[0];
        if (is_write(*access)) b.emit(Op::write, {storage, line, access->operands[2], served}, {offset});
        for (const Value* result : access->results) {
          *value =
              b.select(served, b.make(Op::read, result->type, {storage, line, served}, {offset}), *value);
          ++value;
          offset += result->type.bytes();
        }
      }
      b.break_if(b.invert(b.make(Op::any_lane, boolean, {state[0]})), tail(state, 1));
      return state;
    });
  }

  Rewriter& b;
  const Bundle& bundle;
  int width;
  Value *indices, *mask, *lines = nullptr;
};

}  // namespace

bool access_by_lines(Function& function) {
  std::vector<Bundle> bundles;
  find_bundles(function.body, bundles);
  if (bundles.size() > max_bundles) return false;
  std::map<const Instruction*, const Bundle*> bundle_of;
  for (const Bundle& bundle : bundles)
    for (const Instruction* access : bundle) bundle_of[access] = &bundle;
  return expand_each(function, [&](Rewriter& rewriter, Instruction& access) {
    auto found = bundle_of.find(&access);
    if (found == bundle_of.end()) return false;
    const Bundle& bundle = *found->second;
    if (&access == (is_write(access) ? bundle.back() : bundle.front()))
      LineAccess(rewriter, bundle, access.operands[1], mask_of(access)).build();
    return true;
  });
}

}  // namespace tic::passes
