#include "passes/inline/kept/call_loop.h"

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/analysis/path_sets.h"
#include "passes/inline/kept/call_blocks.h"

namespace tic::passes {
using namespace ir;
namespace {

using Block = CallBlocks::Block;
using Jump = CallBlocks::Jump;

// The locals through which values pass from block to block. All are live during every call, so values share
// them.
class Slots {
 public:
  explicit Slots(const CallBlocks& cut) : cut(cut) {
    for (const Block* block : cut.blocks) note_uses(*block);
  }

  // `number` is that of a block, or after all of them.
  void note_use(Value* value, int number) {
    auto home = cut.homes.find(value);
    if (home == cut.homes.end() || (home->second != nullptr && home->second->number == number)) return;
    if (is_step(value->definition)) {
      for (Value* operand : value->definition->operands) note_use(operand, number);
      return;
    }
    auto [entry, is_new] = positions.emplace(value, lives.size());
    if (is_new) lives.push_back({value, home->second != nullptr ? home->second->number : number, number});
    lives[entry->second].last = std::max(lives[entry->second].last, number);
  }

  void allocate(Builder& b) {
    for (auto [head, latch] : cut.loops)
      for (Life& life : lives)
        if (life.first < head && life.last >= head) life.last = std::max(life.last, latch + 1);
    std::ranges::sort(lives, {}, [](const Life& life) { return std::pair(life.first, life.value->id); });
    std::map<Type, std::multimap<int, Value*>> busy_until;
    for (const Life& life : lives) {
      Type type = life.value->type;
      auto& pool = busy_until[type];
      // Two references in one slot would each seem to name the other's places too.
      bool is_free = !pool.empty() && pool.begin()->first < life.first && !type.is_ref();
      Value* slot = is_free ? pool.extract(pool.begin()).mapped() : b.local(type.bytes());
      pool.emplace(life.last, slots[life.value] = slot);
    }
  }

  // Null if no other block uses the value.
  Value* of(const Value* value) const {
    auto found = slots.find(value);
    return found != slots.end() ? found->second : nullptr;
  }

 private:
  struct Life {
    Value* value;
    int first, last;
  };

  void note_uses(const Block& block) {
    Values used = block.call != nullptr ? block.call->operands : Values{};
    if (block.condition != nullptr) used.push_back(block.condition);
    for (const Jump* jump : {&block.taken, &block.next})
      used = joined(joined(used, jump->values), jump->variables);
    for (Value* value : used) note_use(value, block.number);
    for (Instruction* each : block.code)
      for (Value* value : free_values(*each)) note_use(value, block.number);
  }

  const CallBlocks& cut;
  std::vector<Life> lives;
  std::unordered_map<const Value*, size_t> positions;
  std::unordered_map<const Value*, Value*> slots;
};

class CallLoop {
 public:
  CallLoop(Builder& b, const CallBlocks& cut, const Slots& slots, const std::vector<Calls>& groups)
      : b(b), cut(cut), slots(slots), groups(groups), count(static_cast<int>(cut.blocks.size())) {
    for (size_t k = 0; k < groups.size(); ++k)
      for (const Instruction* call : groups[k]) group_of[call] = k;
  }

  // While blocks run, `state` is the number of the next one, or its complement if that must wait.
  void build() {
    state = b.local(i32.bytes());
    b.store(state, b.word(0));
    for (const Calls& calls : groups) {
      std::map<Type, size_t> taken;
      Values& own = result_slots.emplace_back();
      for (const Value* result : calls[0]->results) {
        Values& pool = result_pools[result->type];
        if (taken[result->type] == pool.size() || result->type.is_ref())
          pool.push_back(b.local(result->type.bytes()));
        own.push_back(result->type.is_ref() ? pool.back() : pool[taken[result->type]++]);
      }
    }
    b.loop({}, [&](const Values&) {
      declare_arguments();
      run_until_call();
      Int next = ~current();
      b.store(state, next);
      b.break_if(next >= count);
      for (size_t k = 0; k < groups.size(); ++k) {
        if (groups.size() == 1)
          make_call(k);
        else
          b.when(Int(b, b.load(i32, callee)) == k, [&] { make_call(k); });
      }
      return Values{};
    });
    for (size_t k = 0; k < cut.exits.size(); ++k) {
      Cloner copy = cloner();
      b.break_if(current() == count + 1 + k, copy(cut.exits[k]->values()));
    }
  }

  // A value of the code, for use outside its block.
  Value* fetch(Value* value) {
    if (!cut.homes.contains(value)) return value;
    if (!is_step(value->definition)) return b.load(value->type, slots.of(value));
    return cloner().clone(*value->definition).result();
  }

 private:
  Int current() { return {b, b.load(i32, state)}; }
  Cloner cloner() {
    return Cloner(b, [this](Value* value) { return fetch(value); });
  }

