#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include "ir/activity.h"
#include "ir/arithmetic.h"
#include "passes/analysis/races/sharing.h"
#include "passes/safety/indexed.h"
#include "passes/safety/safety.h"

namespace tic::passes {
using namespace ir;
namespace {

class Watcher {
 public:
  Watcher(Function& function, const Kernel& kernel, Instruction& loop)
      : b(function), module(function.module), kernel(kernel), loop(loop), sharing(ranges, loop) {}

  void run(const std::function<bool(const Instruction&)>& is_wanted) {
    std::erase_if(sharing.accesses,
                  [&](const Shared* access) { return !is_wanted(*access->use.instruction); });
    if (sharing.accesses.empty()) return;
    for (const Shared* access : sharing.accesses) {
      files.insert(access->use.instruction->location.file);
      for (const Occasion& occasion : access->occasions)
        pending[{occasion.region, occasion.before}].emplace_back(access, &occasion);
    }
    add_to(loop.body());
    b.location = loop.location;
    b.inside(loop.body(), [&] { prepend(b, [&] { watch(Watched::iteration); }); });
    Region& around = *loop.parent;
    b.inside(around, [&] {
      for (Instruction* each : std::exchange(around.body, {})) {
        if (each == &loop) watch(Watched::loop);
        b.insert(*each);
      }
    });
    module.remark(loop.location, "the race checker watches this loop, so on the CPU it runs on one thread");
  }

 private:
  Value* watch(Watched kind, const Values& words = {}) {
    return b.make(Op::watch, i32, words,
                  {static_cast<int64_t>(kind) + (ParallelLoop(loop).is_inner() ? inner_events : 0)});
  }

  void add_to(Region& region) {
    auto add_before = [&](const Instruction* instruction) {
      for (auto [access, occasion] : pending[{&region, instruction}]) add(*access, *occasion);
    };
    b.inside(region, [&] {
      for (Instruction* each : std::exchange(region.body, {})) {
        add_before(each);
        b.insert(*each);
        for (Region& inner : each->regions) add_to(inner);
      }
      add_before(nullptr);
    });
  }

  void add(const Shared& access, const Occasion& occasion) {
    const Instruction& source = *access.use.instruction;
    b.location = source.location;
    Truth matters(b, b.truth(true));
    for (auto [condition, truth] : occasion.premises)
      matters = matters & (truth ? condition : b.invert(condition));
    if (occasion.replaced != nullptr)
      matters = matters & (Word(b, b.as_integer(occasion.replaced)) != b.as_integer(source.value()));
    if (occasion.copied != nullptr) {
      Truth moves(b, b.truth(false));
      Values from = accessed_place(*occasion.copied).indices;
      for (size_t axis = 0; axis < from.size(); ++axis)
        moves = moves | (Word(b, from[axis]) != access.use.place.indices[axis]);
      matters = matters & moves;
    }
    b.when(matters, [&] { note(access.use); });
  }

  void note(const Use& use) {
    const Place& place = use.place;
    auto [op, id] = storage_key(*place.storage());
    Word offset(b, b.word(place.offset));
    for (const Instruction* step : place.steps) offset = offset + Word(b, step->index()) * step->stride();
    // A site is a line and a file, and never 0.
    int64_t file_count = std::ssize(module.files);
    Value* site = b.word((b.location.line + 1) * file_count + b.location.file);
    Value* storage = b.word(id * 4 + (op == Op::field ? 0 : op == Op::array ? 1 : 2));
    Word other(b, watch(use.is_write() ? Watched::write : Watched::read,
                        joined({site, storage, offset}, place.indices)));
    Values shown = place.indices;
    if (place.local() == nullptr && describe(module, kernel, *place.storage()).is_texture)
      std::ranges::reverse(shown);
    shown.push_back(other / file_count - 1);
    for (uint32_t file : files) {
      Truth is_alone = other == 0;
      Truth is_fine = is_alone | (other % file_count != file);
      b.emit(Op::check, joined({is_fine.value()}, shown), {module.message_id(message_for(use, file))});
    }
  }

  Message message_for(const Use& use, uint32_t other_file) const {
    Message message{.kind = Message::Kind::race, .location = b.location};
    message.text = {std::string("race: this ") + (use.is_write() ? "changes " : "reads ")};
    auto add_value = [&](const std::string& after) {
      message.values.emplace_back("i32");
      message.text.push_back(after);
    };
    if (use.place.local() != nullptr) {
      message.text.back() += describe_shared(*use.place.local());
    } else {
      message.text.back() += "'" + describe(module, kernel, *use.place.storage()).name + "[";
      for (size_t axis = 1; axis <= use.place.indices.size(); ++axis)
        add_value(axis < use.place.indices.size() ? ", " : "");
      message.text.back() += "]'";
    }
    message.text.back() += std::string(", which another iteration ") +
                           (use.is_write() ? "reads" : "changes") + " at " +
                           std::filesystem::path(module.files.at(other_file)).filename().string() + ":";
    add_value("; use an atomic or a second field, or write '[[tic::racy]] for' to accept the race");
    return message;
  }

  Builder b;
  Module& module;
  const Kernel& kernel;
  Instruction& loop;
  Ranges ranges;
  Sharing sharing;
  std::set<uint32_t> files;
  std::map<std::pair<const Region*, const Instruction*>,
           std::vector<std::pair<const Shared*, const Occasion*>>>
      pending;
};

}  // namespace

void watch_loop(Function& kernel, Instruction& loop,
                const std::function<bool(const Instruction&)>& is_wanted) {
  const Module& module = kernel.module;
  if (module.options.watches_races != 0)
    Watcher(kernel, *std::ranges::find(module.kernels, kernel.id, &Kernel::function), loop).run(is_wanted);
}

bool watch_races(Module& module) {
  bool changed = false;
  for (const Kernel& kernel : module.kernels) {
    Function& function = *module.functions[kernel.function];
    note_function(function);
    // All are studied first, or what watches a group would count as uses in its inner loops.
    std::deque<Watcher> watchers;
    for (Instruction* loop : find_all(function.body, Op::parallel_for))
      if (module.options.watches_races != 0 && !accepts_races(*loop))
        watchers.emplace_back(function, kernel, *loop);
    for (Watcher& watcher : watchers) watcher.run([](const Instruction&) { return true; });
    std::vector<Instruction*> marks = find_all(function.body, Op::accept_races);
    for (Instruction* mark : marks) std::erase(mark->parent->body, mark);
    changed |= !marks.empty() || contains_op(function.body, Op::watch);
  }
  return changed;
}

}  // namespace tic::passes
