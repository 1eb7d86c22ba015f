#include <algorithm>

#include "ir/activity.h"
#include "ir/arithmetic.h"
#include "passes/gpu/gpu.h"
#include "passes/storage/storage.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// Enough invocations to keep a GPU busy.
constexpr int64_t max_copies = 32768;

int64_t size_of(const Instruction* local) { return round_up(local->bytes(), 8); }

// How many iterations the loop has, if that is known and below `limit`.
int64_t iterations_up_to(const Instruction& loop, int64_t limit) {
  int64_t count = 1;
  for (size_t axis = 0; axis < ParallelLoop(loop).rank(); ++axis) {
    std::optional<int64_t> extent = ParallelLoop(loop).constant_extent(axis);
    if (!extent) return limit;
    count = std::min(count * std::max<int64_t>(*extent, 1), limit);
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
  explicit Mover(Function& kernel) : kernel(kernel) {}

  bool run() {
    std::map<Instruction*, std::vector<Instruction*>> by_loop;
    for (Instruction* local : find_all(kernel.body, Op::local))
      by_loop[local->enclosing(Op::parallel_for)].push_back(local);
    for (Instruction* loop : find_all(kernel.body, Op::parallel_for))
      if (ParallelLoop(*loop).is_plain()) place(loop, by_loop[loop]);
    place(nullptr, by_loop[nullptr]);
    if (homes.empty()) return false;
    walk(kernel.body, [&](const Instruction& access) {
      if (Home* home = home_of(access))
        home->unit = std::max(home->unit, int64_t{Access(access).type().bytes()});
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
      home.copies =
          iterations_up_to(*loop, std::min(kernel.module.target.locals_buffer_bytes / moved, max_copies));
      b.region = &loop->body();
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
    auto found = access.has_any(reads | writes) ? homes.find(access.reference()) : homes.end();
    return found != homes.end() ? &found->second : nullptr;
  }

  void redirect(Builder& b, Instruction& access, const Home& home) const {
    int64_t bytes = int64_t{Access(access).type().bytes()}, in_unit = home.unit / bytes;
    Word index = Word(b, access.index()) + access.offset() / bytes;
    Word first = (index / in_unit * home.copies + home.copy) * in_unit;
    access.reference() = b.field(field);
    access.index() = first + index % in_unit;
    access.offset() = home.start;
  }

  Function& kernel;
  int field = 0;
  std::map<const Value*, Home> homes;
};

}  // namespace

bool move_large_locals(Module& module) {
  bool changed = false;
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    changed |= Mover(*kernel).run();
  }
  if (!changed) return false;
  Field& copies = module.fields[module.internal_field(FieldRole::copies)];
  copies.placement = {.buffer = static_cast<int>(module.buffers.size()), .span = copies.element_size};
  module.buffers.push_back(copies.element_size);
  return true;
}

}  // namespace tic::passes
