// What a reference names that leads through `view`s: some bytes of a window.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

struct ViewedPlace {
  ir::Instruction* window;
  std::vector<const ir::Instruction*> views;  // from the window's own on
  ir::Value* position;                        // among the last view's items
  int64_t offset = 0;                         // within that item
  std::vector<ir::Instruction*> steps;        // `index` ops, which add to the offset
};

// Nothing if there is no view, or its window is not known yet.
std::optional<ViewedPlace> viewed_place_of(ir::Value* reference);
// For the start of a view.
std::optional<ViewedPlace> viewed_start_of(ir::Value* view);

// The values that add to the place's offset in its window, each with its stride in bytes.
std::vector<std::pair<ir::Value*, int64_t>> terms_of(const ViewedPlace& place);

}  // namespace tic::passes
