// The fields in which one `differentiate` keeps things. Their sizes are settled after its code has been
// built. No two run at once, so they use the same fields where they can.
#pragma once

#include "passes/gradients/building.h"
#include "passes/gradients/checkpoints/budget.h"
#include "passes/gradients/gradients.h"

namespace tic::passes {

// The module's scratch fields, by what each can hold.
using ScratchFields = std::map<std::string, std::vector<int>>;

class Scratch {
 public:
  Scratch(ir::Function& kernel, ScratchFields& shared, ir::Location location)
      : kernel(kernel), module(kernel.module), shared(shared), location(location) {}

  Claim& add_claim() { return claims.emplace_back(); }
  Claim& add_loop_claim(const ir::Instruction& loop);
  // A field whose axes are the slot, and then these of the place's storage.
  int room_for(Claim& claim, const Place& like, const std::vector<int>& axes);
  // The number of a set of copies.
  int room_for_tree(Claim& claim, int root);
  // Has a `save_tree` or `load_tree` told how many copies there are.
  void note_tree_copy(const Claim& claim, ir::Instruction& copy) { tree_copies.emplace_back(&copy, &claim); }
  // A word that will have the value which a member of a Claim has once it is settled.
  ir::Value* promise(ir::Builder& builder, const ir::Size& member);

  // New storage with the indices of the place's own, and no defined contents.
  using Table = std::function<ir::Value*(ir::Builder&, const Place&)>;
  Table add_table(ir::Builder& builder, const Place& like);
  // The same for an array, if the table never gets derivatives of its own. Other calls can then use it too.
  Table add_shadow(const Place& like);

  // The undo log's count of entries, its entries, and where in each a value is kept.
  static int log_top(ir::Module& module, ScratchFields& shared);
  int log_top() { return log_top(module, shared); }
  ir::Value* log_entries(ir::Builder& builder);
  int64_t log_offset(ir::Type type, size_t ordinal);
  // The log may get this many more entries; if that is not known, any number.
  void expect_entries(const std::optional<ir::Size>& count, bool is_conditional);
  // Other calls in the same parallel loop add to the log too, so this one's writes do not bound it.
  void share_log() { shares_log = true; }

  // Reports that the storage ran out, unless the condition holds.
  void require(ir::Builder& builder, ir::Value* condition, const std::string& cause);
  void settle();
  // Whether the launch's arrays fit a stated budget.
  ir::Value* has_room(ir::Builder& builder);

 private:
  int take(std::string kind, ir::Field prototype);
  void grow(int field, const ir::Size& count);
  std::vector<int> claim_array_tables();
  void settle_log();

  ir::Function& kernel;
  ir::Module& module;
  ScratchFields& shared;
  ir::Location location;

  std::map<std::string, size_t> taken;
  std::deque<Claim> claims;
  std::vector<int> array_tables;
  ir::Size fits;
  // Instructions that `settle` completes.
  std::vector<std::pair<ir::Instruction*, const Claim*>> tree_copies;
  std::vector<std::pair<ir::Instruction*, const ir::Size*>> promises;
  std::vector<ir::Instruction*> log_references;

  LogClaim log;
  bool shares_log = false;
  std::map<std::pair<ir::Type, size_t>, int64_t> log_offsets;
};

}  // namespace tic::passes
