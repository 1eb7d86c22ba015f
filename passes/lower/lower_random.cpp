#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/lower/lower.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t counter_words = 4;
constexpr int64_t odd_multiplier = 0x9e3779b1;

class RandomLowering : public Rewriter {
 public:
  using Rewriter::Rewriter;

 private:
  Value* loop_counter() { return field(function.module.internal_field(FieldRole::random_counter, 4)); }

  Values key_for(Value* loop_count, Value* draw) {
    Value* seed = field(function.module.internal_field(FieldRole::seed, 8));
    return {load(i32, seed), load(i32, member(seed, 4)), loop_count, draw};
  }

  Value* count_up(Value* place) {
    Value* count = load(i32, place);
    store(place, Word(*this, count) + 1);
    return count;
  }

  void visit(Instruction& instruction) override {
    if (instruction.op == Op::parallel_for && contains_op(instruction.body(), Op::draw))
      return number_iterations(instruction);
    if (instruction.op != Op::draw) return keep(instruction);
    if (iteration.draws == nullptr)
      return replace(instruction,
                     joined(key_for(count_up(loop_counter()), word(0)), Values(counter_words, word(0))));
    replace(instruction,
            joined(key_for(iteration.loop_count, count_up(iteration.draws)), iteration.coordinates));
  }

  // An inner loop counts as one draw of its group, and its axes follow the group's.
  void number_iterations(Instruction& loop) {
    Region& body = loop.body();
    const Iteration outer = iteration;
    bool is_inner = outer.draws != nullptr;
    Value* first_draw =
        is_inner ? ((Word(*this, load(i32, outer.draws)) + 1) * odd_multiplier).value() : word(0);
    if (!is_inner)
      iteration = {.loop_count = load(i32, loop_counter()), .coordinates = Values(counter_words, word(0))};
    insert(loop);
    inside(body, [&] {
      prepend(*this, [&] {
        iteration.draws = local(4);
        store(iteration.draws, first_draw);
        for (Value* index : body.arguments) {
          Value*& coordinate = iteration.coordinates[iteration.rank++ % counter_words];
          coordinate = Word(*this, coordinate) * odd_multiplier + index;
        }
      });
    });
    rewrite(body);
    iteration = outer;
    location = loop.location;
    count_up(is_inner ? outer.draws : loop_counter());
  }

  struct Iteration {
    Value *loop_count = nullptr, *draws = nullptr;
    Values coordinates;
    size_t rank = 0;
  } iteration;
};

}  // namespace

bool lower_random(Function& function) { return RandomLowering(function).run(); }

}  // namespace tic::passes
