// The memory that an instruction reads or writes, in the units in which it is saved.
#pragma once

#include <tuple>

#include "ir/builder.h"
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

// Whether each iteration has its own element, and together they have them all.
bool covers_storage(const Place& write, const ir::Instruction& loop, const ir::Module& module);

}  // namespace tic::passes
