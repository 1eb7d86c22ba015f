// The rows are like lanes that are written out one by one: what is the same for all of them is computed once,
// and a loop or a branch that they take together stays one.
#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/vectorize/lane_shapes.h"
#include "passes/support/groups.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int sharing_rows = 4, crossing_rows = 8, min_rows = 32;
constexpr size_t max_jammed = 400, max_totals = 2;

// How many rows should run together: some if they share the vectors that an inner loop reads, and more if an
// access runs across them, so that they share its cache lines.
int rows_to_jam(const Instruction& loop) {
  const Region& body = loop.body();
  ParallelLoop parallel(loop);
  size_t length = count_with_callees(body), rank = parallel.rank();
  if (rank < 2 || parallel.constant_extent(rank - 2).value_or(min_rows) < min_rows ||
      length * sharing_rows > max_jammed)
    return 1;
  LaneShapes by_row(body, rank - 2), by_lane(body);
  bool is_plain = true, shares = false, crosses = false, runs_along = false;
  walk(body, [&](const Instruction& each) {
    if (each.op == Op::loop) {
      auto varies = [&](const Value* value) { return by_lane(value).varying; };
      is_plain &= by_row.exits_together(each) && by_lane.exits_together(each) &&
                  std::cmp_less_equal(std::ranges::count_if(each.body().arguments, varies), max_totals);
    } else if (each.op == Op::read || each.op == Op::write) {
      LaneShape row = by_row(each.index()), lane = by_lane(each.index());
      const Instruction* inner = each.enclosing(Op::loop);
      shares |= row.is_uniform() && !lane.is_uniform() && inner != nullptr && body.contains(*inner);
      crosses |= row.is_consecutive() && !lane.is_uniform() && !lane.is_consecutive();
      runs_along |= lane.is_consecutive() && !row.is_uniform();
    } else {
      is_plain &= only_computes(each) || each.op == Op::if_ || each.op == Op::break_if || each.op == Op::fail;
    }
  });
  if (!is_plain || (!shares && !(crosses && runs_along))) return 1;
  return crosses && length * crossing_rows <= max_jammed ? crossing_rows : sharing_rows;
}

class Jammer {
 public:
  Jammer(Builder& b, const Instruction& loop, int rows)
      : b(b),
        loop(loop),
        axis(ParallelLoop(loop).rank() - 2),
        shapes(loop.body(), axis),
        copies(rows, Cloner(b)) {}

  // `indices` are those of the first row.
  Values run(Values indices) {
    Word first(b, indices[axis]);
    for (int row = 0; row < std::ssize(copies); ++row) {
      indices[axis] = first + row;
      copies[row].bind(loop.body().arguments, indices);
    }
    jam(loop.body());
    Values totals = reduction_identities(b, loop);
    for (Cloner& copy : copies) totals = combine_reductions(b, loop, totals, copy(loop.body().yields));
    return totals;
  }

 private:
  size_t copies_of(const Value* value) const { return shapes(value).is_uniform() ? 1 : copies.size(); }

  // Each of `values` once, or for each row, as the matching one of `like` is.
  Values spread(const Values& like, const Values& values) {
    Values all;
    for (size_t k = 0; k < like.size(); ++k)
      for (size_t row = 0; row < copies_of(like[k]); ++row) all.push_back(copies[row](values[k]));
    return all;
  }

  void bind(const Values& originals, const Values& spread) {
    auto next = spread.begin();
    for (const Value* original : originals) {
      for (size_t row = 0; row < copies.size(); ++row)
        copies[row].bind(original, next[static_cast<int>(row % copies_of(original))]);
      next += static_cast<int>(copies_of(original));
    }
  }

  void jam(const Region& region) {
    for (const Instruction* each : region.body) {
      b.location = each->location;
      if (each->op == Op::loop) {
        jam_loop(*each);
      } else if (each->op == Op::break_if) {
        b.break_if(copies[0](each->condition()), spread(Exit(*each).loop().results, each->values()));
      } else if (each->op == Op::if_ && shapes(each->condition()).is_uniform()) {
        jam_branch(*each);
      } else if (each->op == Op::any_lane) {
        Truth in_any_row(b, b.truth(false));
        for (Cloner& copy : copies) in_any_row = in_any_row | copy(each->operand());
        bind(each->results, {b.make(Op::any_lane, boolean, {in_any_row})});
      } else if (each->results.size() == 1 && each->regions.empty() && shapes(each->result()).is_uniform()) {
        bind(each->results, copies[0].clone(*each).results);
      } else {
        repeat(*each);
      }
    }
  }

  // All rows make the access, so it is in bounds for each, and their indices differ by a constant without
  // wrapping.
  void repeat(const Instruction& instruction) {
    for (int row = 0; row < std::ssize(copies); ++row) {
      Instruction& copy = copies[row].clone(instruction);
      if (!instruction.has_any(reads | writes) || shapes(instruction.index()).varying) continue;
      copy.index() = copies[0](instruction.index());
      copy.offset() += int64_t{row} * shapes(instruction.index()).stride * Access(instruction).type().bytes();
    }
  }

  void jam_loop(const Instruction& inner) {
    const Region& body = inner.body();
    bind(inner.results, b.loop(spread(body.arguments, inner.operands), [&](const Values& carried) {
      bind(body.arguments, carried);
      jam(body);
      return spread(body.arguments, body.yields);
    }));
  }

  void jam_branch(const Instruction& branch) {
    auto arm = [&](bool holds) {
      return [&, holds] {
        jam(Branch(branch).arm(holds));
        return spread(branch.results, Branch(branch).arm(holds).yields);
      };
    };
    bind(branch.results, b.branch(copies[0](branch.condition()), arm(true), arm(false)));
  }

  Builder& b;
  const Instruction& loop;
  size_t axis;
  LaneShapes shapes;
  std::vector<Cloner> copies;
};

Values run_jammed(Builder& b, const Instruction& loop, int rows) {
  ParallelLoop parallel(loop);
  size_t axis = parallel.rank() - 2;
  Values lows = parallel.lows(), highs = parallel.highs();
  Word bundles = Word(b, axis_extents(b, loop)[axis]) / rows;
  lows[axis] = b.word(0);
  highs[axis] = bundles;
  Values totals = build_parallel_loop(b, loop, lows, highs, [&](Values indices) {
    indices[axis] = Word(b, indices[axis]) * rows + parallel.low(axis);
    return Jammer(b, loop, rows).run(indices);
  });
  if (parallel.constant_extent(axis).value_or(1) % rows == 0) return totals;
  lows[axis] = bundles * rows + parallel.low(axis);
  Values rest = build_parallel_loop(b, loop, lows, parallel.highs(), [&](const Values& indices) {
    return Cloner(b).splice(loop.body(), indices);
  });
  return combine_reductions(b, loop, totals, rest);
}

}  // namespace

bool jam_rows(Function& function) {
  return expand_each(function, [&](Rewriter& rewriter, Instruction& loop) {
    int rows = is_plain_parallel_loop(loop) ? rows_to_jam(loop) : 1;
    if (rows == 1) return false;
    function.module.remark(loop.location, "several rows run together, and share what they load");
    rewriter.replace(loop, run_jammed(rewriter, loop, rows));
    return true;
  });
}

}  // namespace tic::passes
