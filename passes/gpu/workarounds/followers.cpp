#include "passes/gpu/workarounds/followers.h"

#include "ir/builder.h"
#include "ir/views.h"

namespace tic::passes {
using namespace ir;

std::unordered_set<const Value*> followers_of(const Function& task,
                                              const std::function<bool(const Instruction&)>& is_source) {
  std::unordered_multimap<const Value*, const Value*> feeds;
  auto feed_each = [&](const Values& from, const Values& to) {
    for (size_t k = 0; k < to.size(); ++k) feeds.emplace(from[k], to[k]);
  };
  auto feed_all = [&](const Value* from, const Values& to) {
    for (const Value* value : to) feeds.emplace(from, value);
  };
  std::vector<const Value*> found;
  walk(task.body, [&](const Instruction& instruction) {
    if (is_source(instruction))
      found.insert(found.end(), instruction.results.begin(), instruction.results.end());
    if (instruction.op == Op::loop) {
      feed_each(Loop(instruction).initial(), Loop(instruction).carried());
      feed_each(Loop(instruction).next(), Loop(instruction).carried());
    } else if (instruction.op == Op::break_if) {
      const Instruction& loop = Exit(instruction).loop();
      feed_each(instruction.values(), loop.results);
      feed_all(instruction.condition(), joined(loop.results, Loop(loop).carried()));
    } else {
      for (const Value* operand : instruction.operands) feed_all(operand, instruction.results);
      for (const Region& arm : instruction.regions) feed_each(arm.yields, instruction.results);
    }
  });
  std::unordered_set<const Value*> followers(found.begin(), found.end());
  for (size_t next = 0; next < found.size(); ++next)
    for (auto [edge, end] = feeds.equal_range(found[next]); edge != end; ++edge)
      if (followers.insert(edge->second).second) found.push_back(edge->second);
  return followers;
}

}  // namespace tic::passes
