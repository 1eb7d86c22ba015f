#include "passes/inline/kept/versions.h"

#include "ir/clone.h"
#include "ir/text/text.h"
#include "passes/analysis/path_sets.h"
#include "passes/analysis/place.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// Each round follows one more reference through memory, as from a lambda to a pointer that it captured.
constexpr int max_rounds = 4;
// Integer constants often choose among branches, so a few of them are worth a version.
constexpr int max_with_constants = 6;

Function& add_draft(const Function& callee) {
  Function& draft = callee.module.add_function(FunctionKind::helper, callee.name);
  draft.location = callee.location;
  draft.inlining = callee.inlining;
  return draft;
}

// Computes a call's references again in a draft, whose arguments are the values that they come from.
class PlaceImporter {
 public:
  explicit PlaceImporter(Function& draft) : b(draft) {}

  Value* pass(Value* value) {
    if (value->type.is_ref() && roots.contains(value)) return roots[value];
    passed.push_back(value);
    return roots[value] = b.function.add_argument(b.function.body, value->type);
  }

  Value* import(Value* value) {
    const Instruction* source = value->definition;
    if (value->is_constant()) return b.constant(value->type, value->bits);
    if (source == nullptr || !source->has_any(pure) || !source->has_any(storage | place_step))
      return pass(value);
    Values operands = source->operands;
    for (Value*& operand : operands) operand = operand->type.is_ref() ? import(operand) : pass(operand);
    return b.make(source->op, ref, operands, source->immediates);
  }

  Values passed;

 private:
  Builder b;
  std::map<const Value*, Value*> roots;
};

}  // namespace

void Versions::specialize(Function& kernel, const CallTest& is_chosen, const Finish& finish) {
  for (int round = 0; round < max_rounds; ++round) {
    bool changed = false;
    for (auto step : {&Versions::bind_places, &Versions::copy_locals}) {
      Survey found = survey(kernel, is_chosen);
      changed |= expand_each(kernel, [&](Rewriter& b, Instruction& each) {
        return is_chosen(each) && (this->*step)(b, each, found, finish);
      });
    }
    if (!changed) return;
    simplify(kernel);
  }
}

Versions::Survey Versions::survey(const Function& kernel, const CallTest& is_chosen) {
  Survey found{reaches.escaping_roots(kernel), {}};
  walk(kernel.body, [&](const Instruction& call) {
    if (!is_chosen(call)) return;
    Values& agreed = found.agreed.try_emplace(call.callee(), call.operands).first->second;
    for (size_t k = 0; k < agreed.size(); ++k)
      if (agreed[k] != call.operands[k]) agreed[k] = nullptr;
  });
  return found;
}

// The callee must have no other way to the local, and nothing else may write it meanwhile.
bool Versions::may_copy(const Instruction& call, size_t position, const Survey& kernel) {
  Value* argument = call.operands[position];
  const Instruction* local = argument->type.is_ref() ? place_of(argument).local() : nullptr;
  auto is_in_it = [&](Value* each) { return root_of(each) == local->result(); };
  if (local == nullptr || kernel.escaping.contains(local->result()) ||
      std::ranges::count_if(call.operands, is_in_it) > 1)
    return false;
  const auto& scalars = reaches.scalars_through(*module.functions[call.callee()], position);
  bool is_own = local->enclosing(Op::parallel_for) == call.enclosing(Op::parallel_for) &&
                local->enclosing(Op::differentiate) == call.enclosing(Op::differentiate);
  return scalars && (is_own || std::ranges::none_of(*scalars, [](const auto& each) { return each.second; }));
}

