#include "passes/gradients/reverse/adjoints.h"

#include <algorithm>

#include "ir/arithmetic.h"

namespace tic::passes {
using namespace ir;

void build_first_in(Function& function, Region& region, const std::function<void(Builder&)>& build) {
  Builder builder(function);
  builder.region = &region;
  builder.location = region.owner->location;
  prepend(builder, [&] { build(builder); });
}

void Adjoints::within(const Region& primal, const std::function<void()>& build) {
  frames.push_back({&primal, b.region});
  build();
  Frame done = std::move(frames.back());
  frames.pop_back();
  for (const auto& left : done.sums) {
    Value* value = left.first;
    const Region* defining = value->definition != nullptr ? value->definition->parent : value->argument_of;
    Frame& outer = *std::ranges::find(frames, defining, &Frame::primal);
    Value*& local = outer.locals[value];
    if (local == nullptr)
      build_first_in(b.function, *outer.home, [&](Builder& first) {
        local = first.local(value->type.bytes());
        // Adding a negative zero folds away.
        first.store(local, first.constant(value->type, value->type.sign_bit()));
      });
    b.atomic(Op::fadd, local, left.second);
  }
}

void Adjoints::add(Value* value, Value* term) {
  if (term == nullptr || !activity.is_active(value)) return;
  Value*& sum = frames.back().sums[value];
  sum = sum != nullptr ? Real(b, sum) + term : term;
}

Value* Adjoints::take(Value* value) {
  Frame& frame = frames.back();
  if (auto local = frame.locals.extract(value)) add(value, b.load(value->type, local.mapped()));
  auto sum = frame.sums.extract(value);
  return sum ? sum.mapped() : nullptr;
}

}  // namespace tic::passes
