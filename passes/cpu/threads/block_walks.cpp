#include "passes/cpu/threads/block_walks.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/analysis/affine.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t cache_line = 64;
constexpr size_t max_prefetches = 12;

const Field* field_reached(const Instruction& access, const Module& module) {
  const Instruction* field = access.reference()->made_by(Op::field);
  return field != nullptr ? &module.fields[field->id()] : nullptr;
}

bool reaches_table(const Instruction& each, const Module& module) {
  const Field* table = each.has_any(reads | writes) ? field_reached(each, module) : nullptr;
  return table != nullptr && table->role == FieldRole::structure;
}

void hoist_from(Builder& b, Region& region, const Region& body, const std::set<const Field*>& written) {
  const Module& module = b.function.module;
  std::erase_if(region.body, [&](Instruction* each) {
    for (Region& inner : each->regions) hoist_from(b, inner, body, written);
    bool is_steady = each->has_any(pure) || (each->op == Op::read && reaches_table(*each, module) &&
                                             !written.contains(field_reached(*each, module)));
    if (!is_steady ||
        std::ranges::any_of(each->operands, [&](const Value* operand) { return body.defines(*operand); }))
      return false;
    b.insert(*each);
    return true;
  });
}

// Computes the body's values for another iteration.
class Forecast {
 public:
  Forecast(Builder& b, const Region& body, const Values& indices) : b(b), body(body), copy(b) {
    copy.bind(body.arguments, indices);
  }

  bool can_tell(const Value* value) {
    if (!body.defines(*value) || value->argument_of == &body) return true;
    if (value->definition == nullptr) return false;
    if (auto found = known.find(value->definition); found != known.end()) return found->second;
    bool can = can_run(*value->definition);
    return known[value->definition] = can;
  }

  Value* tell(Value* value) {
    if (!body.defines(*value) || copy.is_bound(value)) return copy(value);
    Instruction& source = *value->definition;
    for (Value* input : free_values(source)) tell(input);
    copy.clone(source);
    return copy(value);
  }

 private:
  bool is_harmless(const Instruction& each) const {
    return only_computes(each) || each.op == Op::if_ ||
           (each.op == Op::read && reaches_table(each, b.function.module));
  }

  bool can_run(Instruction& source) {
    bool can = is_harmless(source);
    for (const Region& arm : source.regions)
      if (can) walk(arm, [&](const Instruction& each) { can &= is_harmless(each); });
    return can &&
           std::ranges::all_of(free_values(source), [&](const Value* input) { return can_tell(input); });
  }

  Builder& b;
  const Region& body;
  Cloner copy;
  std::unordered_map<const Instruction*, bool> known;
};

}  // namespace

bool walks_tree(const Region& region, const Module& module) {
  bool does = false;
  walk(region, [&](const Instruction& each) { does |= reaches_table(each, module); });
  return does;
}

void hoist_walks(Builder& b, Instruction& loop) {
  std::set<const Field*> written;
  walk(loop.body(), [&](const Instruction& each) {
    if (each.has_any(writes)) written.insert(field_reached(each, b.function.module));
  });
  hoist_from(b, loop.body(), loop.body(), written);
}

void prefetch_blocks(Builder& b, const Instruction& loop, const Values& indices) {
  Forecast forecast(b, loop.body(), indices);
  std::vector<const Instruction*> covered;
  walk(loop.body(), [&](const Instruction& access) {
    const Field* pool = access.has_any(reads | writes) ? field_reached(access, b.function.module) : nullptr;
    if (pool == nullptr || pool->role != FieldRole::pool || covered.size() == max_prefetches ||
        !forecast.can_tell(access.index()))
      return;
    auto is_in_line_of = [&](const Instruction* other) {
      return field_reached(*other, b.function.module) == pool &&
             is_same_value(other->index(), access.index()) &&
             std::abs(other->offset() - access.offset()) < cache_line / 2;
    };
    if (std::ranges::any_of(covered, is_in_line_of)) return;
    covered.push_back(&access);
    Int bytes = Int(b, forecast.tell(access.index())).resized(i64) * Access(access).type().bytes();
    b.emit(Op::prefetch, {forecast.tell(access.reference()), bytes}, {access.offset()});
  });
}

}  // namespace tic::passes