bool Versions::bind_places(Rewriter& b, Instruction& call, const Survey& kernel, const Finish& finish) {
  const Function& callee = *module.functions[call.callee()];
  Function& draft = add_draft(callee);
  PlaceImporter importer(draft);
  bool binds_constant = false;
  for (size_t k = 0; k < call.operands.size(); ++k) {
    Value* operand = call.operands[k];
    bool is_bound = operand->is_constant() && !operand->type.is_float() &&
                    kernel.agreed.at(callee.id)[k] != nullptr &&
                    with_constants[callee.name] < max_with_constants;
    binds_constant |= is_bound;
    bool is_imported = is_bound || (operand->type.is_ref() && !may_copy(call, k, kernel));
    draft.body.yields.push_back(is_imported ? importer.import(operand) : importer.pass(operand));
  }
  if (draft.body.yields == draft.body.arguments) {
    module.functions.pop_back();
    return false;
  }
  size_t before = known.size();
  call_draft(b, call, importer.passed, finish, [](Builder&) { return Values{}; });
  if (binds_constant && known.size() != before) ++with_constants[callee.name];
  return true;
}

bool Versions::copy_locals(Rewriter& b, Instruction& call, const Survey& kernel, const Finish& finish) {
  std::vector<bool> is_copied(call.operands.size());
  for (size_t k = 0; k < is_copied.size(); ++k) is_copied[k] = may_copy(call, k, kernel);
  if (std::ranges::count(is_copied, true) == 0) return false;
  const Function& callee = *module.functions[call.callee()];
  Function& draft = add_draft(callee);
  Builder inside(draft);
  Values passed;
  auto pass = [&](Value* value) { return draft.add_argument(draft.body, passed.emplace_back(value)->type); };
  struct Written {
    Value *original, *copy;
    Type type;
  };
  std::vector<Written> written;
  for (size_t k = 0; k < is_copied.size(); ++k) {
    if (!is_copied[k]) {
      draft.body.yields.push_back(pass(call.operands[k]));
      continue;
    }
    Value* local = draft.body.yields.emplace_back(inside.local(0));
    for (auto [scalar, is_written] : reaches.scalars_through(callee, k).value_or(Reaches::Scalars{})) {
      auto [offset, type] = scalar;
      local->definition->bytes() = std::max(local->definition->bytes(), offset + type.bytes());
      Value *original = b.member(call.operands[k], offset), *copy = inside.member(local, offset);
      inside.store(copy, pass(b.load(type, original)));
      if (is_written) written.push_back({original, copy, type});
    }
  }
  Values results = call_draft(b, call, passed, finish, [&](Builder& after) {
    Values loaded;
    for (const Written& each : written) loaded.push_back(after.load(each.type, each.copy));
    return loaded;
  });
  for (size_t k = 0; k < written.size(); ++k) b.store(written[k].original, results[k]);
  return true;
}

Values Versions::call_draft(Rewriter& b, Instruction& call, const Values& passed, const Finish& finish,
                            const std::function<Values(Builder&)>& more_yields) {
  Function& draft = *module.functions.back();
  std::string key = std::to_string(call.callee()) + to_string(draft.body);
  if (known.contains(key)) {
    module.functions.pop_back();
  } else {
    Builder inside(draft);
    Values results = Cloner(inside).splice(module.functions[call.callee()]->body, draft.body.yields);
    draft.body.yields = joined(results, more_yields(inside));
    finish(draft);
    std::vector<bool> is_used = used_values(draft), takes;
    for (const Value* argument : draft.body.arguments) takes.push_back(is_used[argument->id]);
    std::erase_if(draft.body.arguments, [&](const Value* argument) { return !is_used[argument->id]; });
    known.emplace(key, Version{draft.id, takes});
  }
  const Version& version = known.at(key);
  Instruction& replacement = b.emit(Op::call, {}, {version.id});
  for (size_t k = 0; k < passed.size(); ++k)
    if (version.takes[k]) replacement.operands.push_back(passed[k]);
  for (const Value* yielded : module.functions[version.id]->body.yields)
    b.function.add_result(replacement, yielded->type);
  b.replace(call, replacement.results);
  return tail(replacement.results, call.results.size());
}

}  // namespace tic::passes
