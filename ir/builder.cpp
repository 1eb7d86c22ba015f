#include "ir/builder.h"

#include <stdexcept>

namespace tic::ir {

void Builder::insert(Instruction& instruction) {
  instruction.parent = region;
  region->body.push_back(&instruction);
}

Instruction& Builder::emit(Op op, Values operands, Immediates immediates) {
  Instruction& instruction = *function.create(op);
  instruction.operands = std::move(operands);
  instruction.immediates = std::move(immediates);
  instruction.location = location;
  if (has_any(op, takes_floats) || op == Op::atomic || op == Op::parallel_for) instruction.mode = mode;
  insert(instruction);
  return instruction;
}

Value* Builder::make(Op op, Type result, Values operands, Immediates immediates) {
  return function.add_result(emit(op, std::move(operands), std::move(immediates)), result);
}

Value* Builder::apply(Op op, Value* a) { return make(op, a->type, {a}); }

Value* Builder::apply(Op op, Value* a, Value* b) {
  return make(op, info(op).results == "b" ? boolean.with_lanes(a->type.lanes) : a->type, {a, b});
}

Value* Builder::size(const Size& size, Type type) {
  if (size.is_constant()) return constant(type, size.constant());
  const Formula& formula = *size.formula();
  // A kernel then needs fewer arguments, and analyses see what the sizes have in common.
  if ((formula.op == Op::mul || formula.op == Op::add) && formula.operands[1].is_constant() &&
      formula.operands[1].constant() > 0)
    return apply(formula.op, this->size(formula.operands[0], type), formula.operands[1].constant());
  if (formula.op == Op::mul && !formula.operands[1].is_constant()) {
    Value* first = this->size(formula.operands[0], type);
    return apply(Op::mul, first, formula.operands[1]);
  }
  // An extent that is just a setting is the value that the kernel's own code has.
  const Formula* narrow =
      formula.op == Op::sext || formula.op == Op::zext ? formula.operands[0].formula() : nullptr;
  if (narrow != nullptr && narrow->op == Op::setting && narrow->type == type)
    return make(Op::setting, type, {}, {narrow->immediate});
  Sizes& known = function.module.sizes;
  auto found = std::ranges::find(known, size);
  if (found == known.end()) found = known.insert(found, size);
  return make(Op::size, type, {}, {found - known.begin()});
}

Values Builder::words(const Sizes& values) {
  Values made;
  for (const Size& value : values) made.push_back(word(value));
  return made;
}

Value* Builder::element(Value* whole, const Values& indices) {
  return make(Op::element, ref, joined({whole}, indices));
}

Value* Builder::update(Type type, Value* place, const std::function<Value*(Value*)>& change) {
  Value* old = make(Op::update, type, {place});
  Region& body = old->definition->body();
  inside(body, [&] { body.yields = {change(function.add_argument(body, type))}; });
  return old;
}

Value* Builder::atomic(Op combiner, Value* place, Value* value) {
  return make(Op::atomic, value->type, {place, value}, {static_cast<int64_t>(combiner)});
}

Value* Builder::rmw(Op combiner, Value* storage, Value* index, int64_t offset, Value* value) {
  return make(Op::rmw, value->type, {storage, index, value}, {offset, static_cast<int64_t>(combiner)});
}

Value* Builder::identity(Op reduction, Type type) {
  std::optional<uint64_t> bits = reduction_identity(reduction, type);
  if (!bits) throw std::logic_error(std::string(info(reduction).name) + " is not a reduction");
  return constant(type, *bits);
}

Value* Builder::as_integer(Value* value) {
  if (!value->type.is_float()) return value;
  return bitcast(value, integer_of_bytes(value->type.bytes()).with_lanes(value->type.lanes));
}

Value* Builder::resize(Value* value, Type to, bool is_signed) {
  if (value->type == to) return value;
  if (to.bits() < value->type.bits()) return make(Op::trunc, to, {value});
  return make(is_signed && !value->type.is_bool() ? Op::sext : Op::zext, to, {value});
}

Value* Builder::member(Value* place, int64_t offset) {
  return offset == 0 ? place : make(Op::member, ref, {place}, {offset});
}

Value* Builder::read(Type type, Value* storage, Value* index, int64_t offset) {
  return make(Op::read, type, {storage, index}, {offset});
}

void Builder::write(Value* storage, Value* index, int64_t offset, Value* value) {
  emit(Op::write, {storage, index, value}, {offset});
}

Values Builder::branch(Value* condition, const std::function<Values()>& then,
                       const std::function<Values()>& otherwise) {
  Instruction& instruction = emit(Op::if_, {condition});
  Branch arms(instruction);
  arms.then().yields = inside(arms.then(), then);
  arms.otherwise().yields = inside(arms.otherwise(), otherwise);
  for (const Value* yielded : arms.then().yields) function.add_result(instruction, yielded->type);
  return instruction.results;
}

void Builder::when(Value* condition, const std::function<void()>& then) {
  inside(Branch(emit(Op::if_, {condition})).then(), then);
}

Values Builder::loop(Values initial, const std::function<Values(const Values&)>& body) {
  Instruction& instruction = emit(Op::loop, std::move(initial));
  Region& inner = instruction.body();
  for (const Value* operand : instruction.operands) function.add_argument(inner, operand->type);
  inner.yields = inside(inner, [&] { return body(inner.arguments); });
  if (std::vector<Instruction*> exits = exits_of(instruction); !exits.empty())
    for (const Value* result : exits[0]->values()) function.add_result(instruction, result->type);
  return instruction.results;
}

void Builder::break_if(Value* condition, Values results) {
  results.insert(results.begin(), condition);
  emit(Op::break_if, std::move(results));
}

Values Builder::fold_range(Value* low, Value* high, Values initial,
                           const std::function<Values(Value*, const Values&)>& body) {
  initial.insert(initial.begin(), low);
  return loop(std::move(initial), [&](const Values& arguments) {
    Values carried = tail(arguments, 1);
    break_if(apply(Op::sle, high, arguments[0]), carried);
    Values next = body(arguments[0], carried);
    return joined({apply(Op::add, arguments[0], 1)}, next);
  });
}

void Builder::for_range(Value* low, Value* high, const std::function<void(Value*)>& body) {
  fold_range(low, high, {}, [&](Value* counter, const Values&) {
    body(counter);
    return Values{};
  });
}

}  // namespace tic::ir
