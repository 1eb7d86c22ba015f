#include "passes/analysis/races/trial.h"

#include <algorithm>
#include "passes/analysis/induction.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int max_depth = 200, max_trips = 4;

void append(Numbers& numbers, const Affine& form) {
  numbers.insert(numbers.end(), {static_cast<int64_t>(form.constant), std::ssize(form.terms)});
  for (const Term& term : form.terms) {
    numbers.push_back(static_cast<int64_t>(term.factor));
    for (const Value* value : term.product) numbers.push_back(value != nullptr ? int64_t{value->id} : -1);
  }
}

uint64_t bits_of(const Affine& constant, Type type) {
  return static_cast<uint64_t>(constant.constant) & type.all_ones();
}
Affine form_of(uint64_t bits, Type type) {
  return type.is_bool() ? Wide{bits} : Wide{sign_extend(type, bits)};
}

// A flag or a count may have any value, but what a field's elements hold cannot be guessed.
bool follows_from_elements(const Value* value, int& budget) {
  const Instruction* source = value->definition;
  if (source == nullptr || --budget < 0) return false;
  if (source->op == Op::load) {
    Place place = accessed_place(*source);
    return !place.indices.empty() || (place.local() != nullptr && !place.steps.empty());
  }
  return source->has_any(pure) && std::ranges::any_of(source->operands, [&](const Value* operand) {
           return follows_from_elements(operand, budget);
         });
}

}  // namespace

Value* first_value_of(const Value* argument) {
  const Region& region = *argument->argument_of;
  return region.owner->operands[std::ranges::find(region.arguments, argument) - region.arguments.begin()];
}

struct Trial::Search {
  const Shared& access;
  const Occasion& occasion;
  std::vector<const Region*> regions;  // from the parallel loop's body in to the occasion's
  std::vector<TrialRun>& found;
  bool is_lost = false;

  // What the way goes on to in a region.
  const Instruction* next_in(size_t level) const {
    return level + 1 < regions.size() ? regions[level + 1]->owner : occasion.before;
  }
};

Trial::Trial(const Sharing& sharing, const Module& module, std::map<const Value*, int64_t> counts,
             int& budget)
    : sharing(sharing),
      module(module),
      body(sharing.loop.body()),
      counts(std::move(counts)),
      budget(budget) {}

bool Trial::reaches_loop() {
  TrialRun ignored;
  for (const Instruction* at = &sharing.loop; at->parent->owner != nullptr; at = at->parent->owner) {
    const Instruction& owner = *at->parent->owner;
    if (owner.op == Op::if_ ? !require(owner.condition(), at->parent == &Branch(owner).then(), ignored)
                            : !pass_exits(*at->parent, at, ignored))
      return false;
  }
  return true;
}

std::optional<int64_t> Trial::number(Value* value) {
  Result known = evaluate(value);
  return known && known->form.is_constant() ? std::optional<int64_t>(known->form.constant) : std::nullopt;
}

Trial::Result Trial::evaluate(Value* value) {
  if (value->is_constant()) return Known{form_of(value->bits, value->type)};
  if (auto found = bound.find(value); found != bound.end()) return found->second;
  auto& known = body.defines(*value) ? inside : outside;
  if (auto found = known.find(value); found != known.end()) return found->second;
  if (--budget < 0 || depth == max_depth) return std::nullopt;
  ++depth;
  Result result = compute(value);
  --depth;
  return known[value] = result;
}

Trial::Result Trial::symbol_for(Value* value) {
  if (!body.defines(*value)) return Known{Affine::of_term(value)};
  if (value->made_by(Op::load) == nullptr || !sharing.is_steady(value)) return std::nullopt;
  auto same =
      std::ranges::find_if(steady_loads, [&](const Value* each) { return sharing.are_equal(each, value); });
  if (same == steady_loads.end()) same = steady_loads.insert(same, value);
  return Known{Affine::of_term(*same)};
}

