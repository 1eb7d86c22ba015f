// A value is the same along a row, or follows from the last index, or comes from codes. The first two kinds
// are computed as they were, for the word's first cell, and only the second may not be spread over the word.
#include "passes/quantize/sliced_body.h"

#include <unordered_set>

#include "ir/clone.h"
#include "passes/quantize/bit_planes.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t max_gates = 20'000;

class Slicer {
 public:
  Slicer(Builder& builder, const Instruction& loop, Strip strip, const std::vector<OwnWords>& owned,
         const CodedFields& coded, const WordOfRow& word)
      : b(builder), body(loop.body()), strip(strip), owned(owned), coded(coded), word(word) {}

  bool run() {
    Values indices = word.indices;
    indices.back() = word.first_index + word.first_cell;
    copy.bind(body.arguments, indices);
    positional.insert(body.arguments.back());
    for (const OwnWords& own : owned)
      cells.push_back(digits_of(b.load(i32, own.place(b, word.indices)), 0, strip.cell_bits()));
    slice(body, {b.truth(true), b.word(-1)});
    const int64_t lowest_bits = UINT32_MAX / ((int64_t{1} << strip.cell_bits()) - 1);
    for (size_t k = 0; k < owned.size(); ++k) {
      Word bits(b, b.word(0));
      for (size_t digit = 0; digit < cells[k].size(); ++digit)
        bits = bits | (Word(b, cells[k][digit]) & lowest_bits) << digit;
      store_cells(b, owned[k], word, strip, bits);
    }
    return is_possible;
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

  Planes planes_of(Value* value) {
    if (auto known = sliced.find(value); known != sliced.end()) return known->second;
    if (positional.contains(value) || value->type.is_float() || value->type.bytes() > 4) return give_up();
    if (value->type.is_bool() || value->is_constant()) return gates.spread(copy(value), {0, 1});
    // What is computed in a branch may be out of its range where that is not taken, and is then not used.
    return gates.spread(copy(value), ranges.definition(value).range);
  }

  Planes give_up() {
    is_possible = false;
    return gates.natural({});
  }

  bool has_any_in(const Values& values, const auto& set) const {
    return std::ranges::any_of(values, [&](const Value* value) { return set.contains(value); });
  }

  void slice(const Region& region, Way way) {
    for (const Instruction* each : region.body) {
      is_possible &= b.function.value_count() < first_value + max_gates;
      if (!is_possible) return;
      b.location = each->location;
      b.mode = each->mode;
      slice(*each, way);
    }
  }

  void slice(const Instruction& each, Way way) {
    if (each.op == Op::if_) return slice_branch(each, way);
    if (const Field* field = coded_field(each, coded, b.function.module))
      return slice_access(each, *field, way);
    if (has_any_in(each.operands, sliced)) {
      std::vector<Planes> operands;
      std::optional<Planes> result;
      if (each.has_any(pure) && !each.result()->type.is_ref()) {
        for (Value* operand : each.operands) operands.push_back(planes_of(operand));
        result = gates.apply(each, operands);
      }
      const Planes planes = result ? *result : give_up();
      if (is_possible) sliced[each.result()] = planes;
    } else if (each.has_any(pure)) {
      copy.clone(each);
      if (has_any_in(each.operands, positional)) positional.insert(each.result());
    } else if (may_run_for_the_word(each, way.plane->is(UINT32_MAX))) {
      run_if(way.shared, each);
    } else {
      give_up();
    }
  }

  bool may_run_for_the_word(const Instruction& each, bool runs_in_all_cells) const {
    if (each.op != Op::load) return each.op == Op::fail && runs_in_all_cells;
    return !positional.contains(each.reference()) &&
           (runs_in_all_cells || is_always_in_bounds(accessed_place(each), b.function.module));
  }

  void run_if(Value* condition, const Instruction& each) {
    Values zeros;
    for (const Value* result : each.results) zeros.push_back(b.constant(result->type, 0));
    copy.bind(each.results,
              b.branch(condition, [&] { return copy.clone(each).results; }, [&] { return zeros; }));
  }

  void slice_branch(const Instruction& branch, Way way) {
    Value* condition = branch.condition();
    const bool is_shared = !sliced.contains(condition);
    Value* plane = planes_of(condition)[0];
    for (bool holds : {true, false}) {
      if (!is_possible) return;
      Value* test = is_shared ? copy(condition) : plane;
      Way inner = way;
      Value*& narrowed = is_shared ? inner.shared : inner.plane;
      narrowed = b.apply(Op::and_, narrowed, holds ? test : b.invert(test));
      slice(Branch(branch).arm(holds), inner);
    }
    for (size_t k = 0; k < branch.results.size() && is_possible; ++k) {
      const Values arms{Branch(branch).then().yields[k], Branch(branch).otherwise().yields[k]};
      if (is_shared && !has_any_in(arms, sliced) && !has_any_in(arms, positional)) {
        copy.bind(branch.results[k], b.select(copy(condition), copy(arms[0]), copy(arms[1])));
        continue;
      }
      const Planes yes = planes_of(arms[0]);
      sliced[branch.results[k]] = gates.choose(plane, yes, planes_of(arms[1]));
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
      const Word takes_part = Word(b, gates.spread(way.shared, {0, 1})[0]) & way.plane & guard;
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
    if (!distance || has_any_in(indices, positional) || has_any_in(indices, sliced)) return give_up()[0];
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
  const size_t first_value = b.function.value_count();
  PlaneArithmetic gates{b};
  Cloner copy{b};
  Ranges ranges;
  std::unordered_set<const Value*> positional;
  std::unordered_map<const Value*, Planes> sliced;
  std::vector<Values> cells;  // for each of `owned`, the digits of its cell
  bool is_possible = true;
};

}  // namespace

const Region* build_sliced_loop(Function& kernel, const Instruction& loop, const CodedFields& coded) {
  const std::optional<Strip> strip = strip_for(loop, coded, kernel.module);
  if (!strip) return nullptr;
  const std::vector<OwnWords> owned = own_words(loop, *strip, coded, kernel);
  Builder b(kernel);
  b.location = loop.location;
  Region& code = kernel.create(Op::if_)->body();
  bool is_sliced = false;
  b.inside(code, [&] {
    for_each_word(b, loop, *strip, [&](const WordOfRow& word) {
      is_sliced = Slicer(b, loop, *strip, owned, coded, word).run();
    });
  });
  return is_sliced ? &code : nullptr;
}

}  // namespace tic::passes
