// A pass is a free function that returns whether it changed anything.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "ir/ir.h"

namespace tic::passes {

struct Pass {
  std::string_view name;
  std::function<bool(ir::Module&)> run;
};

// Makes a pass of a function that works on the whole module, or on one function at a time.
Pass make_pass(std::string_view name, bool (*on_module)(ir::Module&));
Pass make_pass(std::string_view name, bool (*on_function)(ir::Function&));
#define TIC_PASS(function) ::tic::passes::make_pass(#function, ::tic::passes::function)

// Every pass, for tic-opt and --print-ir.
std::span<const Pass> all_passes();

// Runs passes, verifies the module after each one that changes it, and then calls `after_each`. Any failure
// other than a SourceError is rethrown naming the pass and the kernel; a pass on the whole module says which
// it is at with ir::note_function.
void run_passes(ir::Module& module, std::span<const Pass> pipeline,
                const std::function<void(const Pass&)>& after_each = nullptr);

}  // namespace tic::passes
