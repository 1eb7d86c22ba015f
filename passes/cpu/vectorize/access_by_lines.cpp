// Lanes are on one line if their indices less their lane numbers are equal. One masked access serves them
// all. Indices that move more slowly than the lanes lie in one window, from which each lane picks its word.
#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/vectorize/index_trends.h"
#include "passes/cpu/vectorize/widener.h"

namespace tic::passes {
using namespace ir;
namespace {

// Narrower vectors and scalars have no masked accesses on most processors.
constexpr int min_lanes = 8, min_bytes = 4;
// A word must hold a bit for each lane.
constexpr int max_lanes = 32;
// All results of a bundle are alive at once.
constexpr size_t max_bundled = 16;
// Each bundle adds a loop to the code. A function with more is not a simple lookup or image filter.
constexpr size_t max_bundles = 48;

// Indices that follow the lanes also move steadily through the field, in a way that the processor misses
// when they hop between rows. A smaller field stays in the cache anyway.
constexpr int64_t prefetch_distance = 32 << 10, min_prefetched_bytes = 1 << 20;

// Gathers or scatters with the same mask, and the same indices but for an amount that all lanes share. They
// can all be done at the first gather or last scatter.
using Bundle = std::vector<Instruction*>;

bool is_write(const Instruction& access) { return access.op == Op::write; }

// An access's indices are `root` plus each of `shifts`, as where sizes come at run time.
struct ShiftedIndices {
  explicit ShiftedIndices(const Instruction& access) : root(access.index()) {
    while (const Instruction* sum = root->made_by(Op::add)) {
      bool is_left = sum->left()->made_by(Op::broadcast) != nullptr;
      const Instruction* shift = (is_left ? sum->left() : sum->right())->made_by(Op::broadcast);
      if (shift == nullptr || !is_invariant(*shift->operand(), *access.parent)) break;
      shifts.push_back(shift->operand());
      root = is_left ? sum->right() : sum->left();
    }
  }

