#include <algorithm>

#include "ir/activity.h"
#include "ir/rewriter.h"
#include "passes/analysis/effects.h"
#include "passes/gradients/analysis/refusals.h"
#include "passes/gradients/forward/tangents.h"
#include "passes/gradients/normalize/boundary.h"
#include "passes/gradients/normalize/normalize.h"
#include "passes/gradients/reverse/reverse.h"
#include "passes/gradients/twin_trees.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

Companion kind_of(const Instruction& root) { return companion_for(mode_of(root)); }

// A group means what its loops mean in order, and those have derivatives.
void make_groups_serial(Function& kernel) {
  std::vector<Instruction*> parts;
  for (const Instruction* loop : find_all(kernel.body, Op::parallel_for)) {
    if (!ParallelLoop(*loop).has_groups() ||
        (loop->enclosing(Op::differentiate) == nullptr && !contains_op(loop->body(), Op::differentiate)))
      continue;
    kernel.module.remark(loop->location, "gradients go through these groups, so each runs as one iteration");
    std::ranges::copy(group_parts(*loop), std::back_inserter(parts));
  }
  make_serial(kernel, parts);
}

ArrayPairs take_pairs(Function& kernel) {
  ArrayPairs pairs;
  expand_each(kernel, [&](Rewriter&, Instruction& pair) {
    if (pair.op != Op::pair_arrays) return false;
    const Instruction *values = pair.reference()->made_by(Op::array),
                      *derivatives = pair.derivative()->made_by(Op::array);
    if (values == nullptr || derivatives == nullptr || pair.parent != &kernel.body ||
        values->id() == derivatives->id() ||
        pairs.emplace(values->id(), derivatives).first->second->id() != derivatives->id())
      throw SourceError(pair.location,
                        "ad::pair holds for the whole kernel; call it outside any branch or loop, with "
                        "two of the kernel's arrays, and give each array one partner");
    return true;
  });
  return pairs;
}

void check_position(const Instruction& root) {
  if (root.enclosing(Op::differentiate) != nullptr)
    throw SourceError(root.location,
                      "this is itself being differentiated, and tic has no second derivatives");
  if (!has_derivatives(root) && root.enclosing(Op::parallel_for) != nullptr)
    throw SourceError(root.location, "this works on whole fields, so it cannot stand in a parallel loop");
}

void clear_companions(Builder& b) {
  Module& module = b.function.module;
  for (int id = 0; id < std::ssize(module.fields); ++id) {
    if (module.fields[id].role != FieldRole::user || !module.fields[id].derivative_of) continue;
    if (int node = module.fields[id].node; node != no_node) {
      deactivate_tree(b, node);
      continue;
    }
    for_each_index(b, b.words(module.fields[id].shape), [&](const Values& indices) {
      Value* element = b.element(b.field(id), indices);
      for (auto [offset, type] : module.fields[id].scalars)
        b.store(b.member(element, offset), b.constant(type, 0));
    });
  }
}

class Differentiator {
 public:
  explicit Differentiator(Module& module) : module(module) {}

