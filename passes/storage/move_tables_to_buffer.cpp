#include "ir/activity.h"
#include "passes/storage/storage.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;

bool move_tables_to_buffer(Module& module) {
  std::vector<uint8_t> bytes;
  std::map<int64_t, int64_t> offsets;
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    expand_each(*kernel, [&](Rewriter& rewriter, Instruction& instruction) {
      if (instruction.op != Op::table) return false;
      const std::vector<uint8_t>& table = module.tables[instruction.id()];
      auto [entry, is_new] = offsets.emplace(instruction.id(), round_up(std::ssize(bytes), 8));
      if (is_new) {
        bytes.resize(entry->second);
        bytes.insert(bytes.end(), table.begin(), table.end());
      }
      int field = module.internal_field(FieldRole::tables, std::ssize(bytes));
      rewriter.replace(instruction, {rewriter.member(rewriter.field(field), entry->second)});
      return true;
    });
  }
  module.tables = {bytes};
  return true;
}

}  // namespace tic::passes
