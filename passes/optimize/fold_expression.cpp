#include "passes/optimize/fold_expression.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "passes/analysis/conditions.h"
#include "passes/analysis/place.h"
#include "passes/optimize/fold_pointers.h"
#include "passes/support/companions.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr uint64_t ones = ~uint64_t{0};

class ExpressionFolder {
 public:
  ExpressionFolder(Builder& builder, const Instruction& instruction)
      : build(builder),
        instruction(instruction),
        op(instruction.op),
        type(instruction.result()->type),
        a(instruction.operands.front()),
        b(instruction.operands.size() > 1 ? instruction.operands[1] : a) {}

  Value* fold() {
    if (op == Op::select)
      return fold_select(instruction.condition(), instruction.if_true(), instruction.if_false());
    if (instruction.has_any(field_stage)) return fold_place();
    if (!instruction.has_any(pure)) return nullptr;
    if (a->is_constant() && b->is_constant()) {
      auto compute = build.function.module.options.exact != 0 ? evaluate_flushing : evaluate;
      if (auto bits = compute(op, a->type, type, a->bits, b->bits)) return build.constant(type, *bits);
    }
    if (op == Op::second) return b;
    if (op == Op::any_lane && a->is_constant()) return constant(a->bits);
    if (instruction.operands.size() == 1) return fold_unary();
    if (instruction.has_any(commutative) && a->is_constant() && !b->is_constant()) return again(op, b, a);
    if (a->type.is_float())
      return type.is_float() && type.bytes() > 2 && b->is_constant() ? fold_float() : nullptr;
    if (a == b) return fold_same_operands();
    return b->is_constant() ? fold_with_constant() : nullptr;
  }

 private:
  // Builds an op and folds that too. Dead code removal takes what is left behind.
  Value* again(Op next, Value* x, Value* y) { return refold(build.apply(next, x, y)); }
  Value* refold(Value* value) {
    Value* simpler = fold_expression(build, *value->definition);
    return simpler != nullptr ? simpler : value;
  }
  Value* constant(uint64_t bits) { return build.constant(type, bits); }
  Value* negate(Value* condition) { return refold(build.invert(condition)); }

  Value* fold_unary() {
    const Instruction* inner = a->definition;
    // So that `float x = c ? 1.0 : 0.5` asks no device for double.
    if (a->made_by(Op::select) != nullptr && a->type.bytes() > type.bytes() &&
        inner->if_true()->is_constant() && inner->if_false()->is_constant()) {
      auto converted = [&](Value* arm) { return refold(build.make(op, type, {arm})); };
      Value* yes = converted(inner->if_true());
      return build.select(inner->condition(), yes, converted(inner->if_false()));
    }
    // So that the lower word of an integer made of two asks no device for 64 bits.
    if (op == Op::trunc && a->made_by(Op::or_) != nullptr) {
      const Instruction* upper = inner->left()->made_by(Op::shl);
      if (upper != nullptr && upper->right()->is_constant() &&
          std::cmp_greater_equal(upper->right()->bits % a->type.bits(), type.bits()))
        return refold(build.make(op, type, {inner->right()}));
    }
    if (inner == nullptr || inner->operands.size() != 1) return nullptr;
    Value* source = inner->operands.front();
    if (op == Op::bitcast && inner->op == op) return build.bitcast(source, type);
    if (op == Op::fneg && inner->op == op) return source;
    if ((op == Op::trunc || op == inner->op) && (inner->op == Op::zext || inner->op == Op::sext))
      return build.resize(source, type, inner->op == Op::sext);
    return nullptr;
  }

  Value* fold_same_operands() {
    switch (op) {
      case Op::and_:
      case Op::or_:
      case Op::smin:
      case Op::smax:
      case Op::umin:
      case Op::umax: return a;
      case Op::sub:
      case Op::xor_:
      case Op::ne:
      case Op::slt:
      case Op::ult: return constant(0);
      case Op::eq:
      case Op::sle:
      case Op::ule: return constant(1);
      default: return nullptr;
    }
  }

