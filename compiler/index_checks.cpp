#include "compiler/index_checks.h"

#include "ir/activity.h"
#include "ir/rewriter.h"
#include "passes/lower/bounds.h"

namespace tic::compiler {
using ir::Op;
namespace {

struct Indexed {
  std::string name;
  bool is_texture = false, has_origin = false;
};

Indexed describe(const Program& program, const Kernel& kernel, const ir::Instruction& storage) {
  auto id = static_cast<int>(storage.immediates[0]);
  if (storage.op == Op::array) return {kernel.array(id).name, !kernel.array(id).format.empty()};
  const ir::Field& field = program.module->fields[id];
  return {field.name, program.field_formats.contains(id),
          std::ranges::any_of(field.origin, [](int64_t first) { return first != 0; })};
}

}  // namespace

bool lower_index_checks(Program& program) {
  std::map<std::tuple<ir::Location, std::string, size_t, bool>, size_t> message_ids;
  bool changed = false;
  for (const Kernel& kernel : program.kernels) {
    note_function(*program.module->functions[kernel.function]);
    changed |= expand_each(
        *program.module->functions[kernel.function], [&](ir::Rewriter& b, ir::Instruction& check) {
          if (check.op != Op::check_index && check.op != Op::check_list) return false;
          passes::Place place = passes::place_of(check.operands[0]);
          Indexed indexed = describe(program, kernel, *place.storage());
          if (check.op == Op::check_list) place.indices.pop_back();
          ir::Values limits = index_limits(b, place);
          ir::Values operands{is_element_in_bounds(b, place, limits)};
          std::vector<ir::Values> tuples{place.indices, limits};
          if (indexed.has_origin) tuples.push_back(on_each_axis(b, Op::origin, place));
          for (ir::Values& tuple : tuples) {
            // A texture is addressed as (x, y) and stored as (y, x).
            if (indexed.is_texture) std::ranges::reverse(tuple);
            operands = joined(operands, tuple);
          }
          std::tuple key(check.location, indexed.name, place.indices.size(), indexed.has_origin);
          auto [entry, is_new] = message_ids.emplace(key, program.messages.size());
          if (is_new) program.messages.push_back(std::apply(bounds_message, key));
          b.emit(Op::check, operands, {static_cast<int64_t>(entry->second)});
          return true;
        });
  }
  return changed;
}

}  // namespace tic::compiler
