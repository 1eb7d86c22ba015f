#include <algorithm>

#include "ir/rewriter.h"
#include "passes/analysis/effects.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// Keeps the pass linear in the length of a kernel.
constexpr size_t max_remembered = 96;

class Forwarder : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  struct Known {
    Place place;
    Value* value;
  };

  void visit(Instruction& instruction) override {
    if (instruction.op == Op::load) {
      Place place = accessed_place(instruction);
      auto found =
          std::ranges::find_if(known, [&](const Known& entry) { return must_alias(entry.place, place); });
      if (found != known.end()) return replace(instruction, {found->value});
      remember(std::move(place), instruction.result());
      return insert(instruction);
    }
    insert(instruction);
    if (instruction.has_any(pure)) return;
    Effects written = Effects::writes_of(instruction);
    auto forget = [&] {
      std::erase_if(known, [&](const Known& entry) { return written.may_change(entry.place); });
    };
    // A loop's writes also come before its own next trip.
    if (instruction.op != Op::if_) forget();
    for (Region& inner : instruction.regions) {
      std::vector<Known> outside = known;
      rewrite(inner);
      known = std::move(outside);
    }
    if (instruction.op == Op::if_) forget();
    if (instruction.op == Op::store) remember_store(accessed_place(instruction), instruction.value());
  }

  // A bad write leaves nothing to read back.
  void remember_store(Place place, Value* value) {
    const Module& module = function.module;
    if (module.options.checks_bounds != 0 && !module.has(property::bounded) &&
        !is_always_in_bounds(place, module))
      return;
    if (place.guard != nullptr) value = select(place.guard, value, constant(value->type, 0));
    remember(std::move(place), value);
  }

  void remember(Place place, Value* value) {
    if (known.size() == max_remembered) known.erase(known.begin());
    known.push_back({std::move(place), value});
  }

  std::vector<Known> known;
};

}  // namespace

bool forward_memory(Function& function) { return Forwarder(function).run(); }

}  // namespace tic::passes
