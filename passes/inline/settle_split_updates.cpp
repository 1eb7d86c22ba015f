#include "ir/rewriter.h"
#include "passes/analysis/contention.h"
#include "passes/inline/inline.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;

bool settle_split_updates(Function& function) {
  if (!contains_op(function.body, Op::store_piece)) return false;
  std::unordered_set<const Instruction*> contended = contended_atomics(function);
  return expand_each(function, [&](Rewriter& rewriter, Instruction& piece) {
    if (piece.op != Op::store_piece) return false;
    if (contended.contains(&piece))
      throw SourceError(
          piece.location ? piece.location : function.location,
          "this update cannot be atomic, since its bits lie in several stored scalars, and other "
          "iterations may reach them; make it its union's first member, keep a bit-field within "
          "32 bits, or write 'x = x + y' if no two iterations share it");
    make_plain(rewriter, piece);
    return true;
  });
}

}  // namespace tic::passes
