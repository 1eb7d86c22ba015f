#include <memory_resource>
#include <unordered_set>

#include "ir/rewriter.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

struct SameComputation {
  size_t operator()(const Instruction* instruction) const {
    size_t hash = 0;
    // A sum ignores the operands' order, as commutative ops need.
    for (const Value* operand : instruction->operands)
      hash += (operand->id + size_t{1}) * (operand->id + size_t{7919});
    for (int64_t immediate : instruction->immediates) hash = hash * 31 + immediate;
    return hash * 131 + static_cast<size_t>(instruction->op);
  }

  bool operator()(const Instruction* a, const Instruction* b) const {
    if (a->op != b->op || a->mode != b->mode || a->result()->type != b->result()->type) return false;
    if (a->has_any(commutative) && a->left() == b->right() && a->right() == b->left()) return true;
    return a->operands == b->operands && a->immediates == b->immediates;
  }
};

class Merger : public Rewriter {
 public:
  explicit Merger(Function& function) : Rewriter(function), available(function.value_count(), &arena) {}

  void merge_in(Region& code) { rewrite(code); }

 private:
  void visit(Instruction& instruction) override {
    if (instruction.has_any(pure)) {
      auto [earlier, is_new] = available.insert(&instruction);
      if (!is_new) return replace(instruction, (*earlier)->results);
    }
    insert(instruction);
    for (Region& inner : instruction.regions) {
      rewrite(inner);
      for (Instruction* expired : inner.body)
        if (expired->has_any(pure)) available.erase(expired);
    }
  }

  // Scattered over the heap, the set of a long function would miss the cache at every step.
  std::pmr::monotonic_buffer_resource arena;
  std::pmr::unordered_set<Instruction*, SameComputation, SameComputation> available;
};

}  // namespace

bool merge_common(Function& function) { return Merger(function).run(); }

void merge_common_in(Function& function, Region& code) { Merger(function).merge_in(code); }

}  // namespace tic::passes
