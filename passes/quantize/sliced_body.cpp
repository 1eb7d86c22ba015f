// A value is the same along a row, or follows from the last index, or comes from codes. The first two kinds
// are computed as they were, for the word's first cell. The second is also sliced where the third meets it.
#include "passes/quantize/sliced_body.h"

#include <unordered_set>

#include "ir/clone.h"
#include "passes/analysis/effects.h"
#include "passes/quantize/cases.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_gates = 60'000;
// A number with more values is worth slicing only if nothing narrows it.
constexpr Wide max_tabulated_values = 16;

bool is_count(const Instruction& effect) {
  return effect.op == Op::atomic && (effect.combiner() == Op::add || effect.combiner() == Op::sub);
}

// Whether to do it once is as good as to do it for each of several cells.
bool is_idempotent(const Instruction& effect) {
  if (effect.op != Op::atomic) return effect.op == Op::store || effect.op == Op::fail;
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
    Values indices = word.indices;
    indices.back() = word.first_index + word.first_cell;
    copy.bind(body.arguments, indices);
    positional.insert(body.arguments.back());
    for (const OwnWords& own : owned)
      cells.push_back(digits_of(b.load(i32, own.place(b, word.indices)), 0, strip.cell_bits()));
    slice(body, {b.truth(true), b.word(-1)});
    for (size_t k = 0; k < owned.size(); ++k) {
      Word bits(b, b.word(0));
      for (size_t digit = 0; digit < cells[k].size(); ++digit)
        bits = bits | (Word(b, cells[k][digit]) & strip.lowest_bits()) << digit;
      store_cells(b, owned[k], word, strip, bits);
    }
    return obstacle;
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

  Range range_of(Value* value) {
    return value->type.is_bool() ? Range{0, 1} : ranges.definition(value).range;
  }
  static bool has_digits(Type type) { return !type.is_float() && !type.is_ref() && type.bytes() <= 4; }

  Planes planes_of(Value* value) {
    if (auto known = sliced.find(value); known != sliced.end()) return known->second;
    if (!has_digits(value->type)) return give_up();
    if (cases.is_deferred(value)) return sliced[value] = cases.tabulate(value, range_of(value));
    if (value == body.arguments.back())
      return sliced[value] =
                 gates.indices(word.first_index, strip.cells, ranges.at(*body.body[0]).range(value));
    if (positional.contains(value)) return apply_gates(*value->definition) ? sliced[value] : give_up();
    // What is computed in a branch may be out of its range where that is not taken, and is then not used.
    return gates.spread(copy(value), range_of(value));
  }

  bool apply_gates(const Instruction& each) {
    std::vector<Planes> operands;
    for (Value* operand : each.operands) {
      if (!has_digits(operand->type)) return false;
      operands.push_back(planes_of(operand));
    }
    const std::optional<Planes> result =
        has_digits(each.result()->type) ? gates.apply(each, operands) : std::nullopt;
    if (result) sliced[each.result()] = *result;
    return result.has_value();
  }

  Planes give_up() {
    if (!obstacle) obstacle = b.location;
    return gates.natural({});
  }

  bool follows_codes(const Value* value) const {
    return cases.is_deferred(value) || (sliced.contains(value) && !positional.contains(value));
  }
  bool any_follows_codes(const Values& values) const {
    return std::ranges::any_of(values, [&](const Value* value) { return follows_codes(value); });
  }
  bool all_cells_share(const Values& values) const {
    return !any_follows_codes(values) &&
           std::ranges::none_of(values, [&](const Value* value) { return positional.contains(value); });
  }

  void slice_positions(const Values& values) {
    for (Value* value : values)
      if (positional.contains(value)) planes_of(value);
  }

  bool defer(Value* value) {
    slice_positions(Cases::sources_of(value));
    if (obstacle || !cases.defer(value)) return false;
    if (has_digits(value->type) && range_of(value).high - range_of(value).low < max_tabulated_values)
      planes_of(value);
    return true;
  }

  void slice(const Region& region, Way way) {
    for (const Instruction* each : region.body) {
      if (b.function.value_count() >= first_value + max_gates) give_up();
      if (obstacle) return;
      b.location = each->location;
      b.mode = each->mode;
      slice(*each, way);
    }
  }

  void slice(const Instruction& each, Way way) {
    if (each.op == Op::if_) return slice_branch(each, way);
    if (const Field* field = coded_field(each, coded, b.function.module))
      return slice_access(each, *field, way);
    if (each.op == Op::load) return slice_load(each, way);
    if (!each.has_any(pure)) return slice_effect(each, way);
    if (any_follows_codes(each.operands)) return slice_arithmetic(each);
    copy.clone(each);
    if (!all_cells_share(each.operands)) positional.insert(each.result());
  }

  void slice_arithmetic(const Instruction& each) {
    const bool stays_deferred =
        std::ranges::any_of(each.operands, [&](const Value* value) { return cases.is_deferred(value); });
    if (stays_deferred && defer(each.result())) return;
    if (!apply_gates(each) && !defer(each.result())) give_up();
  }

  void slice_load(const Instruction& load, Way way) {
    if (all_cells_share(load.operands)) {
      if (way.plane->is(UINT32_MAX)) return run_if(way.shared, load);
      return copy.bind(load.result(), load_anywhere(b, load.result()->type, copy(load.reference())));
    }
    if (written.may_change(accessed_place(load)) || !defer(load.result())) give_up();
  }

  // Does it once for all the cells that have the same operands.
  void slice_effect(const Instruction& effect, Way way) {
    if (!is_count(effect) && !is_idempotent(effect)) return void(give_up());
    if (effect.op == Op::atomic && used[effect.result()->id]) return void(give_up());
    if (!is_count(effect) && way.plane->is(UINT32_MAX) && all_cells_share(effect.operands))
      return run_if(way.shared, effect);
    slice_positions(effect.operands);
    if (obstacle) return;
    const Word reached = word.covered_bits(strip) & strip.lowest_bits() & way.plane & plane_of(way.shared);
    const bool has_few_cases = cases.for_each(effect.operands, [&](Value* plane, Values operands) {
      const Word cells = reached & plane;
      b.when(cells != 0, [&] {
        if (is_count(effect))
          operands.back() =
              Word(b, b.apply(Op::popcount, cells)).resized(operands.back()->type) * operands.back();
        Instruction& made = b.emit(effect.op, operands, effect.immediates);
        if (effect.op == Op::atomic) b.function.add_result(made, effect.result()->type);
      });
    });
    if (!has_few_cases) give_up();
  }

  Value* plane_of(Value* shared_truth) const { return gates.spread(shared_truth, {0, 1})[0]; }

  void run_if(Value* condition, const Instruction& each) {
    Values zeros;
    for (const Value* result : each.results) zeros.push_back(b.constant(result->type, 0));
    copy.bind(each.results,
              b.branch(condition, [&] { return copy.clone(each).results; }, [&] { return zeros; }));
  }

  void slice_branch(const Instruction& branch, Way way) {
    Value* condition = branch.condition();
    const bool is_shared = all_cells_share({condition});
    Value* plane = planes_of(condition)[0];
    for (bool holds : {true, false}) {
      if (obstacle) return;
      Value* test = is_shared ? copy(condition) : plane;
      Way inner = way;
      Value*& narrowed = is_shared ? inner.shared : inner.plane;
      narrowed = b.apply(Op::and_, narrowed, holds ? test : b.invert(test));
      slice(Branch(branch).arm(holds), inner);
    }
    for (size_t k = 0; k < branch.results.size() && !obstacle; ++k) {
      const Values arms{Branch(branch).then().yields[k], Branch(branch).otherwise().yields[k]};
      if (is_shared && all_cells_share(arms)) {
        copy.bind(branch.results[k], b.select(copy(condition), copy(arms[0]), copy(arms[1])));
      } else if (has_digits(arms[0]->type)) {
        const Planes yes = planes_of(arms[0]);
        sliced[branch.results[k]] = gates.choose(plane, yes, planes_of(arms[1]));
      } else if (!defer(branch.results[k])) {
        give_up();
      }
    }
  }

  void slice_access(const Instruction& access, const Field& field, Way way) {
    const Place place = accessed_place(access);
    const Quantization& code = code_of(field);
    if (!place.steps.empty() || access.op == Op::update || code.cells_per_word != strip.cells)
      return void(give_up());
    const int64_t first = code.positions[place.offset / (field.element_size / std::ssize(code.positions))];
    const auto own = std::ranges::find_if(
        owned, [&](const OwnWords& each) { return std::ranges::count(each.accesses, &access) != 0; });
    Value* guard = place.guard != nullptr ? planes_of(place.guard)[0] : b.word(-1);
    if (access.op == Op::store) {
      if (own == owned.end()) return void(give_up());
      const Planes value = planes_of(access.value());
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
    sliced[access.result()] = gates.natural(digits);
  }

  // A word's worth, from the cell that the word's cell 0 would read. One that is out of bounds is never used.
  Value* read_cells(const Place& place, const Field& field) {
    const std::optional<int64_t> distance = constant_difference(place.indices.back(), body.arguments.back());
    Values indices(place.indices.begin(), place.indices.end() - 1);
    if (!distance || !all_cells_share(indices)) return give_up()[0];
    const int id = field.pool.value_or(-1);
    const Field& words = b.function.module.fields[id];
    indices = copy(indices);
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
  Cloner copy{b};
  Ranges ranges;
  std::unordered_set<const Value*> positional;
  SlicedValues sliced;
  Cases cases{b, sliced, copy};
  std::vector<Values> cells;  // for each of `owned`, the digits of its cell
  std::optional<Location> obstacle;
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