  Value* fold_with_constant() {
    if (instruction.has_any(associative)) {
      if (reduction_identity(op, type) == b->bits) return a;
      const Instruction* inner = a->made_by(op);
      if (inner != nullptr && inner->right()->is_constant())
        return again(op, inner->left(), again(op, inner->right(), b));
    }
    if (instruction.has_any(shifts)) return b->bits % type.bits() == 0 ? a : nullptr;
    switch (op) {
      case Op::sub: return again(Op::add, a, constant(0 - b->bits));
      case Op::mul:
      case Op::and_: return b->is(0) ? b : nullptr;
      case Op::or_: return b->is(ones) ? b : nullptr;
      case Op::xor_: return type.is_bool() ? invert_comparison() : nullptr;
      case Op::sdiv: return b->is(1) ? a : nullptr;
      case Op::srem: return b->is(1) ? constant(0) : nullptr;
      case Op::udiv: return b->is(1) ? a : nullptr;
      case Op::urem: return b->is(1) ? constant(0) : nullptr;
      case Op::eq:
      case Op::ne: return fold_equality();
      default: return nullptr;
    }
  }

  Value* invert_comparison() {
    // Each pair holds a comparison and its opposite with the operands exchanged.
    constexpr std::pair<Op, Op> opposites[] = {{Op::eq, Op::ne}, {Op::slt, Op::sle}, {Op::ult, Op::ule}};
    const Instruction* inner = a->definition;
    for (auto [first, second] : opposites)
      if (inner != nullptr && (inner->op == first || inner->op == second))
        return again(inner->op == first ? second : first, inner->right(), inner->left());
    return nullptr;
  }

  Value* fold_equality() {
    bool is_eq = op == Op::eq;
    if (a->type.is_bool()) return b->is(1) == is_eq ? a : negate(a);
    const Instruction* widened = a->made_by(Op::zext);
    if (widened != nullptr && widened->operand()->type.is_bool()) {
      if (b->bits > 1) return constant(is_eq ? 0 : 1);
      return again(op, widened->operand(), constant(b->bits));
    }
    const Instruction* choice = a->made_by(Op::select);
    if (choice != nullptr && choice->if_true()->is_constant() && choice->if_false()->is_constant())
      return refold(build.select(choice->condition(), again(op, choice->if_true(), b),
                                 again(op, choice->if_false(), b)));
    return nullptr;
  }

  Value* fold_float() {
    bool fast = instruction.mode == FloatMode::fast;
    double value = float_value(type, b->bits);
    switch (op) {
      case Op::fadd: return value == 0 && (fast || std::signbit(value)) ? a : nullptr;
      case Op::fsub: return value == 0 && (fast || !std::signbit(value)) ? a : nullptr;
      case Op::fmul:
        if (value == 0 && fast) return b;
        return value == 1 ? a : nullptr;
      case Op::fdiv: {
        int exponent = 0;
        bool is_exact = std::abs(std::frexp(value, &exponent)) == 0.5;
        bool stays_normal = std::isnormal(value) && std::abs(exponent) < 120;
        return stays_normal && (is_exact || fast) ? again(Op::fmul, a, build.real(type, 1 / value)) : nullptr;
      }
      default: return nullptr;
    }
  }

  Value* fold_select(Value* condition, Value* yes, Value* no) {
    if (condition->is_constant()) return condition->is(0) ? no : yes;
    if (yes == no) return yes;
    if (Value* opposite = negated(condition)) return refold(build.select(opposite, no, yes));
    if (type.is_bool() && yes->is_constant())
      return yes->is(1) ? again(Op::or_, condition, no) : again(Op::and_, negate(condition), no);
    if (type.is_bool() && no->is_constant())
      return no->is(0) ? again(Op::and_, condition, yes) : again(Op::or_, negate(condition), yes);
    for (Value* arm : {yes, no}) {
      const Instruction* inner = arm->made_by(Op::select);
      if (inner == nullptr || inner->condition() != condition) continue;
      return refold(arm == yes ? build.select(condition, inner->if_true(), no)
                               : build.select(condition, yes, inner->if_false()));
    }
    return fold_extreme(condition->definition, yes, no);
  }

