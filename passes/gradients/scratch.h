// The memory that one `differentiate` needs, and how the budget is shared out. Sizes are settled after its
// code has been built. No two run at once, so they use the same fields where they can.
#pragma once

#include <deque>

#include "passes/gradients/gradients.h"
#include "passes/gradients/touches.h"

namespace tic::passes {

// The module's scratch fields, by what each can hold.
using ScratchFields = std::map<std::string, std::vector<int>>;

// Some copies of some storage.
struct Claim {
  static constexpr int64_t most_slots = 190;

  bool is_for_loop = false;  // otherwise it has one slot
  int64_t bytes = 0;         // of one slot, without arrays
  std::vector<int> fields;   // their first axis is the slot
  std::vector<ir::Instruction*> tree_ops, counts;
  struct ArrayRoom {
    int field;
    const ir::Instruction* array;
    std::vector<int> axes;
  };
  std::vector<ArrayRoom> arrays;
};

class Scratch {
 public:
  Scratch(ir::Function& kernel, ScratchFields& shared, const GradientOptions& options, ir::Location location)
      : kernel(kernel), module(kernel.module), shared(shared), options(options), location(location) {}

  Claim& add_claim(bool is_for_loop) { return claims.emplace_back(Claim{.is_for_loop = is_for_loop}); }
  // Each gives a field, or for a tree the number of a set of copies.
  int room_for_field(Claim& claim, const ir::Field& like, const std::vector<int64_t>& shape);
  int room_for_local(Claim& claim, int64_t bytes);
  int room_for_array(Claim& claim, const ir::Instruction& array, const std::vector<int>& axes);
  int room_for_tree(Claim& claim, int root);
  // At least 1, if `has_room`.
  ir::Value* count_slots(ir::Builder& builder, Claim& claim);

  // New storage with the indices of the place's own, and no defined contents.
  using Table = std::function<ir::Value*(ir::Builder&, const Place&)>;
  Table add_table(ir::Builder& builder, const Place& like);

  // The undo log's count of entries, its entries, and where in each a value is kept.
  static int log_top(ir::Module& module, ScratchFields& shared);
  int log_top() { return log_top(module, shared); }
  int log_entries();
  int64_t log_offset(ir::Type type, size_t ordinal);

  // Reports that the storage ran out, unless the condition holds.
  void require(ir::Builder& builder, ir::Value* condition, const std::string& cause);
  void settle();
  // Whether the launch's arrays fit.
  ir::Value* has_room(ir::Builder& builder);

 private:
  int take(const std::string& kind, ir::Field prototype);
  void grow(int field, int64_t count);
  void give_slots(Claim& claim, int64_t slots);
  int64_t budget() const;

  ir::Function& kernel;
  ir::Module& module;
  ScratchFields& shared;
  const GradientOptions& options;
  ir::Location location;
  std::map<std::string, size_t> taken;
  std::deque<Claim> claims;
  std::vector<Claim::ArrayRoom> tables;
  std::optional<int> log;
  int64_t log_bytes = 0;
  std::map<std::pair<ir::Type, size_t>, int64_t> log_offsets;
};

ir::Value* array_reference(ir::Builder& builder, const ir::Instruction& array);
// Row-major, over some of an array's axes.
ir::Value* array_cells(ir::Builder& builder, const ir::Instruction& array, const std::vector<int>& axes);
ir::Value* array_position(ir::Builder& builder, const ir::Instruction& array, const std::vector<int>& axes,
                          ir::Value* slot, const ir::Values& indices);

}  // namespace tic::passes
