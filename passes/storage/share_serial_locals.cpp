#include "passes/storage/storage.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// What one iteration, or a kernel's serial code, may keep in memory of its own.
constexpr int64_t max_local_bytes = 256 << 10;

void check_local_memory(const Function& function) {
  std::map<const Instruction*, int64_t> bytes_by_loop;
  for (const Instruction* local : find_all(function.body, Op::local)) {
    int64_t& bytes = bytes_by_loop[local->enclosing(Op::parallel_for)];
    bytes += local->bytes();
    if (bytes > max_local_bytes)
      throw SourceError(local->location, "local arrays need more than " +
                                             std::to_string(max_local_bytes >> 10) +
                                             " KiB here; keep large data in a Field");
  }
}

}  // namespace

bool share_serial_locals(Function& function) {
  check_local_memory(function);
  if (!contains_op(function.body, Op::parallel_for)) return false;
  std::map<const Value*, int64_t> offsets;
  return expand_each(function, [&](Rewriter& rewriter, Instruction& instruction) {
    if (instruction.op == Op::local && instruction.enclosing(Op::parallel_for) == nullptr) {
      offsets[instruction.result()] = reserve_frame(function, instruction.bytes());
      return true;
    }
    auto moved = instruction.has_any(reads | writes) ? offsets.find(instruction.reference()) : offsets.end();
    if (moved != offsets.end()) {
      instruction.reference() = frame_of(rewriter);
      instruction.offset() += moved->second;
    }
    return false;
  });
}

}  // namespace tic::passes
