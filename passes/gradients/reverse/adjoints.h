// The sums that reverse mode builds up for each value.
#pragma once

#include "ir/builder.h"
#include "passes/gradients/analysis/activity.h"

namespace tic::passes {

class Adjoints {
 public:
  Adjoints(ir::Builder& builder, const Activity& activity) : b(builder), activity(activity) {}

  // Runs `build`, which reverses the region where the builder is.
  void within(const ir::Region& primal, const std::function<void()>& build);
  void add(ir::Value* value, ir::Value* term);
  // Once all uses of the value have been reversed. Null stands for zero.
  ir::Value* take(ir::Value* value);

 private:
  struct ById {
    bool operator()(const ir::Value* a, const ir::Value* b) const { return a->id < b->id; }
  };
  struct Frame {
    const ir::Region* primal;
    ir::Region* home;
    // Inner regions add to locals.
    std::map<ir::Value*, ir::Value*, ById> sums, locals;
  };

  ir::Builder& b;
  const Activity& activity;
  std::vector<Frame> frames;
};

// Runs `build` with a builder for the start of a region.
void build_first_in(ir::Function& function, ir::Region& region,
                    const std::function<void(ir::Builder&)>& build);

}  // namespace tic::passes
