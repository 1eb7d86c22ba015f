#include "passes/quantize/settle_bounds.h"

#include "ir/clone.h"
#include "ir/rewriter.h"
#include "passes/analysis/affine.h"
#include "passes/optimize/optimize.h"
#include "passes/quantize/sliced_body.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t max_distance = 1 << 20;

// The values of one of the loop's indices for which an access is in bounds.
struct Span {
  bool operator==(const Span&) const = default;

  size_t axis;
  int64_t first;
  Size count;
};

// An access under a condition may rightly be out of bounds for some indices, unless it is of the loop's own
// cell.
std::vector<Span> spans_of(const Instruction& loop, const CodedFields& coded, const Module& module) {
  std::vector<Span> spans;
  const Values& own = loop.body().arguments;
  walk(loop.body(), [&](const Instruction& access) {
    if (coded_field(access, coded, module) == nullptr) return;
    const Place place = accessed_place(access);
    if (place.guard == nullptr || place.indices.size() != own.size()) return;
    const Field& field = *field_of(place, module);
    for (size_t axis = 0; axis < own.size(); ++axis) {
      const int64_t distance = constant_difference(place.indices[axis], own[axis]).value_or(max_distance);
      if (distance != 0 && (std::abs(distance) >= max_distance || access.parent != &loop.body())) continue;
      const Span span{axis, field.origin[axis] - distance, field.shape[axis]};
      if (std::ranges::count(spans, span) == 0) spans.push_back(span);
    }
  });
  return spans;
}

// Both loops always stand, and one is empty: a branch on device data would make the host wait.
void add_copy_within(Builder& b, Instruction& loop, const std::vector<Span>& spans) {
  const ParallelLoop original(loop);
  Values lows = original.lows(), highs = original.highs();
  Truth fits(b, b.truth(true));
  for (const Span& span : spans) {
    const Int end = Int(b, b.word(span.count)) + span.first;
    fits = fits & (Int(b, original.low(span.axis)) >= span.first);
    fits = fits & (Int(b, original.high(span.axis)) <= end);
  }
  original.high(0) = b.select(fits, lows[0], highs[0]);
  highs[0] = b.select(fits, highs[0], lows[0]);
  // This only shows the analyses that nothing near the end wraps.
  for (const Span& span : spans) highs[span.axis] = max(Int(b, highs[span.axis]), span.first);
  for (const Span& span : spans) {
    lows[span.axis] = max(Int(b, lows[span.axis]), span.first);
    highs[span.axis] = min(Int(b, highs[span.axis]), Int(b, b.word(span.count)) + span.first);
  }
  Cloner(b).clone(loop).operands = joined(lows, highs);
  b.insert(loop);
}

}  // namespace

void settle_bounds(Function& kernel, const CodedFields& coded) {
  const bool has_copies = expand_each(kernel, [&](Rewriter& b, Instruction& loop) {
    if (loop.op != Op::parallel_for || !strip_to_slice(loop, coded, kernel.module)) return false;
    const std::vector<Span> spans = spans_of(loop, coded, kernel.module);
    if (!spans.empty()) add_copy_within(b, loop, spans);
    return !spans.empty();
  });
  if (!has_copies) return;
  simplify(kernel);
  canonicalize(kernel);
  simplify(kernel);
}

}  // namespace tic::passes
