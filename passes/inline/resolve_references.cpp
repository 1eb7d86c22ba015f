#include <algorithm>
#include <unordered_map>

#include "ir/arithmetic.h"
#include "passes/analysis/path_sets.h"
#include "passes/inline/inline.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

size_t index_count(const Path& path) {
  size_t count = 0;
  for (size_t k = 1; k < path.size(); ++k) count += path[k]->operands.size() - 1;
  return count;
}

// Beside each merge of references it adds merges of integers: a tag that numbers the path, then every path's
// indices. The old merges are left for dead code removal.
class Resolver : public Rewriter {
 public:
  Resolver(Function& function, const PathSets& sets) : Rewriter(function), sets(sets) {}

 private:
  struct Option {
    Path path;
    int64_t tag;  // that of the path as it was at the last merge
    Values indices;
  };

  struct Choice {
    Value* tag;
    std::vector<Option> options;
  };

  int64_t tag_of(const Path& path) { return tags.emplace(path, tags.size()).first->second; }

  Choice choice_of(Value* reference) {
    if (auto found = choices.find(reference); found != choices.end()) return found->second;
    Instruction* source = reference->definition;
    has_met_nowhere |= reference->is(nowhere);
    if (source == nullptr) return {word(reference->is(nowhere) ? -1 : 0), {}};
    if (!is_step(source)) return {word(tag_of({source})), {{{source}, tag_of({source}), {}}}};
    Choice choice = choice_of(source->reference());
    for (Option& option : choice.options) {
      option.path.push_back(source);
      option.indices = joined(option.indices, tail(source->operands, 1));
    }
    return choice;
  }

  // Appends the integers that stand for each of `sources` to `out`, laid out for the matching merge.
  // `unused` stands for the indices of the paths that a source cannot take.
  void encode(const Values& merges, const Values& sources, Values& out, Value* unused) {
    for (size_t k = 0; k < merges.size(); ++k) {
      if (!sets.is_known_merge(merges[k])) continue;
      Choice choice = choice_of(sources[k]);
      Value* tag = choice.tag;
      std::map<Path, Values> indices;
      for (const Option& option : choice.options) {
        indices[option.path] = option.indices;
        if (option.tag != tag_of(option.path))
          tag = select(Word(*this, choice.tag) == option.tag, word(tag_of(option.path)), tag);
      }
      out.push_back(tag);
      for (const Path& path : sets.of_merge(merges[k])) {
        Values& own = indices[path];
        own.resize(index_count(path), unused);
        out.insert(out.end(), own.begin(), own.end());
      }
    }
  }

  void decode(const Values& merges, const std::function<Value*()>& next) {
    for (const Value* merge : merges) {
      if (!sets.is_known_merge(merge)) continue;
      Choice& choice = choices[merge] = {next(), {}};
      for (const Path& path : sets.of_merge(merge))
        std::ranges::generate(
            choice.options.emplace_back(Option{path, tag_of(path), Values(index_count(path))}).indices, next);
    }
  }

  Value* rebuild(const Path& path, const Values& indices) {
    Value* place =
        path[0]->has_any(pure) ? make(path[0]->op, ref, {}, path[0]->immediates) : path[0]->result();
    auto next = indices.begin();
    for (size_t k = 1; k < path.size(); ++k) {
      Values operands{place};
      while (operands.size() < path[k]->operands.size()) operands.push_back(*next++);
      place = make(path[k]->op, ref, operands, path[k]->immediates);
    }
    return place;
  }

  void visit(Instruction& instruction) override {
    Values& operands = instruction.operands;
    if (instruction.op == Op::if_ || instruction.op == Op::loop) return visit_owner(instruction);
    if (instruction.op == Op::break_if)
      encode(region->owner->results, instruction.values(), operands, word(0));
    if (instruction.op == Op::select && instruction.result()->type.is_ref()) {
      Values yes, no;
      encode(instruction.results, {instruction.if_true()}, yes, nullptr);
      encode(instruction.results, {instruction.if_false()}, no, nullptr);
      size_t k = 0;
      decode(instruction.results, [&] {
        Value *first = yes[k], *second = no[k];
        ++k;
        // An index that stays the loop's own shows that iterations keep apart.
        if (first != nullptr && second != nullptr) return select(instruction.condition(), first, second);
        return first != nullptr ? first : second != nullptr ? second : word(0);
      });
    }
    if (!sets.can_resolve(instruction)) return keep(instruction);
    Choice choice = choice_of(instruction.reference());
    distribute(
        *this, instruction, choice.tag, std::ssize(choice.options), has_met_nowhere,
        [&](int64_t k) { return choice.options[k].tag; },
        [&](int64_t k) { return rebuild(choice.options[k].path, choice.options[k].indices); });
  }

  void visit_owner(Instruction& owner) {
    bool is_loop = owner.op == Op::loop;
    Values merges = is_loop ? owner.body().arguments : owner.results;
    if (is_loop) {
      encode(merges, Values(owner.operands), owner.operands, word(0));
      decode(merges, [&] { return function.add_argument(owner.body(), i32); });
    }
    keep(owner);
    for (Region& inner : owner.regions)
      inside(inner, [&] { encode(merges, Values(inner.yields), inner.yields, word(0)); });
    decode(Values(owner.results), [&] { return function.add_result(owner, i32); });
  }

  const PathSets& sets;
  bool has_met_nowhere = false;
  std::map<Path, int64_t> tags;
  std::unordered_map<const Value*, Choice> choices;
};

// A reference may outlive the region that declares its local, so the local moves to where all can see it.
void widen_scope(Function& function, Instruction& local) {
  // No value leaves these two.
  Instruction* owner = local.parent->owner;
  while (owner != nullptr && owner->op != Op::parallel_for && owner->op != Op::differentiate)
    owner = owner->parent->owner;
  Region& home = owner != nullptr ? owner->body() : function.body;
  std::erase(local.parent->body, &local);
  home.body.insert(home.body.begin(), &local);
  local.parent = &home;
}

}  // namespace

bool resolve_references(Function& function) {
  PathSets sets(function);
  bool has_work = false;
  walk(function.body, [&](const Instruction& instruction) { has_work |= sets.can_resolve(instruction); });
  if (!has_work) return false;
  for (Instruction* local : sets.merged_locals()) widen_scope(function, *local);
  return Resolver(function, sets).run();
}

}  // namespace tic::passes