  Value* fold_extreme(const Instruction* comparison, Value* yes, Value* no) {
    if (comparison == nullptr || !comparison->has_any(compares)) return nullptr;
    Value *low = comparison->left(), *high = comparison->right();
    bool is_min = yes == low && no == high;
    if (!is_min && (yes != high || no != low)) return nullptr;
    switch (comparison->op) {
      case Op::slt:
      case Op::sle: return again(is_min ? Op::smin : Op::smax, no, yes);
      case Op::ult:
      case Op::ule: return again(is_min ? Op::umin : Op::umax, no, yes);
      case Op::flt:
        build.mode = comparison->mode;  // a select has none
        return again(is_min ? Op::fmin : Op::fmax, no, yes);
      default: return nullptr;
    }
  }

  Value* fold_place() {
    const Module& module = build.function.module;
    switch (op) {
      case Op::member: {
        if (instruction.offset() == 0) return a;
        const Instruction* inner = a->made_by(Op::member);
        if (inner == nullptr) return nullptr;
        return build.member(inner->reference(), inner->offset() + instruction.offset());
      }
      case Op::index:
        // An index out of bounds has to stay visible, for its accesses to be suppressed.
        if (module.options.checks_bounds != 0 && std::cmp_greater_equal(b->bits, instruction.length()))
          return nullptr;
        return b->is_constant() ? build.member(a, b->signed_bits() * instruction.stride()) : nullptr;
      case Op::pointee:
      case Op::apart: return fold_pointer_op(build, instruction);
      case Op::estimate: return a->is_constant() ? a : nullptr;
      case Op::guard: return b->is(1) ? a : nullptr;
      case Op::extent:
      case Op::origin: {
        if (op == Op::origin && (a->made_by(Op::array) != nullptr || a->made_by(Op::temporary) != nullptr))
          return constant(0);
        if (a->made_by(Op::field) == nullptr) return nullptr;
        const Field& field = module.fields[a->definition->id()];
        return op == Op::extent ? build.word(field.shape[instruction.axis()])
                                : constant(field.origin[instruction.axis()]);
      }
      case Op::describe: {
        const Instruction* field = a->made_by(Op::field);
        if (field == nullptr && a->made_by(Op::array) == nullptr) return nullptr;
        if (static_cast<Described>(instruction.kind()) == Described::identity)
          return constant(field != nullptr ? field->id() : -1 - a->definition->id());
        int node = field != nullptr ? module.fields[field->id()].node : no_node;
        return constant(node != no_node && module.nodes[node].kind == NodeKind::dynamic ? 1 : 0);
      }
      case Op::texture_size:
        if (a->made_by(Op::field) == nullptr) return nullptr;
        return build.word(stack_sizes(module.fields[a->definition->id()])[instruction.kind()]);
      case Op::companion:
        if (a->made_by(Op::field) == nullptr) return nullptr;
        return build.field(companion_field(build.function.module, static_cast<int>(a->definition->id()),
                                           static_cast<Companion>(instruction.kind())));
      case Op::visits: {
        Place place = place_of(a);
        const Field* field = field_of(place, module);
        bool may_skip = field != nullptr ? is_sparse(module.nodes, field->node) : place.storage() == nullptr;
        return may_skip ? nullptr : constant(1);
      }
      case Op::load: {
        Place place = place_of(a);
        if (place.root->made_by(Op::table) == nullptr || !place.steps.empty()) return nullptr;
        const auto& bytes = module.tables[place.storage()->id()];
        uint64_t bits = 0;
        if (place.offset >= 0 && place.offset + type.bytes() <= std::ssize(bytes))
          std::memcpy(&bits, &bytes[place.offset], type.bytes());
        return constant(bits);
      }
      default: return nullptr;
    }
  }

  Builder& build;
  const Instruction& instruction;
  Op op;
  Type type;
  Value *a, *b;
};

}  // namespace

Value* fold_expression(Builder& builder, const Instruction& instruction) {
  if (instruction.results.size() != 1 || instruction.operands.empty()) return nullptr;
  return ExpressionFolder(builder, instruction).fold();
}

}  // namespace tic::passes