  Value* root;
  Values shifts;
};

bool is_scattered(const Instruction& access) {
  bool is_pair = access.op == Op::read_row && access.members() == 0b11;
  if (access.op != Op::read && !is_pair && !is_write(access)) return false;
  Type index = access.index()->type, type = Access(access).type();
  return index.lanes >= min_lanes && index.lanes <= max_lanes && index.scalar == Scalar::i32 &&
         (type.bytes() >= min_bytes || access.op == Op::read) &&
         access.reference()->made_by(Op::local) == nullptr;
}

void find_bundles(const Region& region, std::vector<Bundle>& bundles) {
  std::vector<size_t> open;
  for (Instruction* instruction : region.body) {
    if (instruction->has_any(pure)) continue;
    for (const Region& inner : instruction->regions) find_bundles(inner, bundles);
    auto is_alike = [&](size_t number) {
      const Instruction& other = *bundles[number][0];
      return is_scattered(*instruction) && is_write(other) == is_write(*instruction) &&
             other.reference() == instruction->reference() &&
             ShiftedIndices(other).root == ShiftedIndices(*instruction).root &&
             Access(other).mask() == Access(*instruction).mask() && bundles[number].size() < max_bundled;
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
        mask(mask != nullptr ? mask : b.constant(boolean.with_lanes(width), 1)) {
    Cloner ahead(b);
    for (const Instruction* access : bundle)
      for (Value* shift : ShiftedIndices(*access).shifts)
        shifts[access].push_back(recompute(ahead, *access->parent, shift));
  }

  void build(bool by_window) {
    Values results = by_window ? try_window() : try_lines();
    auto next = results.begin();
    for (const Instruction* access : bundle)
      for (Value* result : access->results) b.replace(result, *next++);
  }

 private:
  Value* shifted(Value* index, const Instruction* access) {
    for (Value* shift : shifts[access])
      index =
          Word(b, index) + (index->type.is_vector() ? b.make(Op::broadcast, index->type, {shift}) : shift);
    return index;
  }

  // What lies between two words that are read may be read too.
  Values try_window() {
    Value* spilled = spill_lanes(b, indices);
    Int first(b, b.read(i32, spilled, b.word(0), 0)), last(b, b.read(i32, spilled, b.word(width - 1), 0));
    Int low = min(first, last);
    Word span(max(first, last) - low);
    Word places = Word(b, indices) - b.make(Op::broadcast, indices->type, {low});
    Word end(b, b.make(Op::broadcast, indices->type, {min(span, width - 1)}));
    auto pick = [&] {
      Truth inside = Int(b, b.make(Op::lane_ids, indices->type, {})) <= Int(end);
      Values results;
      for (const Instruction* access : bundle) {
        int64_t offset = access->offset();
        for (const Value* result : access->results) {
          Value* window =
              b.make(Op::read, result->type, {access->reference(), shifted(low, access), inside}, {offset});
          Type words = result->type.is_integer() ? places->type : result->type;
          Value* picked = b.make(Op::pick_lanes, words, {b.resize(window, words, false), places});
          results.push_back(b.resize(picked, result->type, false));
          offset += result->type.bytes();
        }
      }
      return results;
    };
    return b.branch(b.make(Op::any_lane, boolean, {places > end}), [&] { return as_written(); }, pick);
  }

  Values try_lines() {
    lines = Word(b, indices) - b.make(Op::lane_ids, indices->type, {});
    Truth differs = Word(b, lines) != b.make(Op::rotate_lanes, lines->type, {lines});
    Word runs(b, b.apply(Op::popcount, bits_of(mask & differs)));
    Truth are_few = runs <= width / 4 + 1;
    if (!mask->is(1)) are_few = are_few & b.make(Op::any_lane, boolean, {mask});
    return b.branch(are_few, [&] { return line_by_line(); }, [&] { return as_written(); });
  }

  Value* bits_of(Value* lanes) { return b.make(Op::mask_bits, i32, {lanes}); }

  Values as_written() {
    Values results;
    for (const Instruction* access : bundle) {
      Value* own = shifted(indices, access);
      Instruction& copy = b.emit(access->op, access->operands, access->immediates);
      copy.index() = own;
      for (const Value* result : access->results)
        results.push_back(b.function.add_result(copy, result->type));
    }
    return results;
  }

  void prefetch_ahead(Value* spilled) {
    const Instruction *first = bundle[0], *field = first->reference()->made_by(Op::field);
    if (is_write(*first)) return;
    if (field != nullptr &&
        b.function.module.fields[field->id()].placement.span.typical() < min_prefetched_bytes)
      return;
    Value* line = b.read(i32, spilled, b.word(0), 0);
    std::vector<const Instruction*> covered;
    for (const Instruction* access : bundle) {
      auto is_near = [&](const Instruction* other) {
        return shifts[other] == shifts[access] &&
               std::abs(access->offset() - other->offset()) < prefetch_distance;
      };
      if (std::ranges::any_of(covered, is_near)) continue;
      covered.push_back(access);
      Int bytes = Int(b, shifted(line, access)).resized(i64) * access->result()->type.bytes();
      b.emit(Op::prefetch, {access->reference(), bytes}, {access->offset() + prefetch_distance});
    }
  }

  Values line_by_line() {
    Value* spilled = spill_lanes(b, lines);
    prefetch_ahead(spilled);
    Values start{mask};
    for (const Instruction* access : bundle)
      for (const Value* result : access->results) start.push_back(b.constant(result->type, 0));
    return b.loop(start, [&](Values state) {
      Word lane = ~Word(b, b.apply(Op::clz, bits_of(state[0]))) & (width - 1);
      Value* line = b.read(i32, spilled, lane, 0);
      Truth served = state[0] & (Word(b, lines) == b.make(Op::broadcast, lines->type, {line}));
      state[0] = state[0] ^ served;
      auto value = state.begin() + 1;
      for (const Instruction* access : bundle) {
        Value *storage = access->reference(), *start = shifted(line, access);
        int64_t offset = access->offset();
        if (is_write(*access)) b.emit(Op::write, {storage, start, access->value(), served}, {offset});
        for (const Value* result : access->results) {
          *value =
              b.select(served, b.make(Op::read, result->type, {storage, start, served}, {offset}), *value);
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
  std::unordered_map<const Instruction*, Values> shifts;
};

bool suits_window(const Bundle& bundle, const Module& module) {
  const VectorUnit& unit = module.target.vectors;
  return std::ranges::all_of(bundle, [&](const Instruction* access) {
    const Value* mask = Access(*access).mask();
    Type type = Access(*access).type();
    return !is_write(*access) && (mask == nullptr || mask->is(1)) && type.bytes() <= 4 &&
           type.lanes == unit.lanes && (unit.masks(type.bytes()) || Access(*access).has_margins(module));
  });
}

}  // namespace

bool access_by_lines(Function& function) {
  if (function.module.target.vectors.gathers == 0) return false;
  std::vector<Bundle> bundles;
  find_bundles(function.body, bundles);
  std::set<const Instruction*> by_window;
  std::erase_if(bundles, [&](const Bundle& bundle) {
    Trend trend = trend_of(bundle[0]->index());
    if (trend == Trend::smooth && suits_window(bundle, function.module)) by_window.insert(bundle[0]);
    auto is_narrow = [](const Instruction* access) { return Access(*access).type().bytes() < min_bytes; };
    return !by_window.contains(bundle[0]) &&
           (trend == Trend::erratic || std::ranges::any_of(bundle, is_narrow));
  });
  if (bundles.size() > max_bundles) return false;
  std::map<const Instruction*, const Bundle*> bundle_of;
  for (const Bundle& bundle : bundles)
    for (const Instruction* access : bundle) bundle_of[access] = &bundle;
  return expand_each(function, [&](Rewriter& rewriter, Instruction& access) {
    auto found = bundle_of.find(&access);
    if (found == bundle_of.end()) return false;
    const Bundle& bundle = *found->second;
    if (&access == (is_write(access) ? bundle.back() : bundle.front()))
      LineAccess(rewriter, bundle, ShiftedIndices(access).root, Access(access).mask())
          .build(by_window.contains(bundle[0]));
    return true;
  });
}

}  // namespace tic::passes
