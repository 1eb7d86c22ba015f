#include <algorithm>

#include "ir/activity.h"
#include "passes/gpu/gpu.h"
#include "passes/lower/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// CUDA reserves this much for each of some 200,000 threads, and Mesa's compiler is slow beyond it.
constexpr int64_t max_private_bytes = 4096;
// Enough invocations to keep a GPU busy.
constexpr int64_t max_copies = 32768;

int64_t size_of(const Instruction* local) { return round_up(local->immediates[0], 8); }

int64_t bytes_accessed(const Instruction& access) {
  return (access.op == Op::write ? access.operands[2] : access.result())->type.bytes();
}

// How many iterations the loop has, if that is known and below `limit`.
int64_t iterations_up_to(const Instruction& loop, int64_t limit) {
  int64_t count = 1;
  for (size_t axis = 0, rank = loop.operands.size() / 2; axis < rank; ++axis) {
    const Value *low = loop.operands[axis], *high = loop.operands[rank + axis];
    if (!low->is_constant() || !high->is_constant()) return limit;
    count = std::min(count * std::max<int64_t>(high->signed_bits() - low->signed_bits(), 1), limit);
  }
  return count;
}

// A local's copies are interleaved, so that neighbouring invocations touch neighbouring memory.
struct Home {
  Value* copy;  // the running invocation's
  int64_t copies, start;
  int64_t unit = 4;  // how many bytes of one copy lie together
};

class Mover {
 public:
  Mover(Function& kernel, int64_t buffer_limit) : kernel(kernel), buffer_limit(buffer_limit) {}

  bool run() {
    std::map<Instruction*, std::vector<Instruction*>> by_loop;
    for (Instruction* local : find_all(kernel.body, Op::local))
      by_loop[local->enclosing(Op::parallel_for)].push_back(local);
    for (Instruction* loop : find_all(kernel.body, Op::parallel_for)) place(loop, by_loop[loop]);
    place(nullptr, by_loop[nullptr]);
    if (homes.empty()) return false;
    walk(kernel.body, [&](const Instruction& access) {
      if (Home* home = home_of(access)) home->unit = std::max(home->unit, bytes_accessed(access));
    });
    return expand_each(kernel, [&](Rewriter& rewriter, Instruction& instruction) {
      if (const Home* home = home_of(instruction)) redirect(rewriter, instruction, *home);
      return instruction.op == Op::local && homes.contains(instruction.result());
    });
  }

 private:
  // Gives homes to the largest, until the rest fit.
  void place(Instruction* loop, std::vector<Instruction*> locals) {
    std::ranges::sort(locals, {},
                      [](const Instruction* each) { return std::pair(size_of(each), each->result()->id); });
    int64_t kept = 0, moved = 0;
    std::erase_if(locals,
                  [&](const Instruction* local) { return (kept += size_of(local)) <= max_private_bytes; });
    for (const Instruction* local : locals) moved += size_of(local);
    if (moved == 0) return;
    Builder b(kernel);
    Home home{b.word(0), 1, 0};
    if (loop != nullptr) {
      home.copies = iterations_up_to(*loop, std::min(buffer_limit / moved, max_copies));
      b.region = &loop->regions[0];
      b.location = loop->location;
      prepend(b, [&] { home.copy = b.make(Op::own_copy, i32, {}, {home.copies}); });
    }
    for (const Instruction* local : locals) {
      kernel.module.remark(local->location,
                           "this local is too large for a GPU's own memory, and lies in a buffer");
      homes.emplace(local->result(), home);
      home.start += size_of(local) * home.copies;
    }
    field = kernel.module.internal_field(FieldRole::copies, home.start);
  }

  Home* home_of(const Instruction& access) {
    auto found = access.has_any(reads | writes) ? homes.find(access.operands[0]) : homes.end();
    return found != homes.end() ? &found->second : nullptr;
  }

  void redirect(Builder& b, Instruction& access, const Home& home) const {
    int64_t bytes = bytes_accessed(access), in_unit = home.unit / bytes;
    Value* index = b.apply(Op::add, access.operands[1], access.immediates[0] / bytes);
    Value* row = b.apply(Op::mul, b.apply(Op::udiv, index, in_unit), home.copies);
    Value* first = b.apply(Op::mul, b.apply(Op::add, row, home.copy), in_unit);
    access.operands[0] = b.field(field);
    access.operands[1] = b.apply(Op::add, first, b.apply(Op::urem, index, in_unit));
    access.immediates[0] = home.start;
  }

  Function& kernel;
  int64_t buffer_limit;
  int field = 0;
  std::map<const Value*, Home> homes;
};

}  // namespace

bool move_large_locals(Module& module, int64_t buffer_limit) {
  bool changed = false;
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    changed |= Mover(*kernel, buffer_limit).run();
  }
  if (!changed) return false;
  Field& copies = module.fields[module.internal_field(FieldRole::copies)];
  copies.placement = {.buffer = static_cast<int>(module.buffers.size()), .span = copies.element_size};
  module.buffers.push_back(copies.element_size);
  return true;
}

}  // namespace tic::passes
