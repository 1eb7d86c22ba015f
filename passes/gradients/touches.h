// The memory that an instruction reads or writes, in the units in which it is saved.
#pragma once

#include <tuple>

#include "ir/clone.h"
#include "passes/analysis/place.h"

namespace tic::passes {

// A field, an array or a local, or a whole layout tree whose structure can change.
struct Unit {
  StorageKey key;
  bool is_tree() const { return key.first == ir::Op::save_tree; }
  auto operator<=>(const Unit&) const = default;
};

// Scalars that an access may reach in any one element.
struct Part {
  int64_t offset = 0;
  ir::Type type;
  std::vector<std::pair<int64_t, int64_t>> steps;  // stride and count

  auto operator<=>(const Part&) const = default;
};

Part part_of(const Place& place);

struct Touch {
  const ir::Instruction* instruction;
  Unit unit;
  Place place;
  bool is_structure;
};

// Whether what `write` does can change what `read` gives.
bool may_feed(const Touch& write, const Touch& read);

class Touches {
 public:
  // Looks at the whole kernel for deactivations, which make a dense tree a unit too.
  explicit Touches(const ir::Function& kernel);

  std::optional<Touch> of(const ir::Instruction& instruction) const;
  static bool is_read(const ir::Instruction& instruction);
  static bool is_write(const ir::Instruction& instruction);
  // Of an instruction and all inside it, less those to the locals that it declares.
  std::vector<Touch> writes_in(const ir::Instruction& instruction) const;

 private:
  const ir::Module& module;
  std::vector<bool> changeable;  // by root node
};

// Calls `visit` on the instruction and on all inside it.
template <class Visit>
void walk_from(const ir::Instruction& instruction, Visit&& visit) {
  visit(instruction);
  for (const ir::Region& inner : instruction.regions) walk(inner, visit);
}

bool declares(const ir::Instruction& instruction, const ir::Value& value);

// Takes a constant term off an index.
std::pair<ir::Value*, int64_t> split_shift(ir::Value* index);
// Of a parallel loop, if it is constant.
std::optional<int64_t> extent_of(const ir::Instruction& loop, size_t axis);
// Whether each iteration has its own element, and together they have them all.
bool covers_storage(const Place& write, const ir::Instruction& loop, const ir::Module& module);

// Copies an instruction with regions, and leaves each instruction in them to `copy_inner`.
ir::Instruction& copy_owner(ir::Builder& builder, ir::Cloner& cloner, const ir::Instruction& owner,
                            const std::function<void(const ir::Instruction&)>& copy_inner);
// Its results become zeros.
void leave_out(ir::Builder& builder, ir::Cloner& cloner, const ir::Instruction& instruction);

// The place with the same indices and steps in other storage. `current` maps each index.
ir::Value* same_place_in(ir::Builder& builder, ir::Value* storage, const Place& place,
                         const std::function<ir::Value*(ir::Value*)>& current);

// Calls `visit` with a function that takes an element to each of the part's scalars in turn.
using Reach = std::function<ir::Value*(ir::Value*)>;
void for_each_scalar(ir::Builder& builder, const Part& part, const std::function<void(const Reach&)>& visit);

// A parallel loop from 0 to each extent, or a plain block if there are none.
void for_each_index(ir::Builder& builder, const ir::Values& extents,
                    const std::function<void(const ir::Values&)>& body);

}  // namespace tic::passes
