#include "ir/arithmetic.h"
#include "passes/analysis/path_sets.h"
#include "passes/analysis/place.h"
#include "passes/inline/inline.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// For one access, and for all of one local's.
constexpr int64_t max_branches_per_access = 16, max_branches_per_local = 1024;

int64_t choice_count(const Place& place) {
  int64_t count = 1;
  for (const Instruction* step : place.steps) count *= step->length();
  return count;
}

}  // namespace

bool expand_small_indexing(Function& function) {
  std::unordered_map<const Instruction*, int64_t> branches_by_local;
  walk(function.body, [&](const Instruction& access) {
    if (!is_place_access(access)) return;
    Place place = accessed_place(access);
    if (place.local() == nullptr || place.steps.empty()) return;
    // One access with too many choices keeps the local in memory, and branches for the others gain nothing.
    int64_t count = choice_count(place);
    const Instruction* group = place.local()->enclosing(Op::parallel_for);
    bool is_filled_together =
        group != nullptr && access.has_any(writes) && access.enclosing(Op::parallel_for) != group;
    bool stays = (count > max_branches_per_access || is_filled_together) && !place.type.is_ref();
    branches_by_local[place.local()] += stays ? max_branches_per_local + 1 : count;
  });
  return expand_each(function, [&](Rewriter& rewriter, Instruction& access) {
    if (!is_place_access(access)) return false;
    Place place = accessed_place(access);
    if (place.steps.empty() || (place.local() == nullptr && place.root->made_by(Op::table) == nullptr))
      return false;
    int64_t count = choice_count(place);
    bool is_small =
        count <= max_branches_per_access && branches_by_local[place.local()] <= max_branches_per_local;
    if (place.type.is_ref() ? count > static_cast<int64_t>(max_paths) : !is_small) return false;
    Word tag(rewriter, rewriter.word(0));
    for (const Instruction* step : place.steps) tag = tag * step->length() + step->index();
    bool checks_bounds = function.module.options.checks_bounds != 0;
    if (checks_bounds)
      for (const Instruction* step : place.steps)
        tag = select(Word(rewriter, step->index()) < step->length(), tag, -1);
    distribute(rewriter, access, tag, count, checks_bounds, std::identity(), [&](int64_t number) {
      int64_t offset = place.offset;
      for (auto step = place.steps.rbegin(); step != place.steps.rend(); number /= (*step++)->length())
        offset += number % (*step)->length() * (*step)->stride();
      return rewriter.member(place.root, offset);
    });
    return true;
  });
}

}  // namespace tic::passes
