#include "passes/gradients/forward/channels.h"

namespace tic::passes {
using namespace ir;

bool copy_control(Builder& b, Cloner& cloner, const Instruction& control,
                  const std::vector<Channel*>& channels,
                  const std::function<void(const Instruction&)>& copy_inner) {
  auto hand_over = [&](const Values& sources, const Values& targets, Values& to) {
    for (const Channel* channel : channels)
      for (size_t k = 0; k < targets.size(); ++k)
        if (channel->carries(targets[k])) to.push_back(channel->of(b, sources[k]));
  };
  auto define = [&](const Values& originals, const std::function<Value*(Type)>& add) {
    for (const Value* original : originals) cloner.bind(original, add(original->type));
    for (Channel* channel : channels)
      for (const Value* original : originals)
        if (channel->carries(original)) channel->beside[original] = add(original->type);
  };
  if (control.op == Op::break_if) {
    hand_over(control.values(), Exit(control).loop().results, cloner.clone(control).operands);
    return true;
  }
  if (control.regions.empty() || control.op == Op::update) return false;
  Instruction& made = b.emit(control.op, cloner(control.operands), control.immediates);
  bool is_loop = control.op == Op::loop;
  if (is_loop) hand_over(Loop(control).initial(), Loop(control).carried(), made.operands);
  for (size_t k = 0; k < control.regions.size(); ++k) {
    const Region& inner = control.regions[k];
    Region& copied = made.regions[k];
    define(inner.arguments, [&](Type type) { return b.function.add_argument(copied, type); });
    b.inside(copied, [&] {
      for (const Instruction* each : inner.body) copy_inner(*each);
    });
    copied.yields = cloner(inner.yields);
    hand_over(inner.yields, is_loop ? inner.arguments : control.results, copied.yields);
  }
  define(control.results, [&](Type type) { return b.function.add_result(made, type); });
  return true;
}

}  // namespace tic::passes
