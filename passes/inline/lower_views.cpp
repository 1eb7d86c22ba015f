#include <numeric>

#include "passes/analysis/place.h"
#include "passes/analysis/viewed_place.h"
#include "passes/inline/inline.h"
#include "passes/support/bit_span.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t max_positions = 256;

// An item that is all scalars of one type is a run of those.
ViewedItem smallest_repeat(const ViewedItem& item) {
  if (item.scalars.empty()) return item;
  Type type = item.scalars[0].second;
  bool is_run = std::ssize(item.scalars) * type.bytes() == item.size &&
                std::ranges::all_of(item.scalars, [&](const auto& scalar) { return scalar.second == type; });
  return is_run ? ViewedItem{type.bytes(), {{0, type}}} : item;
}

int64_t floor_remainder(int64_t a, int64_t b) { return (a % b + b) % b; }

// The window is a run of cells. The access's position in its cell is one of a few, and each has its own code.
class ViewAccess {
 public:
  ViewAccess(Rewriter& b, Instruction& access, ViewedPlace viewed)
      : b(b),
        access(access),
        place(std::move(viewed)),
        cell(smallest_repeat(b.function.module.viewed_items[place.views[0]->id()])),
        type(Access(access).type()),
        fixed(place.offset),
        grain(cell.size) {
    for (auto [value, stride] : terms_of(place)) {
      if (value->is_constant()) {
        fixed += value->signed_bits() * stride;
        continue;
      }
      terms.emplace_back(value, stride);
      grain = std::gcd(grain, stride);
    }
  }

  void lower() {
    int64_t positions = cell.size / grain;
    if (positions > max_positions)
      refuse("an index into memory of another type can choose among at most " +
             std::to_string(max_positions) +
             " places in a struct of mixed scalars; index a member of that struct instead");
    int64_t first = floor_remainder(fixed, grain);
    Word grains(b, b.word((fixed - first) / grain));
    for (auto [value, stride] : terms) grains = grains + Word(b, value) * (stride / grain);
    Word number = grains / positions, position = grains % positions;
    Values result = zeros();
    Truth is_inside = b.function.module.options.checks_bounds != 0 ? in_bounds() : Truth(b, b.truth(true));
    for (int64_t k = 0; k < positions; ++k)
      result = b.branch(
          is_inside & (position == k), [&] { return perform(number, first + k * grain); },
          [&] { return result; });
    b.replace(access, result);
  }

 private:
  [[noreturn]] void refuse(const std::string& text) const {
    throw SourceError(access.location ? access.location : b.function.location, text);
  }

  Values zeros() const { return access.results.empty() ? Values{} : Values{b.constant(type, 0)}; }

  // The scalars that hold bytes from `start` of a cell on: which cell from that one, and where in it.
  void for_each_holder(int64_t start, const std::function<void(int64_t, int64_t, Type)>& visit) const {
    for (int64_t next = 0; next * cell.size < start + type.bytes(); ++next)
      for (auto [offset, held] : cell.scalars)
        if (int64_t at = next * cell.size + offset;
            at < start + type.bytes() && at + held.bytes() > start && held.is_ref() == type.is_ref())
          visit(next, offset, held);
  }

  // In a union, words lie under each reference.
  bool overlaps_bare_reference(int64_t start) const {
    return std::ranges::any_of(cell.scalars, [&](const auto& scalar) {
      auto [offset, held] = scalar;
      return held.is_ref() && offset < start + type.bytes() && start < offset + held.bytes() &&
             std::ranges::count(cell.scalars, std::pair(offset, i32)) == 0;
    });
  }

  Truth in_bounds() const {
    Truth all(b, b.truth(true));
    Word length(b, b.word(place.window->length()));
    int64_t stride = place.window->stride();
    for (const Instruction* view : place.views) {
      Word rest = length - min(length, view->index());
      length = rest * std::exchange(stride, view->stride()) / view->stride();
    }
    for (const Instruction* step : place.steps) all = all & (Word(b, step->index()) < step->length());
    return all & (place.position < length);
  }

  Values perform(Word number, int64_t start) {
    BitSpan span{b, type, 8 * type.bytes(), false, b.function.module.options.has_gradients != 0};
    int64_t cells = place.window->stride() * place.window->length() / cell.size;
    for_each_holder(start, [&](int64_t next, int64_t offset, Type held) {
      Value* holder = b.make(Op::index, ref, {place.window->reference(), number + next}, {cell.size, cells});
      span.pieces.push_back({b.member(holder, offset), held, 8 * (next * cell.size + offset - start)});
    });
    if (span.is_own_scalar()) return repeat_at(b, access, span.pieces[0].place);
    if (type.is_ref() || overlaps_bare_reference(start))
      refuse("a pointer or a reference has no bits in kernels, so a cast cannot reach one; use its own type");
    if (access.op == Op::load) return {span.read()};
    if (access.op == Op::store_piece) {
      span.write_pieces(access.value());
      return zeros();
    }
    bool is_shared = b.function.kind != FunctionKind::kernel || access.enclosing(Op::parallel_for) != nullptr;
    if (access.op != Op::store)
      return {span.update(is_shared, [&](Value* old) { return updated_value(b, access, old); })};
    span.write(access.value(), is_shared);
    return {};
  }

  Rewriter& b;
  Instruction& access;
  ViewedPlace place;
  ViewedItem cell;
  Type type;
  int64_t fixed, grain;  // the offset in the window is `fixed` plus the terms, which are multiples of `grain`
  std::vector<std::pair<Value*, int64_t>> terms;
};

}  // namespace

bool lower_views(Function& function) {
  if (function.module.viewed_items.empty()) return false;
  return expand_each(function, [](Rewriter& rewriter, Instruction& access) {
    std::optional<ViewedPlace> place =
        is_place_access(access) ? viewed_place_of(access.reference()) : std::nullopt;
    if (!place) return false;
    ViewAccess(rewriter, access, std::move(*place)).lower();
    return true;
  });
}

}  // namespace tic::passes
