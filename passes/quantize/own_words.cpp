#include "passes/quantize/own_words.h"

#include <bit>

#include "passes/analysis/bounds.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

using Offsets = std::vector<std::optional<int64_t>>;

// From the loop's indices to the place's, which have its rank. The last counts from the field's origin.
Offsets offsets_of(const Place& place, const Instruction& loop, const Module& module) {
  Offsets offsets;
  for (size_t axis = 0; axis < place.indices.size(); ++axis)
    offsets.push_back(constant_difference(place.indices[axis], loop.body().arguments[axis]));
  if (std::optional<int64_t>& last = offsets.back()) *last -= field_of(place, module)->origin.back();
  return offsets;
}

bool is_in_bounds_throughout(const Instruction& access, const Instruction& loop, Function& kernel) {
  Place place = place_of(access.reference());
  if (access.parent == &loop.body() && place.guard == nullptr) return true;
  const Values& own = loop.body().arguments;
  for (size_t axis = 0; axis < own.size(); ++axis)
    if (constant_difference(place.indices[axis], own[axis]) != 0) return false;
  place.indices = own;
  place.steps.clear();
  return Bounds(kernel).of_place(*loop.body().body.front(), place).empty();
}

std::optional<OwnWords> own_cell_of(const Instruction& write, const std::vector<const Instruction*>& accesses,
                                    const Instruction& loop, Strip strip, Function& kernel) {
  const Place written = place_of(write.reference());
  if (written.indices.size() != loop.body().arguments.size()) return std::nullopt;
  const Offsets offsets = offsets_of(written, loop, kernel.module);
  if (std::ranges::count(offsets, std::optional<int64_t>()) != 0 || offsets.back() != strip.shift)
    return std::nullopt;
  OwnWords own{};
  for (size_t axis = 0; axis + 1 < offsets.size(); ++axis) own.offsets.push_back(offsets[axis].value_or(0));
  for (const Instruction* access : accesses) {
    const Offsets other = offsets_of(place_of(access->reference()), loop, kernel.module);
    bool is_apart = false;
    for (size_t axis = 0; axis < other.size(); ++axis)
      is_apart |= other[axis] && other[axis] != offsets[axis];
    if (other == offsets)
      own.accesses.push_back(access);
    else if (!is_apart || access->has_any(writes))
      return std::nullopt;
  }
  auto shows_bounds = [&](const Instruction* access) {
    return is_in_bounds_throughout(*access, loop, kernel);
  };
  return std::ranges::any_of(own.accesses, shows_bounds) ? std::optional(own) : std::nullopt;
}

// The lowest `count` bits, of up to 32.
Word ones(const Int& count) {
  return select(count < 32, ~(Word(count.builder(), count.like(-1)) << Word(count)), -1);
}

}  // namespace

const Field* coded_field(const Instruction& access, const CodedFields& coded, const Module& module) {
  if (!is_place_access(access)) return nullptr;
  const Instruction* storage = place_of(access.reference()).root->made_by(Op::field);
  auto found = storage != nullptr ? coded.find(storage->id()) : coded.end();
  return found != coded.end() ? &module.fields[found->second] : nullptr;
}

std::optional<Strip> strip_for(const Instruction& loop, const CodedFields& coded, const Module& module,
                               unsigned use) {
  std::optional<Strip> widest;
  if (!is_plain_parallel_loop(loop) || !loop.results.empty()) return widest;
  walk(loop.body(), [&](const Instruction& access) {
    const Field* field = access.has_any(use) ? coded_field(access, coded, module) : nullptr;
    if (field == nullptr) return;
    const Place place = place_of(access.reference());
    const int64_t cells = code_of(*field).cells_per_word;
    std::optional<int64_t> distance = constant_difference(place.indices.back(), loop.body().arguments.back());
    if (distance && cells > (widest ? widest->cells : 1))
      widest = {cells, *distance - field_of(place, module)->origin.back()};
  });
  return widest;
}

Value* OwnWords::place(Builder& b, Values indices) const {
  for (size_t axis = 0; axis < offsets.size(); ++axis) indices[axis] = Int(b, indices[axis]) + offsets[axis];
  return b.element(b.field(words), indices);
}

std::vector<OwnWords> own_words(const Instruction& loop, Strip strip, const CodedFields& coded,
                                Function& kernel) {
  std::map<int, std::vector<const Instruction*>> by_words;
  walk(loop.body(), [&](const Instruction& access) {
    const Field* field = coded_field(access, coded, kernel.module);
    if (field != nullptr && code_of(*field).cells_per_word == strip.cells)
      by_words[field->pool.value_or(-1)].push_back(&access);
  });
  std::vector<OwnWords> found;
  for (const auto& [words, accesses] : by_words) {
    auto write =
        std::ranges::find_if(accesses, [](const Instruction* access) { return access->has_any(writes); });
    if (write == accesses.end()) continue;
    if (std::optional<OwnWords> own = own_cell_of(**write, accesses, loop, strip, kernel))
      found.emplace_back(*own).words = words;
  }
  return found;
}

void for_each_word(Builder& b, const Instruction& loop, Strip strip,
                   const std::function<void(const WordOfRow&)>& body) {
  Values lows = ParallelLoop(loop).lows(), highs = ParallelLoop(loop).highs();
  auto is_aligned = [&](const Value* end) {
    return end->is_constant() && (end->signed_bits() + strip.shift) % strip.cells == 0;
  };
  const bool starts_whole = is_aligned(lows.back()), ends_whole = is_aligned(highs.back());
  const int64_t log = std::countr_zero(static_cast<uint64_t>(strip.cells));
  const Int low(b, lows.back()), high(b, highs.back());
  const Int first_word = (low + strip.shift) >> log, last_word = (high + (strip.shift - 1)) >> log;
  lows.back() = first_word;
  highs.back() = select(low < high, last_word + 1, first_word);
  build_parallel_loop(b, loop, lows, highs, [&](const Values& indices) {
    const Int first = Int(b, indices.back()) * strip.cells - strip.shift;
    body({indices, first, starts_whole ? Int(b, b.word(0)) : max(low - first, 0),
          ends_whole ? Int(b, b.word(strip.cells)) : min(high - first, strip.cells)});
    return Values{};
  });
}

Word WordOfRow::covered_bits(Strip strip) const {
  const Word below_end = ones(end * strip.cell_bits());
  return below_end & ~ones(first_cell * strip.cell_bits());
}

void store_cells(Builder& b, const OwnWords& own, const WordOfRow& word, Strip strip, Value* bits) {
  Value* place = own.place(b, word.indices);
  const Word covered = word.covered_bits(strip);
  const Word kept = ~covered & b.load(i32, place);
  b.store(place, kept | (covered & bits));
}

}  // namespace tic::passes