Trial::Result Trial::compute(Value* value) {
  for (const auto& [count, number] : counts)
    if (sharing.are_equal(count, value)) return Known{number};
  if (const Region* region = value->argument_of) {
    bool is_around = region->owner != nullptr && region->contains(sharing.loop);
    return is_around ? evaluate(first_value_of(value)) : symbol_for(value);
  }
  const Instruction& source = *value->definition;
  switch (source.op) {
    case Op::visits: return Known{1};
    case Op::setting:
    case Op::size:
    case Op::extent: return Known{Affine::of_term(value)};
    case Op::select:
    case Op::if_: {
      Result condition = evaluate(source.condition());
      if (!condition || !condition->form.is_constant()) return symbol_for(value);
      bool holds = !condition->form.is(0);
      size_t position = std::ranges::find(source.results, value) - source.results.begin();
      Result chosen = evaluate(source.op == Op::if_ ? Branch(source).arm(holds).yields[position]
                               : holds              ? source.if_true()
                                                    : source.if_false());
      if (chosen) chosen->moves |= condition->moves;
      return chosen;
    }
    default:
      if (source.operands.empty() || !source.has_any(pure) || source.has_any(field_stage))
        return symbol_for(value);
      return compute_pure(value, source);
  }
}

Trial::Result Trial::compute_pure(Value* value, const Instruction& source) {
  Value *first = source.operands.front(), *last = source.operands.back();
  Result a = evaluate(first), b = evaluate(last);
  if (value->type.is_bool() && (source.op == Op::and_ || source.op == Op::or_)) {
    int decisive = source.op == Op::or_ ? 1 : 0;
    for (auto [own, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      if (!*own || !(*own)->form.is_constant()) continue;
      Result result = (*own)->form.is(decisive) ? *own : *other;
      if (result) result->moves |= (*own)->moves;
      return result;
    }
  }
  if (!a || !b) return std::nullopt;
  bool moves = a->moves || b->moves;
  if (a->form.is_constant() && b->form.is_constant()) {
    if (std::optional<uint64_t> bits = ir::evaluate(
            source.op, first->type, value->type, bits_of(a->form, first->type), bits_of(b->form, last->type)))
      return Known{form_of(*bits, value->type), moves};
  } else if (negated(value) != nullptr) {
    return Known{1 - a->form, moves};
  } else if (std::optional<Affine> step = value->type.is_integer() ? affine_step(source) : std::nullopt) {
    if (auto sum = step->with_each([&](const Value* each) { return (each == first ? a : b)->form; }))
      return Known{sum->wrapped(value->type), moves};
  }
  return moves ? std::nullopt : Result(Known{Affine::of_term(value)});
}

void Trial::bind(const Values& values, const std::vector<Result>& to) {
  for (size_t k = 0; k < values.size(); ++k) bound[values[k]] = to[k];
  inside.clear();
}

bool Trial::require(Value* condition, bool truth, TrialRun& visit) {
  Result known = evaluate(condition);
  if (!known) return visit.hangs_on_data = true;
  if (known->form.is_constant()) return known->form.is(0) != truth;
  // The code under such a condition may never run.
  auto is_certain = [steps = max_depth](const Value* part) mutable {
    return !follows_from_elements(part, steps);
  };
  if (!visit.iteration.empty() && !known->form.all_values(is_certain)) return false;
  append(visit.assumed.emplace_back(), truth ? known->form : 1 - known->form);
  return true;
}

bool Trial::pass_exits(const Region& region, const Instruction* until, TrialRun& visit) {
  if (region.owner->op != Op::loop) return true;
  for (const Instruction* each : region.body) {
    if (each == until) break;
    if (each->op == Op::break_if && !require(each->condition(), false, visit)) return false;
  }
  return true;
}

std::vector<TrialRun> Trial::visits(const Shared& access, const std::vector<Numbers>& iterations) {
  std::vector<TrialRun> found;
  for (const Occasion& occasion : access.occasions) {
    Search search{access, occasion, {occasion.region}, found};
    while (search.regions.front() != &body)
      search.regions.insert(search.regions.begin(), search.regions.front()->owner->parent);
    for (const Numbers& iteration : iterations) {
      std::vector<Result> indices;
      for (int64_t index : iteration) indices.emplace_back(Known{index, true});
      bound.clear();
      bind(body.arguments, indices);
      descend(search, 0, {.iteration = iteration, .hangs_on_data = !access.are_exact});
      if (search.is_lost || budget < 0) return {};
    }
  }
  return found;
}

// The visit has entered the region at this level.
void Trial::descend(Search& search, size_t level, TrialRun visit) {
  if (!pass_exits(*search.regions[level], search.next_in(level), visit)) return;
  if (level + 1 == search.regions.size()) return arrive(search, std::move(visit));
  const Region& inner = *search.regions[level + 1];
  const Instruction& owner = *inner.owner;
  if (owner.op == Op::if_ && !require(owner.condition(), &inner == &Branch(owner).then(), visit)) return;
  if (owner.op == Op::parallel_for) return descend_into_group(search, level + 1, std::move(visit));
  if (owner.op != Op::loop) return descend(search, level + 1, std::move(visit));
  for (int trip = 0; trip < max_trips && --budget >= 0; ++trip) {
    std::vector<Result> carried;
    for (Value* value : trip == 0 ? Loop(owner).initial() : Loop(owner).next()) {
      Result& known = carried.emplace_back(evaluate(value));
      if (known && trip != 0) known->moves = true;
    }
    bind(Loop(owner).carried(), carried);
    descend(search, level + 1, visit);
    bool was_sure = !visit.hangs_on_data;
    if (search.is_lost || !pass_exits(inner, nullptr, visit) || (was_sure && visit.hangs_on_data)) return;
  }
}

// Tries the first two iterations of an inner loop, and the last.
void Trial::descend_into_group(Search& search, size_t level, TrialRun visit) {
  ParallelLoop loop(*search.regions[level]->owner);
  std::vector<Result> first, last;
  bool has_second = false;
  for (size_t axis = 0; axis < loop.rank(); ++axis) {
    Result low = evaluate(loop.low(axis)), high = evaluate(loop.high(axis));
    Affine extent = low && high ? high->form - low->form : Affine();
    bool is_known = low && high && extent.is_constant();
    if (is_known && extent.constant <= 0) return;
    visit.hangs_on_data |= !is_known;
    has_second = is_known && extent.constant > 1;
    first.push_back(low);
    last.push_back(is_known ? Known{high->form - 1, true} : low);
  }
  std::vector<Result> second = first;
  if (has_second) second.back() = Known{first.back().value_or(Known()).form + 1, true};
  for (const std::vector<Result>* indices : {&first, &second, &last}) {
    bind(loop.indices(), *indices);
    descend(search, level, visit);
  }
}

std::optional<int64_t> Trial::extent_of(const Place& place, size_t axis) const {
  if (const Field* field = field_of(place, module))
    return field->shape[axis].is_constant() ? std::optional(field->shape[axis].constant()) : std::nullopt;
  for (const auto& [count, number] : counts)
    if (const Instruction* extent = count->made_by(Op::extent);
        extent != nullptr && extent->reference() == place.root && std::cmp_equal(extent->axis(), axis))
      return number;
  return std::nullopt;
}

bool Trial::copies_elsewhere(const Instruction& load, const Place& to, TrialRun& visit) {
  Values from = accessed_place(load).indices;
  bool is_unknown = false;
  for (size_t axis = 0; axis < from.size(); ++axis) {
    Result a = evaluate(from[axis]), b = evaluate(to.indices[axis]);
    if (!a || !b || !(a->form - b->form).is_constant())
      is_unknown = true;
    else if (a->form != b->form)
      return true;
  }
  visit.hangs_on_data |= is_unknown;
  return is_unknown;
}

void Trial::arrive(Search& search, TrialRun visit) {
  for (auto [condition, truth] : search.occasion.premises)
    if (!require(condition, truth, visit)) return;
  const Place& place = search.access.use.place;
  if (search.occasion.copied != nullptr && !copies_elsewhere(*search.occasion.copied, place, visit)) return;
  const Field* field = field_of(place, module);
  // Gives nothing if the index cannot be followed, or is out of bounds.
  auto follow = [&](Value* index, int64_t first, std::optional<int64_t> extent) -> std::optional<Affine> {
    Result known = evaluate(index);
    search.is_lost |= !known;
    if (!known) return std::nullopt;
    Wide position = known->form.constant - first;
    if (known->form.is_constant() && (position < 0 || position >= extent.value_or(INT32_MAX))) {
      has_overrun |= position >= 0;
      return std::nullopt;
    }
    return known->form;
  };
  for (size_t axis = 0; axis < place.indices.size(); ++axis) {
    std::optional<Affine> index =
        follow(place.indices[axis], field != nullptr ? field->origin[axis] : 0, extent_of(place, axis));
    if (!index) return;
    append(visit.scalar, *index);
    if (index->is_constant()) visit.element.push_back(static_cast<int64_t>(index->constant));
  }
  if (visit.element.size() != place.indices.size()) visit.element.clear();
  Affine offset = place.offset;
  for (const Instruction* step : place.steps) {
    std::optional<Affine> index = follow(step->index(), 0, step->length());
    if (!index) return;
    offset = offset + *index * step->stride();
  }
  append(visit.scalar, offset);
  std::ranges::sort(visit.assumed);
  search.found.push_back(std::move(visit));
}

}  // namespace tic::passes
