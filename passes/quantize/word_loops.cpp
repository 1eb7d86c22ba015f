#include "passes/quantize/word_loops.h"

#include <bit>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "ir/views.h"
#include "passes/analysis/affine.h"
#include "passes/analysis/place.h"

namespace tic::passes {
using namespace ir;
namespace {

// The loop's last index plus `shift` counts the cells of a row of words.
struct Strip {
  int64_t cells, shift;
};

std::optional<Strip> strip_for(const Instruction& loop, const CodedFields& coded, const Module& module) {
  std::optional<Strip> widest;
  walk(loop.body(), [&](const Instruction& access) {
    if (!is_place_access(access) || !access.has_any(writes)) return;
    Place place = place_of(access.reference());
    const Instruction* storage = place.root->made_by(Op::field);
    auto found = storage != nullptr ? coded.find(storage->id()) : coded.end();
    if (found == coded.end()) return;
    int64_t cells = code_of(module.fields[found->second]).cells_per_word;
    std::optional<int64_t> distance = constant_difference(place.indices.back(), loop.body().arguments.back());
    if (distance && cells > (widest ? widest->cells : 1))
      widest = {cells, *distance - module.fields[storage->id()].origin.back()};
  });
  return widest;
}

// Gives the new index.
Value* cut_into_words(Rewriter& b, Instruction& instruction, Strip strip) {
  ParallelLoop loop(instruction);
  size_t last = loop.rank() - 1;
  int64_t log = std::countr_zero(static_cast<uint64_t>(strip.cells));
  Int low(b, loop.low(last)), high = max(Int(b, loop.high(last)), low);
  auto is_aligned = [&](const Value* end) {
    return end->is_constant() && (end->signed_bits() + strip.shift) % strip.cells == 0;
  };
  bool has_whole_words = is_aligned(loop.low(last)) && is_aligned(loop.high(last));
  Word count(high - low);
  loop.low(last) = (low + strip.shift) >> log;
  loop.high(last) = ((high + (strip.shift - 1)) >> log) + 1;
  b.insert(instruction);

  Region& body = loop.body();
  std::vector<Instruction*> original = std::exchange(body.body, {});
  Value* old_index = body.arguments.back();
  body.arguments.pop_back();
  Value *word = b.function.add_argument(body, i32), *index = nullptr;
  b.inside(body, [&] {
    b.for_range(b.word(0), b.word(strip.cells), [&](Value* cell) {
      index = Int(b, word) * strip.cells + cell - strip.shift;
      b.when(has_whole_words ? b.truth(true) : (Word(b, index) - low.value() < count).value(), [&] {
        for (Instruction* each : original) b.insert(*each);
      });
    });
  });
  walk_uses(body, [&](Value*& use) { use = use == old_index ? index : use; });
  return word;
}

}  // namespace

WordIndices form_word_loops(Function& kernel, const CodedFields& coded) {
  WordIndices indices;
  expand_each(kernel, [&](Rewriter& b, Instruction& loop) {
    if (!is_plain_parallel_loop(loop) || !loop.results.empty()) return false;
    std::optional<Strip> strip = strip_for(loop, coded, kernel.module);
    if (strip) indices[cut_into_words(b, loop, *strip)] = strip->cells;
    return strip.has_value();
  });
  return indices;
}

}  // namespace tic::passes
