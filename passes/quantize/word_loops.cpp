#include "passes/quantize/word_loops.h"

#include "ir/rewriter.h"
#include "passes/quantize/own_words.h"

namespace tic::passes {
using namespace ir;
namespace {

struct Plan {
  Strip strip;
  std::vector<OwnWords> owned;
};

// The accesses are listed in `formed`, so the body is moved and not copied.
void move_body(Rewriter& b, Instruction& loop, const Values& indices) {
  for (size_t axis = 0; axis < indices.size(); ++axis) b.replace(loop.body().arguments[axis], indices[axis]);
  walk_uses(loop.body(), [](Value*& use) {
    while (use->replacement != nullptr) use = use->replacement;
  });
  for (Instruction* each : loop.body().body) b.insert(*each);
}

// Each new word is a total over its cells, which a CPU can take in lanes.
void go_through_cells(Rewriter& b, Instruction& loop, const Plan& plan, const WordOfRow& word,
                      WordLoops& formed) {
  const int64_t bits = plan.strip.cell_bits(), mask = (1 << bits) - 1;
  Values old_words;
  for (const OwnWords& own : plan.owned) old_words.push_back(b.load(i32, own.place(b, word.indices)));
  Values new_words = b.fold_range(word.first_cell, word.end, Values(old_words.size(), b.word(0)),
                                  [&](Value* cell, Values so_far) {
                                    const Word shift = Word(b, cell) * bits;
                                    Values held, indices = word.indices;
                                    for (size_t k = 0; k < so_far.size(); ++k) {
                                      b.store(held.emplace_back(b.local(4)), old_words[k] >> shift & mask);
                                      for (const Instruction* access : plan.owned[k].accesses)
                                        formed.held_cells[access] = held[k];
                                    }
                                    indices.back() = word.first_index + cell;
                                    move_body(b, loop, indices);
                                    for (size_t k = 0; k < so_far.size(); ++k)
                                      so_far[k] = so_far[k] | b.load(i32, held[k]) << shift;
                                    return so_far;
                                  });
  for (size_t k = 0; k < new_words.size(); ++k) store_cells(b, plan.owned[k], word, plan.strip, new_words[k]);
}

}  // namespace

WordLoops form_word_loops(Function& kernel, const CodedFields& coded) {
  std::map<const Instruction*, Plan> plans;
  for (const Instruction* loop : find_all(kernel.body, Op::parallel_for))
    if (std::optional<Strip> strip = strip_for(*loop, coded, kernel.module))
      plans[loop] = {*strip, own_words(*loop, *strip, coded, kernel)};
  WordLoops formed;
  expand_each(kernel, [&](Rewriter& b, Instruction& loop) {
    auto plan = plans.find(&loop);
    if (plan == plans.end()) return false;
    for_each_word(b, loop, plan->second.strip, [&](const WordOfRow& word) {
      formed.indices[word.indices.back()] = plan->second.strip.cells;
      go_through_cells(b, loop, plan->second, word, formed);
    });
    return true;
  });
  return formed;
}

}  // namespace tic::passes