  bool run() {
    bool changed = false;
    for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
      note_function(*kernel);
      pairs[kernel] = take_pairs(*kernel);
      changed |= !pairs[kernel].empty();
      if (!contains_op(kernel->body, Op::differentiate)) continue;
      for (const Instruction* root : find_all(kernel->body, Op::differentiate)) check_position(*root);
      make_groups_serial(*kernel);
      simplify(*kernels.emplace_back(kernel));
    }
    find_inputs();
    for (Function* kernel : kernels) normalize(*kernel);
    check_boundaries();
    for (Function* kernel : kernels) {
      note_function(*kernel);
      replace_all(*kernel);
      if (shared.contains("top")) free_log_after_loops(*kernel);
    }
    for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
      note_function(*kernel);
      if (!drop_rules(*kernel) && std::ranges::count(kernels, kernel) == 0) continue;
      simplify(*kernel);
      changed = true;
    }
    for (Function* helper : module.functions_of(FunctionKind::helper)) changed |= drop_rules(*helper);
    return changed;
  }

 private:
  void normalize(Function& kernel) {
    note_function(kernel);
    simplify(kernel);
    demote_differentiated_atomics(kernel);
    normalize_writes(kernel);
    for (const Instruction* root : find_all(kernel.body, Op::differentiate))
      if (has_derivatives(*root) && root->enclosing(Op::parallel_for) != nullptr)
        claim_updates(kernel, *root, activity_of(kernel, *root));
    if (forward_memory(kernel)) simplify(kernel);
    share_ties(kernel, [&](const Instruction& root) { return activity_of(kernel, root); });
    remove_dead_code(kernel);
    normalize_loops(kernel);
  }

  Activity activity_of(const Function& kernel, const Instruction& root) {
    return {module, root.body(), kind_of(root), pairs.at(&kernel)};
  }

  void for_each_call(const std::function<void(Function&, Instruction&, const Activity&)>& visit) {
    for (Function* kernel : kernels) {
      note_function(*kernel);
      for (Instruction* root : find_all(kernel->body, Op::differentiate))
        if (has_derivatives(*root)) visit(*kernel, *root, activity_of(*kernel, *root));
    }
  }

  // A field that one function writes gets a companion, and may carry a derivative into another. This comes
  // before `forward_memory`, which would hide where a value was read from.
  void find_inputs() {
    for (bool changed = true; std::exchange(changed, false);) {
      size_t known = module.fields.size();
      for_each_call([&](Function& kernel, Instruction& root, const Activity& activity) {
        changed |= import_inputs(kernel, root, activity);
      });
      changed |= module.fields.size() != known;
    }
  }

  void check_boundaries() {
    if (kernels.empty()) return;
    std::map<const Function*, Consumers> consumers;
    std::set<StorageKey> seeded;
    for (const Function* kernel : module.functions_of(FunctionKind::kernel)) {
      const Consumers& own = consumers.try_emplace(kernel, *kernel).first->second;
      seeded.insert(own.seeded.begin(), own.seeded.end());
    }
    for_each_call([&](Function& kernel, Instruction& root, const Activity& activity) {
      check_custom_derivatives(kernel, root, activity);
      check_bit_casts(root, activity);
      check_solves(root, activity);
      settle_outputs(root, activity, consumers.at(&kernel), seeded);
    });
  }

  void replace_all(Function& kernel) {
    std::map<const Instruction*, std::vector<const Instruction*>> backward_calls;  // by parallel loop
    std::vector<Instruction*> roots = find_all(kernel.body, Op::differentiate);
    std::map<const Instruction*, int> call_counts;
    for (const Instruction* root : roots) ++call_counts[root->enclosing(Op::parallel_for)];
    for (Instruction* root : roots) {
      const Instruction* loop = root->enclosing(Op::parallel_for);
      Scratch scratch(kernel, shared, root->location);
      if (loop != nullptr && call_counts[loop] > 1) scratch.share_log();
      const Instruction& call = replace(kernel, *root, scratch);
      if (loop != nullptr && mode_of(*root) == Differentiation::backward)
        backward_calls[loop].push_back(&call);
    }
    for (const Instruction* loop : find_all(kernel.body, Op::parallel_for)) {
      if (!backward_calls.contains(loop)) continue;
      Scratch scratch(kernel, shared, loop->location);
      restore_trees_after(kernel, *loop, backward_calls[loop], scratch);
      scratch.settle();
    }
  }

  const Instruction& replace(Function& kernel, Instruction& root, Scratch& scratch) {
    if (has_derivatives(root)) {
      refuse_shown_races(kernel, root, activity_of(kernel, root));
      if (add_terms_of_repeated_values(kernel, root, scratch)) {
        remove_dead_code(kernel);
        normalize_loops(kernel);
      }
      expand_nonlinear_reductions(kernel, root, activity_of(kernel, root), scratch);
    }
    Builder b(kernel);
    b.location = root.location;
    Instruction& branch = *kernel.create(Op::if_);
    branch.location = root.location;
    branch.parent = root.parent;
    b.inside(Branch(branch).then(), [&] { build(b, root, scratch); });
    scratch.settle();
    expand_each(kernel, [&](Rewriter& rewriter, const Instruction& instruction) {
      if (&instruction != &root) return false;
      branch.operands = {scratch.has_room(rewriter)};
      rewriter.insert(branch);
      return true;
    });
    return branch;
  }

  void build(Builder& b, const Instruction& root, Scratch& scratch) {
    if (mode_of(root) == Differentiation::clear) return clear_companions(b);
    if (mode_of(root) == Differentiation::trial) return build_trial(b, root, Touches(b.function), scratch);
    Activity activity = activity_of(b.function, root);
    refuse_races(b.function, root, activity);
    Shadows shadows(b, root, activity, pairs.at(&b.function), scratch);
    if (mode_of(root) == Differentiation::forward) return build_tangents(b, root, activity, shadows);
    build_adjoint(b, root, Touches(b.function), activity, shadows, scratch);
  }

  // Iterations cannot give back their entries one by one.
  void free_log_after_loops(Function& kernel) {
    int top = Scratch::log_top(module, shared);
    expand_each(kernel, [&](Rewriter& b, Instruction& loop) {
      if (loop.op != Op::parallel_for || !Effects::writes_of(loop).uses.contains({Op::field, top}))
        return false;
      Value* before = b.load(i32, b.field(top));
      b.insert(loop);
      b.store(b.field(top), before);
      return true;
    });
  }

  static bool drop_rules(Function& function) {
    return expand_each(function, [](Rewriter& rewriter, Instruction& rule) {
      if (rule.op == Op::derive) rewriter.replace(rule, {rule.value()});
      return rule.op == Op::derive;
    });
  }

  Module& module;
  std::vector<Function*> kernels;
  std::map<const Function*, ArrayPairs> pairs;
  ScratchFields shared;
};

}  // namespace

bool differentiate(Module& module) {
  bool changed = Differentiator(module).run();
  for (int id = 0; id < std::ssize(module.fields); ++id) {
    const auto& link = module.fields[id].derivative_of;
    if (!link || !module.field_types.contains(link->first)) continue;
    int primal = link->first;
    module.field_types[id] = module.field_types[primal];
    if (module.field_formats.contains(primal)) module.field_formats[id] = module.field_formats[primal];
  }
  return changed;
}

}  // namespace tic::passes
