// The places that each merge of references (a select, or a region's argument or result) may name.
#pragma once

#include <unordered_map>

#include "ir/ir.h"

namespace tic::passes {

// A storage op and the steps from it. The steps' indices are not part of the path.
using Path = std::vector<ir::Instruction*>;
using Paths = std::vector<Path>;

inline constexpr size_t max_paths = 1024;

// Whether the instruction derives a reference from its first operand.
bool is_step(const ir::Instruction* instruction);

class PathSets {
 public:
  explicit PathSets(const ir::Function& function);

  // False while one of the merged references still comes from memory or from a caller.
  bool is_known_merge(const ir::Value* value) const;
  const Paths& of_merge(const ir::Value* merge) const { return merges.at(merge).paths; }
  // Whether the instruction follows a merged reference whose paths are known.
  bool can_resolve(const ir::Instruction& instruction) const;
  // The locals and temporaries that some merge may name, in a fixed order.
  std::vector<ir::Instruction*> merged_locals() const;

 private:
  struct Merge {
    bool unknown = false;
    Paths paths;
  };

  std::optional<Paths> paths(const ir::Value* value) const;
  void collect_sources(const ir::Instruction& instruction);
  bool absorb(Merge& merge, const ir::Value* source) const;

  std::unordered_map<const ir::Value*, Merge> merges;
  std::vector<std::pair<const ir::Value*, const ir::Value*>> flows;
};

}  // namespace tic::passes
