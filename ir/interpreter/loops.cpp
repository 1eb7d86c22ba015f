// Parallel loops, run in row-major order, and the random draws that are numbered by them.
#include "ir/interpreter/machine.h"
#include "ir/views.h"

namespace tic::ir::interpreter {

void Machine::run_parallel_loop(const Step& step, Frame& frame) {
  const Instruction& source = *step.source;
  const Region& body = source.body();
  size_t rank = body.arguments.size();
  if (loop != nullptr && loop->group != nullptr) trap(step, "parallel loops are nested");
  RunningLoop running{.rank = rank, .group = loop};
  std::vector<Arithmetic> combiners;
  for (size_t k = 0; k < source.results.size(); ++k) {
    Type type = source.results[k]->type;
    frame[source.results[k]] = empty_total(ParallelLoop(source).combiner(k), type);
    combiners.push_back(arithmetic_for(ParallelLoop(source).combiner(k), type, type));
  }
  auto iterate = [&] {
    running.draws = 0;
    for (size_t axis = 0; axis < rank; ++axis)
      frame[body.arguments[axis]] = static_cast<uint32_t>(running.index[axis]);
    run_to_end(frame, &step + 1);
    for (size_t k = 0; k < combiners.size(); ++k)
      frame[source.results[k]] = combiners[k](frame[source.results[k]], frame[body.yields[k]]);
  };
  auto advance = [&] {
    for (size_t axis = rank; axis-- > 0;) {
      if (++running.index[axis] < frame.signed_lane(ParallelLoop(source).high(axis))) return true;
      running.index[axis] = frame.signed_lane(ParallelLoop(source).low(axis));
    }
    return false;
  };
  bool has_more = true;
  for (size_t axis = 0; axis < rank; ++axis) {
    running.index.at(axis) = frame.signed_lane(ParallelLoop(source).low(axis));
    has_more &= running.index[axis] < frame.signed_lane(ParallelLoop(source).high(axis));
  }
  loop = &running;
  for (; has_more && !running.cells; has_more = advance()) iterate();
  for (size_t k = 0; running.cells && k < running.cells->size(); ++k) {
    running.index = (*running.cells)[k];
    iterate();
  }
  loop = running.group;
  for (const Deactivation& deactivation : running.deactivations) deactivate(deactivation);
  if (running.has_drawn || has_draw(body)) ++(loop != nullptr ? loop->draws : loops_drawn);
}

// A loop counts if its code has a draw, even one that no iteration reaches.
bool Machine::has_draw(const Region& region) {
  auto [known, is_new] = regions_with_draws.emplace(&region, false);
  if (!is_new) return known->second;
  walk(region, [&](const Instruction& instruction) {
    if (instruction.op == Op::draw ||
        (instruction.op == Op::call && has_draw(module.functions[instruction.callee()]->body)))
      known->second = true;
  });
  return known->second;
}

void Machine::draw(const Step& step, Frame& frame) {
  constexpr uint32_t axis_multiplier = 0x9e3779b1;
  // The key, and then the counter.
  std::array<uint32_t, 8> words{static_cast<uint32_t>(options.seed),
                                static_cast<uint32_t>(options.seed >> 32), loops_drawn};
  if (loop == nullptr) {
    ++loops_drawn;
  } else {
    words[3] = loop->draws++ + (loop->group != nullptr ? (loop->group->draws + 1) * axis_multiplier : 0);
    size_t axis = 0;
    for (RunningLoop* level : {loop->group, loop}) {
      if (level == nullptr) continue;
      level->has_drawn = true;
      for (size_t own = 0; own < level->rank; ++own, ++axis)
        words[4 + axis % 4] =
            words[4 + axis % 4] * axis_multiplier + static_cast<uint32_t>(level->index[own]);
    }
  }
  for (size_t k = 0; k < words.size(); ++k) frame[step.source->results[k]] = words[k];
}

}  // namespace tic::ir::interpreter
