// What a field-stage reference names, read from the chain of instructions that built it.
#pragma once

#include <utility>

#include "ir/ir.h"

namespace tic::passes {

struct Place {
  ir::Value* root = nullptr;
  ir::Values indices;                   // of the field's or array's element
  int64_t offset = 0;                   // within the element
  std::vector<ir::Instruction*> steps;  // `index` ops, which add to the offset at run time
  ir::Type type;                        // of the scalar accessed
  ir::Value* guard = nullptr;           // an access takes effect only if this holds

  // The storage op at the root, or null while the reference is unresolved.
  ir::Instruction* storage() const;
  ir::Instruction* local() const { return root->made_by(ir::Op::local); }
  // The end of the offsets that the access may touch.
  int64_t offset_end() const;
};

Place place_of(ir::Value* reference);
// For a load, a store or an atomic.
Place accessed_place(const ir::Instruction& access);

inline bool is_place_access(const ir::Instruction& instruction) {
  return instruction.has_any(ir::field_stage) && instruction.has_any(ir::reads | ir::writes);
}
inline bool is_atomic_access(const ir::Instruction& instruction) {
  return instruction.has_any(ir::reads) && instruction.has_any(ir::writes);
}

inline bool is_structure_op(const ir::Instruction& instruction) { return instruction.has_any(ir::structure); }
inline bool is_deactivation(const ir::Instruction& instruction) {
  return instruction.has_any(ir::deactivates);
}

// Null unless the place is known to be in a field.
const ir::Field* field_of(const Place& place, const ir::Module& module);

// Equal for two storage ops exactly when they name the same memory.
using StorageKey = std::pair<ir::Op, int64_t>;
StorageKey storage_key(const ir::Instruction& storage);

// Within one iteration. Written arrays overlap nothing, because the runtime refuses such a launch.
bool may_alias(const Place& a, const Place& b);
// Whether any two elements could share the scalar, whatever their indices.
bool may_share_scalar(const Place& a, const Place& b);
bool must_alias(const Place& a, const Place& b);
// Whether the place is an item of a list, which ends at its length and not at its extent.
bool is_list_item(const Place& place, const ir::Module& module);
bool is_always_in_bounds(const Place& place, const ir::Module& module);

// Whether the value is the same in every run of `region`: computed by pure ops from values outside it.
bool is_invariant(const ir::Value& value, const ir::Region& region);

}  // namespace tic::passes
