#include "passes/gradients/checkpoints/budget.h"

#include <algorithm>

#include "passes/gradients/checkpoints/schedule.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t mebibyte = 1 << 20, default_budget = 64 * mebibyte;
// Enough for 32,768 trips. Without a stated budget a loop gets them whatever their size.
constexpr int64_t default_least_slots = 16, least_slots = 2;
// What a loop or the log gets, against a single copy of an array.
constexpr int64_t loop_weight = 8;
// A launch's storage is one buffer, and many GPUs bind at most 128 MiB. To stay below that, a loop may run
// up to 15 more trips from each checkpoint.
constexpr int64_t portable_bytes = 127 * mebibyte, most_stride_bits = 4;
// A log takes more than this only from a stated budget.
constexpr int64_t most_log_bytes = 1024 * mebibyte;

int64_t budget_of(const Module& module) {
  return module.options.checkpoint_mebibytes != 0 ? module.options.checkpoint_mebibytes * mebibyte
                                                  : default_budget;
}

std::string in_mebibytes(int64_t bytes) { return std::to_string((bytes + mebibyte - 1) / mebibyte) + " MiB"; }

class Budget {
 public:
  Budget(Module& module, Location location, std::deque<Claim>& claims, LogClaim& log)
      : module(module), location(location), claims(claims), log(log) {
    for (Claim& claim : claims) {
      int64_t arrays =
          claim.per_launch.bytes == 0 ? 0 : std::max<int64_t>(std::ssize(claim.per_launch.fields), 1);
      weights += claim.is_for_loop ? loop_weight * (1 + arrays) : arrays;
      if (claim.is_for_loop)
        loops.push_back(&claim);
      else
        single_copies += claim.per_launch.bytes;
    }
    if (log.entry_bytes != 0) weights += loop_weight;
  }

  Size share_out() {
    if (is_stated) set_aside_the_least();
    // Small claims come first, and leave what they cannot use to the others.
    std::ranges::sort(loops, {}, [](const Claim* loop) { return loop->lasting.bytes.typical(); });
    for (Claim* loop : loops) give_lasting_slots(*loop);
    if (log.entry_bytes != 0) give_entries();
    Size fits = give_launch_slots();
    remark();
    return fits;
  }

 private:
  Size share() const { return spare / weights * loop_weight; }

  void set_aside_the_least() {
    Size least = 0;
    for (const Claim& claim : claims) least += claim.lasting.bytes * (claim.is_for_loop ? least_slots : 1);
    const std::string remedy = " of checkpoint storage; build with a larger --checkpoint-memory";
    if (least.typical() > budget)
      throw SourceError(location, std::string(least.is_constant() ? "" : "with the default settings, ") +
                                      "this needs at least " + in_mebibytes(least.typical()) + remedy);
    module.require(is_at_most(least, budget), location,
                   "a gradient needs more than " + in_mebibytes(budget) + remedy);
    spare = spare - least;
  }

  // No trip has a slot above its own number.
  static Size reached(const Size& slots, const std::optional<Size>& trips) {
    return trips ? min(slots, max(*trips, 1)) : slots;
  }

  void give_lasting_slots(Claim& loop) {
    std::optional<Size> trips = loop.trips && !loop.trips->follows_arguments() ? loop.trips : std::nullopt;
    Size affordable = loop.lasting.bytes == 0 ? Claim::most_slots : share() / max(loop.lasting.bytes, 1);
    Size least = trips ? max(Schedule::least_slots(*trips), default_least_slots) : default_least_slots;
    loop.slots = min(is_stated ? least_slots + affordable : max(affordable, least), Claim::most_slots);
    loop.lasting.copies = reached(loop.slots, trips);
    spare = spare - min(affordable, loop.slots - (is_stated ? least_slots : 0)) * loop.lasting.bytes;
    weights -= loop_weight;
  }

  void give_entries() {
    Size allowed = share() / log.entry_bytes;
    if (!is_stated) {
      Size most = most_log_bytes / log.entry_bytes;
      if (log.at_most)
        allowed = max(allowed, min(single_copies * default_least_slots / log.entry_bytes, most));
      allowed += select(is_at_most(log.unconditional, most), log.unconditional, Size(0));
    }
    log.entries = max(log.at_most ? min(*log.at_most, allowed) : allowed, 1);
    spare = spare - log.entries * log.entry_bytes;
  }

  Size give_launch_slots() {
    std::erase_if(loops, [](const Claim* loop) { return loop->per_launch.bytes == 0; });
    Size least = single_copies;
    for (const Claim* loop : loops) least += loop->per_launch.bytes;
    Size fits = is_stated && least != 0 ? is_at_most(least, spare) : Size::constant(boolean, 1);
    for (Claim* loop : loops) {
      Size affordable = 1 + max(spare - least, 0) / std::ssize(loops) / max(loop->per_launch.bytes, 1);
      loop->slots = min(loop->slots, is_stated ? affordable : max(affordable, least_launch_slots(*loop)));
    }
    for (Claim& claim : claims)
      claim.per_launch.copies = select(fits, reached(claim.slots, claim.trips), Size(0));
    return fits;
  }

  Size least_launch_slots(Claim& loop) const {
    if (!loop.trips) return default_least_slots;
    Size left = portable_bytes - single_copies -
                (log.entries.follows_arguments() ? log.entries * log.entry_bytes : 0);
    Size portable = left / std::ssize(loops) / max(loop.per_launch.bytes, 1);
    Size least = Schedule::least_slots(*loop.trips), excess = max(least - portable, 0);
    loop.stride_bits =
        select(is_at_most(excess, most_stride_bits) & is_at_most(least_slots, portable), excess, Size(0));
    return least - loop.stride_bits;
  }

  void remark() const {
    Size lasting = 0;
    bool has_more = log.entries.follows_arguments();
    if (!has_more) lasting = log.entries * log.entry_bytes;
    for (const Claim& claim : claims) {
      lasting += claim.lasting.bytes * claim.lasting.copies;
      has_more |= claim.per_launch.bytes != 0;
    }
    auto has = [](int64_t bytes) { return "this has " + in_mebibytes(bytes) + " of checkpoint storage"; };
    if (has_more && is_stated)
      module.remark(location, has(budget) + " at most; each launch takes what its arguments need");
    else if (has_more && lasting == 0)
      module.remark(location, "each launch gives this the checkpoint storage that its arguments need");
    else if (lasting != 0)
      module.remark(location, has(lasting.typical()) +
                                  (lasting.is_constant() ? "" : " with the default settings") +
                                  (has_more ? ", and each launch adds what its arguments need" : ""));
  }

  Module& module;
  Location location;
  std::deque<Claim>& claims;
  LogClaim& log;
  const bool is_stated = module.options.checkpoint_mebibytes != 0;
  const int64_t budget = budget_of(module);
  std::vector<Claim*> loops;
  Size spare = budget;
  Size single_copies = 0;  // the bytes that a launch needs outside loops
  int64_t weights = 0;     // of those that have yet to get their share of `spare`
};

}  // namespace

Size share_out_budget(Module& module, Location location, std::deque<Claim>& claims, LogClaim& log) {
  return Budget(module, location, claims, log).share_out();
}

std::string budget_remedy(const Module& module) {
  return "build with a larger --checkpoint-memory (now " +
         std::string(module.options.checkpoint_mebibytes != 0 ? "" : "the default, ") +
         in_mebibytes(budget_of(module)) + ")";
}

}  // namespace tic::passes
