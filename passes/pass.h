// A pass is a free function that returns whether it changed anything. It works on the whole module, or on one
// function at a time.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "ir/ir.h"

namespace tic::passes {

enum class Runs : uint8_t { always, if_optimizing, unless_optimizing };

struct Contract {
  ir::Properties needs = 0, gives = 0;
  ir::Properties before = 0;  // it is too late once the module has any of these
  Runs runs = Runs::always;
};

struct Pass {
  std::string_view name;
  bool (*run)(ir::Module&);
  Contract contract;
};

bool run_on(ir::Module& module, bool (*pass)(ir::Function&));
inline bool run_on(ir::Module& module, bool (*pass)(ir::Module&)) { return pass(module); }

// Lets pipelines list a function as a pass. The other arguments are the members of its Contract.
#define TIC_PASS(function, ...)                                                                       \
  namespace listed {                                                                                  \
  inline constexpr Pass function{                                                                     \
      #function, [](ir::Module& module) { return run_on(module, passes::function); }, {__VA_ARGS__}}; \
  }                                                                                                   \
  static_assert(true)

namespace listed {
using namespace ir::property;
using enum Runs;
}  // namespace listed

// Whether each pass gets what it needs from those before it, with optimisation and without.
constexpr bool is_in_order(std::span<const Pass> pipeline) {
  ir::Properties sure = 0, possible = 0;
  for (const Pass& pass : pipeline) {
    if ((pass.contract.needs & ~sure) != 0 || (pass.contract.before & possible) != 0) return false;
    if (pass.contract.runs == Runs::always) sure |= pass.contract.gives;
    possible |= pass.contract.gives;
  }
  return true;
}

// Runs a pass and verifies the module if that changed. Returns whether it did. Any failure other than a
// SourceError is rethrown naming the pass and the kernel; a pass on the whole module says which it is at with
// ir::note_function.
bool run_pass(ir::Module& module, const Pass& pass);
void run_passes(ir::Module& module, std::span<const Pass> pipeline);

}  // namespace tic::passes
