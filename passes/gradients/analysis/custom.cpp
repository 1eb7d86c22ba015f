// ad::custom runs its rule on changes that are zero, and so sees only the rule's slope there.
#include <algorithm>
#include <array>

#include "passes/gradients/analysis/refusals.h"
#include "passes/support/marks.h"

namespace tic::passes {
using namespace ir;
namespace {

// How a value depends on the changes. Zero is both fixed and linear.
enum class Form : uint8_t { zero, fixed, linear, other };

Form either(Form a, Form b) {
  if (a == Form::zero || b == Form::zero) return std::max(a, b);
  return a == b ? a : Form::other;
}

class Forms {
 public:
  explicit Forms(const Function& kernel) {
    walk(kernel.body, [&](const Instruction& each) {
      if (is_place_access(each) && accessed_place(each).local() != nullptr) memory.add_access(each);
    });
    for (changed = true; std::exchange(changed, false);) visit(kernel.body, false);
  }

  Form of(const Value* value) const {
    if (value->is_constant())
      return value->type.is_float() && (value->bits & ~value->type.sign_bit()) == 0 ? Form::zero
                                                                                    : Form::fixed;
    auto found = forms.find(value);
    return found != forms.end() ? found->second : Form::zero;
  }
  bool varies(const Value* value) const { return of(value) >= Form::linear; }

 private:
  void raise(const Value* value, Form form) {
    form = either(of(value), form);
    changed |= form != std::exchange(forms[value], form);
  }

  // The region is `steered` if the changes decide whether it runs, or how often.
  void visit(const Region& region, bool steered) {
    for (const Instruction* each : region.body) {
      bool steers = each->op == Op::if_ && varies(each->condition());
      if (each->op == Op::loop)
        steers = std::ranges::any_of(exits_of(*each), [&](auto* exit) { return varies(exit->condition()); });
      for (const Region& inner : each->regions) visit(inner, steered || steers);
      for_each_handover(*each, [&](const Value* from, const Value* to) { raise(to, of(from)); });
      if (is_place_access(*each) && accessed_place(*each).local() != nullptr)
        visit_local(*each, steered);
      else if (steers || (each->op != Op::if_ && each->op != Op::loop))
        for (const Value* result : each->results) raise(result, steers ? Form::other : computed(*each));
    }
  }

  // A local's form is kept with the reference that stands for it in the graph.
  void visit_local(const Instruction& access, bool steered) {
    if (access.has_any(writes)) {
      ValueSet cells;
      memory.spread(memory.cell_of(access), cells, [](const Value* next) { return next->type.is_ref(); });
      for (const Value* cell : cells) raise(cell, steered ? Form::other : of(written_value(access)));
    }
    if (access.has_any(reads)) raise(access.result(), of(memory.cell_of(access)));
  }

  Form computed(const Instruction& each) const {
    if (!each.results.empty() && each.result()->type.is_ref()) return Form::zero;
    switch (each.op) {
      case Op::fadd:
      case Op::fsub: return either(of(each.left()), of(each.right()));
      case Op::fneg:
      case Op::fconvert: return of(each.operand());
      case Op::fmul: {
        auto [low, high] = std::minmax({of(each.left()), of(each.right())});
        return low == Form::zero ? low : low == Form::fixed ? high : Form::other;
      }
      case Op::fdiv: return varies(each.right()) ? Form::other : of(each.left());
      case Op::select:
        return varies(each.condition()) ? Form::other : either(of(each.if_true()), of(each.if_false()));
      case Op::derive:
        if (mark_of(*each.result()) == Mark::change) return Form::linear;
        if (mark_of(*each.result()) > Mark::turn) return of(each.value());
        if (mark_of(*each.derivative()) == Mark::equal) return of(each.derivative());
        if (of(each.value()) == Form::zero && !varies(each.derivative())) return Form::zero;
        return varies(each.value()) ? Form::other : Form::fixed;
      default:
        return std::ranges::any_of(
                   each.operands,
                   [&](const Value* operand) { return operand->type != ref && varies(operand); })
                   ? Form::other
                   : Form::fixed;
    }
  }

  Flows memory;
  std::unordered_map<const Value*, Form> forms;
  bool changed = false;
};

void check_rules(const Region& region, const Activity& activity, const Forms& forms) {
  for (const Instruction* rule : find_marks(region, Mark::rule)) {
    Form form = forms.of(rule->result());
    if (form == Form::fixed)
      throw SourceError(rule->location,
                        "this rule does not use the changes; multiply each slope by its argument's change");
    if (form == Form::other)
      throw SourceError(rule->location,
                        "this rule is not linear in the changes; only add them up and multiply them by "
                        "what does not depend on them, and clip a gradient in its field after the call");
  }
  for (const Instruction* access : activity.all_accesses())
    if (access->has_any(writes) && accessed_place(*access).local() == nullptr &&
        forms.varies(written_value(*access)))
      throw SourceError(access->location,
                        "a custom rule cannot store a change, which has no value of its own; read the "
                        "gradient or the tangent of a field after the call");
}

// The function sees its arguments as constants.
void check_writes(const Region& region, const Activity& activity, const Forms& forms) {
  Flows flows = activity.flows_through_memory();
  ValueSet lacking;
  auto enters = [&](const Value* value) {
    // In a rule, what is not a change is only a coefficient.
    bool is_coefficient = value->made_by(Op::fmul) != nullptr || value->made_by(Op::fdiv) != nullptr;
    return mark_of(*value) != Mark::returned && !(is_coefficient && forms.of(value) == Form::linear);
  };
  for (const Instruction* argument : find_marks(region, Mark::argument)) {
    if (!activity.is_varied(argument->value())) continue;
    flows.spread(argument->result(), lacking, enters);
    for (const Instruction* access : activity.all_accesses())
      if (lacking.contains(written_value(*access)) && activity.is_exposed(accessed_place(*access)))
        throw SourceError(
            {{Severity::error, argument->location,
              "this custom function also writes a value that depends on its arguments, but the rule covers "
              "only its result; return the value too, or write it outside ad::custom"},
             {Severity::note, access->location, "its derivative would be missing here"}});
  }
}

}  // namespace

void check_custom_derivatives(const Function& kernel, const Instruction& root, const Activity& activity) {
  const Region& region = root.body();
  if (std::ranges::all_of(std::array{Mark::argument, Mark::change, Mark::rule},
                          [&](Mark mark) { return find_marks(region, mark).empty(); }))
    return;
  Forms forms(kernel);
  check_rules(region, activity, forms);
  check_writes(region, activity, forms);
}

}  // namespace tic::passes
