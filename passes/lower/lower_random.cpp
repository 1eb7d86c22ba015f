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
    if (draws == nullptr)
      return replace(instruction,
                     joined(key_for(count_up(loop_counter()), word(0)), Values(counter_words, word(0))));
    replace(instruction, joined(key_for(loop_count, count_up(draws)), coordinates));
  }

  void number_iterations(Instruction& loop) {
    Region& body = loop.body();
    loop_count = load(i32, loop_counter());
    insert(loop);
    auto original = std::exchange(body.body, {});
    inside(body, [&] {
      draws = local(4);
      store(draws, word(0));
      coordinates.assign(counter_words, word(0));
      for (size_t axis = 0; axis < body.arguments.size(); ++axis) {
        Value*& coordinate = coordinates[axis % counter_words];
        coordinate = Word(*this, coordinate) * odd_multiplier + body.arguments[axis];
      }
    });
    body.body.insert(body.body.end(), original.begin(), original.end());
    rewrite(body);
    draws = nullptr;
    location = loop.location;
    count_up(loop_counter());
  }

  Value *loop_count = nullptr, *draws = nullptr;
  Values coordinates;
};

}  // namespace

bool lower_random(Function& function) { return RandomLowering(function).run(); }

}  // namespace tic::passes
