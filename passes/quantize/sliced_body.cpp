#include "passes/quantize/sliced_body.h"

#include "passes/analysis/effects.h"
#include "passes/quantize/word_values.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_gates = 60'000;

// Whether to do it once with a multiple of its term is as good as to do it for each of several cells.
bool is_sum(const Instruction& effect, const Module& module) {
  if (effect.op != Op::atomic) return false;
  const Op op = effect.combiner();
  const bool may_reorder = module.options.exact == 0 && effect.result()->type != f16;
  return op == Op::add || op == Op::sub || (may_reorder && (op == Op::fadd || op == Op::fsub));
}

bool is_idempotent(const Instruction& effect) {
  if (effect.op != Op::atomic) return effect.op == Op::store;
  return effect.combiner() == Op::or_ || has_any(effect.combiner(), from_lowest | from_highest);
}

class Slicer {
 public:
  Slicer(Builder& builder, const Instruction& loop, Strip strip, const std::vector<OwnWords>& owned,
         const CodedFields& coded, const WordOfRow& word)
      : b(builder),
        body(loop.body()),
        strip(strip),
        owned(owned),
        coded(coded),
        word(word),
        written(Effects::writes_of(loop)) {}

  // Gives the place of what could not be sliced, if anything.
  std::optional<Location> run() {
    for (const OwnWords& own : owned)
      cells.push_back(digits_of(b.load(i32, own.place(b, word.indices)), 0, strip.cell_bits()));
    slice(body, {b.truth(true), b.word(-1)});
    for (size_t k = 0; k < owned.size(); ++k) {
      Word bits(b, b.word(0));
      for (size_t digit = 0; digit < cells[k].size(); ++digit)
        bits = bits | (Word(b, cells[k][digit]) & strip.lowest_bits()) << digit;
      store_cells(b, owned[k], word, strip, bits);
    }
    return values.obstacle;
  }

 private:
  // The conditions around some code: those that the row shares, and a plane of the others.
  struct Way {
    Value *shared, *plane;
  };

  Values digits_of(Value* bits, int64_t first, int64_t count) {
    Values digits;
    for (int64_t k = 0; k < count; ++k) digits.push_back(Word(b, bits) >> (first + k));
    return digits;
  }

  Value* plane_of(Value* shared_truth) const { return gates.spread(shared_truth, {0, 1})[0]; }

  // One bit for each.
  Word cells_on(Way way) const {
    return word.covered_bits(strip) & strip.lowest_bits() & way.plane & plane_of(way.shared);
  }

  void slice(const Region& region, Way way) {
    for (const Instruction* each : region.body) {
      if (b.function.value_count() >= first_value + max_gates) values.give_up();
      if (values.obstacle) return;
      b.location = each->location;
      b.mode = each->mode;
      slice(*each, way);
    }
  }

  void slice(const Instruction& each, Way way) {
    const Module& module = b.function.module;
    if (each.op == Op::if_) return slice_branch(each, way);
    if (const Field* field = coded_field(each, coded, module)) return slice_access(each, *field, way);
    if (each.has_any(pure)) return values.compute(each);
    const bool is_failure = each.op == Op::fail || each.op == Op::check;
    if ((is_failure || each.op == Op::load || each.op == Op::store) && way.plane->is(UINT32_MAX) &&
        values.all_cells_share(each.operands))
      return run_if(way.shared, each);
    if (is_failure) return slice_failure(each, way);
    if (each.op == Op::load) return slice_load(each);
    if ((!is_sum(each, module) && !is_idempotent(each)) || (each.op == Op::atomic && used[each.result()->id]))
      return void(values.give_up());
    slice_effect(each, way);
  }

  void run_if(Value* condition, const Instruction& each) {
    Values zeros;
    for (const Value* result : each.results) zeros.push_back(b.constant(result->type, 0));
    values.copy.bind(
        each.results,
        b.branch(condition, [&] { return values.copy.clone(each).results; }, [&] { return zeros; }));
  }

  void slice_load(const Instruction& load) {
    if (values.all_cells_share(load.operands))
      values.copy.bind(load.result(), load_anywhere(b, load.result()->type, values.copy(load.reference())));
    else if (written.may_change(accessed_place(load)))
      values.give_up();
    else
      values.defer(load.result());
  }

  // A launch reports one failure, so the first cell's will do.
  void slice_failure(const Instruction& failure, Way way) {
    Word failing = cells_on(way);
    if (failure.op == Op::check) failing = failing & b.invert(values.planes_of(failure.condition())[0]);
    b.when(failing != 0, [&] {
      const Word below_first = failing - 1;
      Value* bit = b.apply(Op::popcount, ~failing & below_first);
      b.emit(failure.op, values.in_cell(failure.operands, bit), failure.immediates);
    });
  }

  // Does it once for all the cells that have the same operands.
  void slice_effect(const Instruction& effect, Way way) {
    const Word reached = cells_on(way);
    values.for_each_case(effect.operands, [&](Value* plane, Values operands) {
      const Word alike = reached & plane;
      b.when(alike != 0, [&] {
        if (Value*& term = operands.back(); is_sum(effect, b.function.module)) {
          Value* count = b.apply(Op::popcount, alike);
          term = term->type.is_float() ? b.apply(Op::fmul, term, b.make(Op::stof, term->type, {count}))
                                       : b.apply(Op::mul, term, b.resize(count, term->type, false));
        }
        Instruction& made = b.emit(effect.op, operands, effect.immediates);
        if (effect.op == Op::atomic) b.function.add_result(made, effect.result()->type);
      });
    });
  }

