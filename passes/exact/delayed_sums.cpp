#include "passes/exact/delayed_sums.h"

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/analysis/sizes.h"
#include "passes/analysis/updates.h"
#include "passes/exact/wide_sum.h"
#include "passes/support/groups.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

Change change_of(const Instruction& update) { return change_by(update).value_or(Change{}); }

}  // namespace

Sizes DelayedSums::Target::sums_shape() const {
  Sizes all = shape;
  if (scalars() > 1) all.emplace_back(scalars());
  return all;
}

bool DelayedSums::touches(const Place& place, const Target& target) {
  return storage_key(*place.storage()) == storage_key(*target.storage) && place.type == target.type &&
         place.offset <= target.end && target.first <= place.offset_end();
}

DelayedSums::DelayedSums(const std::vector<Instruction*>& updates, const Module& module,
                         SumScratch& scratch) {
  for (const Instruction* update : updates) {
    Place place = accessed_place(*update);
    Target all{place.storage(),
               place.type,
               change_of(*update).term->type == f64 ? f64 : f32,
               place.offset,
               place.offset_end(),
               shape_around(place, module),
               {}};
    const Field* field = field_of(place, module);
    all.origin = field != nullptr ? field->origin : std::vector<int64_t>(all.shape.size());
    for (const Target& other : targets) {
      if (!touches(place, other)) continue;
      all.first = std::min(all.first, other.first);
      all.end = std::max(all.end, other.end);
      if (other.term_type == f64) all.term_type = f64;
    }
    std::erase_if(targets, [&](const Target& other) { return touches(place, other); });
    targets.push_back(all);
  }
  for (Target& target : targets)
    target.sums =
        scratch.take(target.sums_shape(), WideSum::bytes_for(target.term_type), updates[0]->location);
}

// Lasting storage is zero already, since each loop leaves it so.
void DelayedSums::prepare(Builder& b) const {
  for (const Target& target : targets) {
    if (!is_per_launch(b.function.module.fields[target.sums])) continue;
    for_each_index(b, b.words(target.sums_shape()), [&](const Values& indices) {
      WideSum(b, target.term_type, b.element(b.field(target.sums), indices)).clear();
    });
  }
}

void DelayedSums::gather(Builder& b, const Instruction& update) const {
  Place place = accessed_place(update);
  const Target& target =
      *std::ranges::find_if(targets, [&](const Target& each) { return touches(place, each); });
  Values indices;
  for (size_t axis = 0; axis < place.indices.size(); ++axis)
    indices.push_back(Word(b, place.indices[axis]) - target.origin[axis]);
  Word scalar(b, b.word((place.offset - target.first) / place.type.bytes()));
  for (const Instruction* step : place.steps)
    scalar = scalar + Word(b, step->index()) * (step->stride() / place.type.bytes());
  if (target.scalars() > 1) indices.push_back(scalar);
  const Change change = change_of(update);
  Real term(b, convert_float(b, change.term, target.term_type));
  if (change.op == Op::fsub) term = -term;
  b.emit(Op::add_to_sum, {b.guarded(b.element(b.field(target.sums), indices), place.guard), term});
}

void DelayedSums::apply(Builder& b) const {
  for (const Target& target : targets) {
    for_each_index(b, b.words(target.sums_shape()), [&](const Values& indices) {
      Real total(b, b.make(Op::take_sum, target.term_type, {b.element(b.field(target.sums), indices)}));
      b.when(total != 0, [&] {
        Value* place = target.storage->result();
        if (target.storage->has_any(pure)) {
          Values own;
          for (size_t axis = 0; axis < target.shape.size(); ++axis)
            own.push_back(Word(b, indices[axis]) + target.origin[axis]);
          place = b.element(Cloner(b).clone(*target.storage).result(), own);
        }
        place = b.member(place, target.first);
        if (target.scalars() > 1)
          place = b.item(place, indices.back(), target.type.bytes(), target.scalars());
        b.store(place,
                convert_float(b, total + convert_float(b, b.load(target.type, place), target.term_type),
                              target.type));
      });
    });
  }
}

}  // namespace tic::passes
