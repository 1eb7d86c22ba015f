#include <algorithm>
#include <set>
#include <unordered_map>

#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/inline/formulas.h"
#include "passes/inline/inline.h"
#include "passes/support/companions.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

// Positions among a kernel's instructions.
struct Span {
  int first = INT32_MAX, last = 0;

  void cover(Span other) { *this = {std::min(first, other.first), std::max(last, other.last)}; }
  bool meets(Span other) const { return first <= other.last && other.first <= last; }
};

struct Temporary {
  const Instruction* shape = nullptr;
  std::string name = "a temporary";
  Span life;
  std::set<Companion> derivatives;  // that code may use
};

class Placer {
 public:
  explicit Placer(Function& kernel) : kernel(kernel), module(kernel.module) {
    number(kernel.body);
    walk(kernel.body, [&](const Instruction& each) { note_use(each); });
  }

  void run() {
    // In order, since one may have the extents of another.
    for (const Instruction* shape : find_all(kernel.body, Op::shape_temporary)) place(*shape);
    expand_each(kernel, [&](Rewriter& b, const Instruction& each) {
      for (int companion : cleared_before[&each]) clear(b, companion);
      return each.op == Op::shape_temporary || each.op == Op::name_temporary;
    });
  }

 private:
  struct Home {
    int64_t model;
    int field;
    std::vector<Span> lives;
  };

  void number(const Region& region) {
    for (const Instruction* each : region.body) {
      int first = static_cast<int>(spans.size());
      spans[each];
      for (const Region& inner : each->regions) number(inner);
      spans[each] = {first, static_cast<int>(spans.size()) - 1};
    }
  }

  void note_use(const Instruction& user) {
    if (!has_part(user.op, OpPart::reference)) return;
    const Instruction* storage = place_of(user.reference()).root->made_by(Op::temporary);
    if (storage == nullptr) return;
    Temporary& temporary = temporaries[storage];
    if (user.op == Op::shape_temporary) temporary.shape = &user;
    if (user.op == Op::name_temporary) temporary.name = module.indexed_names.at(user.id());
    if (user.op == Op::companion) temporary.derivatives.insert(static_cast<Companion>(user.kind()));
    if (const Instruction* root = user.enclosing(Op::differentiate))
      temporary.derivatives.insert(companion_for(mode_of(*root)));
    temporary.life.cover(spans.at(&user));
    for (const Instruction* loop = user.enclosing(Op::loop); loop != nullptr;
         loop = loop->enclosing(Op::loop))
      if (temporary.shape == nullptr || !loop->body().contains(*temporary.shape))
        temporary.life.cover(spans.at(loop));
  }

  Sizes shape_given_by(const Instruction& shape) const {
    Location where = shape.location ? shape.location : kernel.location;
    if (shape.enclosing(Op::parallel_for) != nullptr)
      throw SourceError(where,
                        shape.is_exact()
                            ? "a Temporary stands in serial code; in a parallel loop, declare a fixed array"
                            : "this works on a whole field or array, so it cannot stand in a parallel loop");
    Sizes extents;
    for (const Value* value : shape.values()) {
      std::optional<Size> extent = formula_of(*value, module, !shape.is_exact());
      if (!extent)
        throw SourceError(where,
                          "the extents of a Temporary, or of a solver's unknowns, must follow from "
                          "constants, settings, arguments and shapes, "
                          "and not from a field's data or a loop's counter; give the most that it may need");
      if (extent->is_constant() && extent->constant() < 1)
        throw SourceError(where, "an extent must be from 1 to " + std::to_string(INT32_MAX));
      extents.push_back(Size::apply(Op::sext, i64, {*extent}));
    }
    return extents;
  }

  void place(const Instruction& shape) {
    Instruction& storage = *shape.reference()->definition;
    const Temporary& temporary = temporaries.at(&storage);
    Field field = module.fields[storage.id()];
    field.name = temporary.name;
    field.location = shape.location;
    field.shape = shape_given_by(shape);
    auto has_room = [&](const Home& home) {
      const Field& known = module.fields[home.field];
      return home.model == storage.id() && known.name == field.name && known.shape == field.shape &&
             std::ranges::none_of(home.lives, [&](Span life) { return life.meets(temporary.life); });
    };
    auto home = lives_are_known ? std::ranges::find_if(homes, has_room) : homes.end();
    if (home == homes.end()) {
      home = homes.insert(home, {storage.id(), static_cast<int>(module.fields.size()), {}});
      module.fields.push_back(field);
    }
    home->lives.push_back(temporary.life);
    storage.op = Op::field;
    storage.id() = home->field;
    // Differentiation makes and clears the derivatives of one that is declared in its function.
    if (std::ranges::none_of(field.scalars, [](auto scalar) { return scalar.second.is_float(); }) ||
        shape.enclosing(Op::differentiate) != nullptr)
      return;
    for (Companion kind : temporary.derivatives)
      cleared_before[&shape].push_back(companion_field(module, home->field, kind));
  }

  void clear(Builder& b, int id) const {
    for_each_index(b, b.words(module.fields[id].shape), [&](const Values& indices) {
      Value* element = b.element(b.field(id), indices);
      for (auto [offset, type] : module.fields[id].scalars)
        b.store(b.member(element, offset), b.constant(type, 0));
    });
  }

  Function& kernel;
  Module& module;
  // A reverse sweep comes back to a temporary after its last use.
  bool lives_are_known =
      !contains_op(kernel.body, Op::differentiate) && !contains_op(kernel.body, Op::companion);
  std::unordered_map<const Instruction*, Span> spans;
  std::unordered_map<const Instruction*, Temporary> temporaries;
  std::unordered_map<const Instruction*, std::vector<int>> cleared_before;
  std::vector<Home> homes;
};

}  // namespace

bool place_temporaries(Function& function) {
  if (!contains_op(function.body, Op::temporary)) return false;
  Placer(function).run();
  return true;
}

}  // namespace tic::passes