  void slice_branch(const Instruction& branch, Way way) {
    Value* condition = branch.condition();
    const bool is_shared = values.all_cells_share({condition});
    Value* plane = values.planes_of(condition)[0];
    for (bool holds : {true, false}) {
      if (values.obstacle) return;
      Value* test = is_shared ? values.copy(condition) : plane;
      Way inner = way;
      Value*& narrowed = is_shared ? inner.shared : inner.plane;
      narrowed = b.apply(Op::and_, narrowed, holds ? test : b.invert(test));
      slice(Branch(branch).arm(holds), inner);
    }
    for (size_t k = 0; k < branch.results.size() && !values.obstacle; ++k) {
      Value* result = branch.results[k];
      const Values sources = Cases::sources_of(result);
      if (values.all_cells_share(sources)) {
        values.copy.bind(result, b.make(Op::select, result->type, values.copy(sources)));
      } else if (WordValues::has_digits(result->type)) {
        const Planes yes = values.planes_of(sources[1]);
        values.sliced[result] = gates.choose(plane, yes, values.planes_of(sources[2]));
      } else {
        values.defer(result);
      }
    }
  }

  void slice_access(const Instruction& access, const Field& field, Way way) {
    const Place place = accessed_place(access);
    const Quantization& code = code_of(field);
    if (!place.steps.empty() || access.op == Op::update || code.cells_per_word != strip.cells)
      return void(values.give_up());
    const int64_t first = code.positions[place.offset / (field.element_size / std::ssize(code.positions))];
    const auto own = std::ranges::find_if(
        owned, [&](const OwnWords& each) { return std::ranges::count(each.accesses, &access) != 0; });
    Value* guard = place.guard != nullptr ? values.planes_of(place.guard)[0] : b.word(-1);
    if (access.op == Op::store) {
      if (own == owned.end()) return void(values.give_up());
      const Planes value = values.planes_of(access.value());
      const Word takes_part = Word(b, plane_of(way.shared)) & way.plane & guard;
      for (int64_t k = 0; k < code.bits; ++k) {
        Value*& digit = cells[own - owned.begin()][first + k];
        const Word kept = ~takes_part & digit;
        digit = kept | (takes_part & value[k]);
      }
      return;
    }
    Values digits = own != owned.end() ? Values(cells[own - owned.begin()].begin() + first,
                                                cells[own - owned.begin()].begin() + first + code.bits)
                                       : digits_of(read_cells(place, field), first, code.bits);
    for (Value*& digit : digits) digit = Word(b, digit) & guard;
    values.sliced[access.result()] = gates.natural(digits);
  }

  // A word's worth, from the cell that the word's cell 0 would read. One that is out of bounds is never used.
  Value* read_cells(const Place& place, const Field& field) {
    const std::optional<int64_t> distance = constant_difference(place.indices.back(), body.arguments.back());
    Values indices(place.indices.begin(), place.indices.end() - 1);
    if (!distance || !values.all_cells_share(indices)) return values.give_up()[0];
    const int id = field.pool.value_or(-1);
    const Field& words = b.function.module.fields[id];
    indices = values.copy(indices);
    const int64_t cell = *distance - field_of(place, b.function.module)->origin.back() - strip.shift;
    const auto skipped = static_cast<int64_t>(floor_div(cell, strip.cells));
    const int64_t shift = (cell - skipped * strip.cells) * strip.cell_bits();
    auto read = [&](int64_t step) {
      Values at = joined(indices, {Int(b, word.indices.back()) + step});
      for (size_t axis = 0; axis < at.size(); ++axis)
        at[axis] =
            max(min(Int(b, at[axis]), words.shape[axis] + (words.origin[axis] - 1)), words.origin[axis]);
      // Settings may leave it no element at all.
      Truth has_any(b, b.truth(true));
      for (const Size& extent : words.shape) has_any = has_any & (Int(b, b.word(extent)) > 0);
      return Word(b, b.load(i32, b.guarded(b.element(b.field(id), at), has_any)));
    };
    const Word low = read(skipped) >> shift;
    return shift == 0 ? low : low | read(skipped + 1) << (32 - shift);
  }

  Builder& b;
  const Region& body;
  Strip strip;
  const std::vector<OwnWords>& owned;
  const CodedFields& coded;
  const WordOfRow& word;
  const Effects written;
  const std::vector<bool> used = used_values(b.function);
  const size_t first_value = b.function.value_count();
  PlaneArithmetic gates{b};
  WordValues values{b, body, strip, word};
  std::vector<Values> cells;  // for each of `owned`, the digits of its cell
};

}  // namespace

std::optional<Strip> strip_to_slice(const Instruction& loop, const CodedFields& coded, const Module& module) {
  const std::optional<Strip> written = strip_for(loop, coded, module);
  return written ? written : strip_for(loop, coded, module, reads);
}

SlicedLoop build_sliced_loop(Function& kernel, const Instruction& loop, const CodedFields& coded) {
  const std::optional<Strip> strip = strip_to_slice(loop, coded, kernel.module);
  if (!strip) return {nullptr, loop.location};
  const std::vector<OwnWords> owned = own_words(loop, *strip, coded, kernel);
  Builder b(kernel);
  b.location = loop.location;
  Region& code = kernel.create(Op::if_)->body();
  std::optional<Location> obstacle;
  b.inside(code, [&] {
    for_each_word(b, loop, *strip, [&](const WordOfRow& word) {
      obstacle = Slicer(b, loop, *strip, owned, coded, word).run();
    });
  });
  return {obstacle ? nullptr : &code, obstacle.value_or(loop.location)};
}

}  // namespace tic::passes