  // Inside the loop, since they need not outlast a trip. An operand that all calls share has none.
  void declare_arguments() {
    callee = b.local(i32.bytes());
    for (const Calls& calls : groups) {
      Values& own = argument_slots.emplace_back();
      for (size_t k = 0; k < calls[0]->operands.size(); ++k) {
        const Value* first = calls[0]->operands[k];
        bool is_shared =
            !cut.homes.contains(first) &&
            std::ranges::all_of(calls, [&](const Instruction* call) { return call->operands[k] == first; });
        own.push_back(is_shared ? nullptr : b.local(first->type.bytes()));
      }
    }
  }

  void run_until_call() {
    if (cut.loops.empty()) return run_blocks(0, count);
    b.loop({}, [&](const Values&) {
      run_blocks(0, count);
      b.break_if(current() < 0);
      return Values{};
    });
  }

  // In order, so that a jump forward needs no further trip.
  void run_blocks(int first, int end) {
    if (end - first == 1) return run_block(*cut.blocks[first]);
    int middle = (first + end) / 2;
    for (auto [low, high] : {std::pair(first, middle), std::pair(middle, end)})
      b.when(Word(current() - low) < high - low, [&] { run_blocks(low, high); });
  }

  void run_block(const Block& block) {
    Cloner copy = cloner();
    Values defined;
    if (block.resumed != nullptr) {
      defined = block.resumed->results;
      for (size_t k = 0; k < defined.size(); ++k)
        copy.bind(defined[k], b.load(defined[k]->type, result_slots[group_of.at(block.resumed)][k]));
    }
    for (const Instruction* each : block.code) {
      copy.clone(*each);
      defined.insert(defined.end(), each->results.begin(), each->results.end());
    }
    for (Value* value : defined)
      if (Value* slot = slots.of(value)) b.store(slot, copy(value));
    if (block.call != nullptr) pass_arguments(copy, *block.call);
    if (block.condition == nullptr) {
      jump(copy, block.next, block.call != nullptr);
      return;
    }
    b.branch(
        copy(block.condition), [&] { return jump(copy, block.taken, false); },
        [&] { return jump(copy, block.next, false); });
  }

  void pass_arguments(Cloner& copy, const Instruction& call) {
    size_t group = group_of.at(&call);
    b.store(callee, b.word(static_cast<int64_t>(group)));
    for (size_t k = 0; k < call.operands.size(); ++k)
      if (Value* slot = argument_slots[group][k]) b.store(slot, copy(call.operands[k]));
  }

  Values jump(Cloner& copy, const Jump& jump, bool is_after_call) {
    Values values = copy(jump.values);
    for (size_t k = 0; k < values.size(); ++k) b.store(slots.of(jump.variables[k]), values[k]);
    int number = jump.to->number;
    b.store(state, b.word(is_after_call || number >= count ? ~number : number));
    return {};
  }

  void make_call(size_t group) {
    const Instruction& first = *groups[group][0];
    Values operands = first.operands;
    for (size_t k = 0; k < operands.size(); ++k)
      if (Value* slot = argument_slots[group][k]) operands[k] = b.load(operands[k]->type, slot);
    Instruction& call = b.emit(first.op, operands, first.immediates);
    call.location = first.location;
    for (size_t k = 0; k < first.results.size(); ++k)
      b.store(result_slots[group][k], b.function.add_result(call, first.results[k]->type));
  }

  Builder& b;
  const CallBlocks& cut;
  const Slots& slots;
  const std::vector<Calls>& groups;
  int count;
  std::unordered_map<const Instruction*, size_t> group_of;
  Value *state = nullptr, *callee = nullptr;
  std::vector<Values> argument_slots, result_slots;  // by group
  std::map<Type, Values> result_pools;               // which the groups share
};

}  // namespace

void build_call_loop(Function& function, Region& region, size_t first, size_t end,
                     const std::vector<Calls>& groups) {
  std::unordered_set<const Instruction*> calls;
  for (const Calls& group : groups) calls.insert(group.begin(), group.end());
  std::vector<Instruction*> code = std::exchange(region.body, {});
  CallBlocks cut(std::span(code).subspan(first, end - first), calls);
  Slots slots(cut);
  int after = static_cast<int>(cut.blocks.size());
  for (const Instruction* exit : cut.exits)
    for (Value* value : exit->values()) slots.note_use(value, after);
  Region rest{.body = {code.begin() + static_cast<ptrdiff_t>(end), code.end()}, .yields = region.yields};
  walk_uses(rest, [&](Value* value) { slots.note_use(value, after); });

  Builder b(function);
  b.region = &region;
  b.location = groups[0][0]->location;
  for (Instruction* each : std::span(code).first(first)) b.insert(*each);
  for (Instruction* each : cut.hoisted) b.insert(*each);
  slots.allocate(b);
  CallLoop loop(b, cut, slots, groups);
  loop.build();
  walk_uses(rest, [&](Value*& use) { use = loop.fetch(use); });
  for (Instruction* each : rest.body) b.insert(*each);
  region.yields = rest.yields;
}

}  // namespace tic::passes
