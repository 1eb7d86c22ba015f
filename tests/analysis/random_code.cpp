#include "tests/analysis/random_code.h"

#include <catch2/catch.hpp>

#include "ir/text/text.h"

namespace tic::test {
using namespace ir;

RandomCode::RandomCode(int number)
    : function(module.add_function(FunctionKind::helper, "case " + std::to_string(number))),
      b(function),
      visible{function.add_argument(function.body, i8), function.add_argument(function.body, i8)},
      random(uint64_t{Catch::rngSeed()} << 32 | number) {}

uint64_t RandomCode::bits() {
  int near = one_of({0, 0, 0, 0, 8, 128, below(256)});
  return (near + below(7) - 3) & 255;
}

Value* RandomCode::value() {
  int count = static_cast<int>(visible.size());
  return visible[count - 1 - below(below(3) == 0 ? count : std::min(count, 3))];
}

Value* RandomCode::comparison(Value* left, Value* right) {
  if (below(2) == 0) std::swap(left, right);
  return b.apply(one_of({Op::eq, Op::ne, Op::slt, Op::slt, Op::sle, Op::sle, Op::ult, Op::ule}), left, right);
}

Value* RandomCode::condition() {
  Value* left = value();
  Value* first = comparison(left, value_or_constant());
  switch (below(10)) {
    case 0: return b.invert(first);
    case 1: return b.apply(Op::and_, first, condition());
    case 2: return b.apply(Op::or_, first, condition());
    case 3:
      return b.branch(first, [&] { return Values{condition()}; }, [&] { return Values{b.truth(false)}; })[0];
    default: return first;
  }
}

Value* RandomCode::arithmetic() {
  Value *a = value(), *other = value_or_constant();
  switch (below(10)) {
    case 0:
    case 1:
    case 2: return b.apply(one_of({Op::add, Op::sub}), a, other);
    case 3: return b.apply(one_of({Op::mul, Op::mul, Op::shl}), a, below(2) == 0 ? other : small(-2, 6));
    case 4: return b.apply(one_of({Op::smin, Op::smax, Op::smin, Op::smax, Op::umin, Op::umax}), a, other);
    case 5: return b.apply(one_of({Op::and_, Op::and_, Op::or_, Op::xor_}), a, other);
    case 6: return b.apply(Op::and_, a, one_of({1, 3, 7, 15, 31, -2, -4}));
    case 7: return b.apply(one_of({Op::srem, Op::urem}), a, below(2) == 0 ? other : small(1, 12));
    case 8:
      return b.apply(one_of({Op::sdiv, Op::udiv, Op::lshr, Op::ashr}), a,
                     below(2) == 0 ? other : small(1, 5));
    default: {
      Type wider = one_of({i16, i64});
      Value *x = b.resize(a, wider, below(2) == 0), *y = b.resize(other, wider, below(2) == 0);
      if (below(2) == 0) x = b.apply(Op::mul, x, b.constant(wider, bits() << (wider.bits() - 8 - below(8))));
      return b.resize(b.apply(one_of({Op::add, Op::mul, Op::smin, Op::lshr}), x, y), i8, false);
    }
  }
}

// Some are clamps, and the others miss by one.
Value* RandomCode::near_clamp() {
  Value *moving = value(), *limit = value_or_constant();
  auto near = [&](Value* centre) { return below(2) == 0 ? centre : b.apply(Op::add, centre, small(-1, 1)); };
  Value* test = comparison(near(moving), limit);
  if (below(5) == 0) return b.apply(one_of({Op::add, Op::sub}), moving, b.resize(test, i8, false));
  Value *yes = near(moving), *no = near(below(2) == 0 ? moving : limit);
  return below(2) == 0 ? b.select(test, yes, no) : b.select(test, no, yes);
}

Value* RandomCode::in_scope(int depth) {
  size_t count = visible.size();
  add_statements(1 + below(4), depth - 1);
  Value* result = value();
  visible.resize(count);
  return result;
}

Value* RandomCode::serial_loop(int depth) {
  size_t count = visible.size();
  Value *first = value_or_constant(), *bound = value_or_constant(),
        *stride = below(8) == 0 ? value() : small(-3, 3);
  if (below(2) == 0) stride = b.constant(i8, one_of({1, 1, -1}));
  Values results = b.loop({first}, [&](const Values& counter) {
    Value* next = below(8) == 0 ? b.apply(one_of({Op::lshr, Op::ashr, Op::sdiv}), counter[0], small(1, 2))
                                : b.apply(Op::add, counter[0], stride);
    visible.push_back(counter[0]);
    if (below(3) == 0) add_statements(2, depth - 1);
    if (below(5) == 0) b.break_if(condition(), {value()});
    if (below(4) == 0) bound = below(3) == 0 ? value() : b.apply(Op::add, bound, small(-1, 1));
    Value* leaves = comparison(below(4) == 0 ? next : counter[0], bound);
    b.break_if(below(6) == 0 ? b.apply(Op::or_, leaves, condition()) : leaves, {value()});
    add_statements(1 + below(3), depth - 1);
    return Values{next};
  });
  visible.resize(count);
  return results[0];
}

Instruction& RandomCode::add_parallel_loop(const Values& bounds, const std::function<void()>& body) {
  Instruction& loop = b.emit(Op::parallel_for, bounds);
  size_t count = visible.size();
  while (visible.size() < count + bounds.size() / 2)
    visible.push_back(function.add_argument(loop.regions[0], i8));
  b.inside(loop.regions[0], body);
  visible.resize(count);
  return loop;
}

void RandomCode::add_statements(int count, int depth) {
  while (count-- > 0) {
    int kind = below(depth > 0 ? 12 : 8);
    Value* result = nullptr;
    if (kind < 5) {
      result = arithmetic();
    } else if (kind < 7) {
      result = near_clamp();
    } else if (kind == 7) {
      Value *test = condition(), *yes = value();
      result = b.select(test, yes, value_or_constant());
    } else if (kind < 10) {
      auto arm = [&] { return Values{in_scope(depth)}; };
      result = b.branch(condition(), arm, arm)[0];
    } else if (kind == 10) {
      result = serial_loop(depth);
    } else {
      add_parallel_loop({below(2) == 0 ? small(0, 1) : value_or_constant(), value_or_constant()},
                        [&] { b.emit(Op::print, {in_scope(depth)}, {0}); });
      continue;
    }
    visible.push_back(result);
  }
}

std::string RandomCode::text() const { return to_string(module); }

Run::Run(const Function& function, uint64_t first, uint64_t second, Observer observe, int max_steps)
    : values(function.value_count()), observe(std::move(observe)), steps_left(max_steps) {
  values[function.body.arguments[0]->id] = first;
  values[function.body.arguments[1]->id] = second;
  run(function.body);
}

passes::Wide Run::operator()(const passes::Affine& form) const {
  __uint128_t total = form.constant;
  for (const passes::Term& term : form.terms) {
    __uint128_t product = term.factor;
    for (const Value* value : term.product) product *= value != nullptr ? (*this)(value) : 1;
    total += product;
  }
  return static_cast<passes::Wide>(total);
}

void Run::assign(const Values& targets, const Values& sources) {
  std::vector<uint64_t> all;
  for (const Value* source : sources) all.push_back(bits(source));
  for (size_t k = 0; k < targets.size(); ++k) values[targets[k]->id] = all[k];
}

void Run::run_axes(const Instruction& loop, size_t axis) {
  const Values& indices = loop.regions[0].arguments;
  if (axis == indices.size()) return static_cast<void>(run(loop.regions[0]));
  for (int64_t at = (*this)(loop.operands[axis]); at < (*this)(loop.operands[indices.size() + axis]); ++at) {
    values[indices[axis]->id] = at & indices[axis]->type.all_ones();
    run_axes(loop, axis + 1);
  }
}

const Instruction* Run::run(const Region& region) {
  for (const Instruction* each : region.body) {
    if (--steps_left <= 0) return nullptr;
    observe(*this, *each);
    const Values& operands = each->operands;
    if (each->op == Op::break_if) {
      if (bits(operands[0]) != 0) return each;
    } else if (each->op == Op::if_) {
      const Region& arm = each->regions[bits(operands[0]) != 0 ? 0 : 1];
      run(arm);
      assign(each->results, arm.yields);
    } else if (each->op == Op::loop) {
      const Region& body = each->regions[0];
      const Instruction* exit = nullptr;
      for (assign(body.arguments, operands); has_ended() && (exit = run(body)) == nullptr;)
        assign(body.arguments, body.yields);
      if (exit != nullptr) assign(each->results, tail(exit->operands, 1));
    } else if (each->op == Op::parallel_for) {
      run_axes(*each, 0);
    } else if (each->op == Op::select) {
      values[each->result()->id] = bits(operands[bits(operands[0]) != 0 ? 1 : 2]);
    } else if (each->has_any(pure) && !operands.empty()) {
      values[each->result()->id] = evaluate(each->op, operands[0]->type, each->result()->type,
                                            bits(operands[0]), bits(operands.back()))
                                       .value_or(0);
    }
  }
  return nullptr;
}

}  // namespace tic::test
