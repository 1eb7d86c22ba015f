// Adds to the module its settings, and the code for what follows from them: sizes, and the values of globals
// such as `const int half = width / 2;`.
#pragma once

#include <set>

#include "compiler/frontend/declarations/initializers.h"
#include "ir/module/layout.h"

namespace tic::compiler {

inline constexpr const char* misplaced_setting =
    "a setting must be a global, or a member of one; declare it outside the function";

class Settings {
 public:
  explicit Settings(Unit& unit) : unit(unit) {}

  // Gives its id.
  int add(const GlobalPart& setting);
  // `home` says whose size it is; this fills in the rest.
  void add_size(const Initializer& size, ir::PendingSize home);
  // Gives a helper that initialises a copy of the global, at the place that is its one argument.
  int add_derived(const clang::VarDecl& global);
  // Once all functions are lowered.
  void refuse_derived_with_effects();

 private:
  Unit& unit;
  std::set<std::string> names;
  std::vector<std::pair<const clang::VarDecl*, int>> derived;
};

}  // namespace tic::compiler
