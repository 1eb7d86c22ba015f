#include <algorithm>
#include <ranges>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/analysis/congruences.h"
#include "passes/analysis/place.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// A narrow access whose place in its word is the same on every run.
struct Part {
  const Instruction* access;
  int64_t word_offset;  // in bytes, from the word that the index alone lies in
  int64_t byte;         // within the word

  int64_t size() const { return Access(*access).type().bytes(); }
  bool has_index_of(const Part& other) const {
    return access->index() == other.access->index() && size() == other.size();
  }
  bool shares_word(const Part& other) const {
    return has_index_of(other) && word_offset == other.word_offset;
  }
  bool is_apart_from(const Part& other) const {
    return has_index_of(other) && (word_offset != other.word_offset || byte != other.byte);
  }
};

using Parts = std::vector<Part>;

class Planner {
 public:
  // A word is read where the first of its parts is, and written where the last is.
  std::unordered_map<const Instruction*, Parts> words;
  std::set<const Instruction*> joined;

  void plan(const Region& region) {
    std::map<StorageKey, Open> open;
    for (const Instruction* each : region.body) {
      for (const Region& inner : each->regions) plan(inner);
      if (each->op == Op::read || each->op == Op::write)
        add(*each, open[storage_key(Access(*each).storage())]);
      else if (!each->has_any(pure))
        open.clear();
    }
  }

 private:
  // Of one storage, since anything that could tell if they were moved.
  struct Open {
    Parts reads, writes;
  };

  std::optional<Part> as_part(const Instruction& access) {
    int64_t size = Access(access).type().bytes();
    std::optional<Wide> left =
        size < 4 ? congruence_of(ranges, access.index()).modulo(4 / size) : std::nullopt;
    if (!left) return std::nullopt;
    int64_t position = static_cast<int64_t>(*left) * size + access.offset();
    return Part{&access, position & ~int64_t{3}, position & 3};
  }

  void add(const Instruction& access, Open& open) {
    std::optional<Part> part = as_part(access);
    std::erase_if(open.writes, [&](const Part& earlier) { return !part || !part->is_apart_from(earlier); });
    if (access.op == Op::write) open.reads.clear();
    if (!part) return;
    auto is_beside = [&](const Part& other) { return other.shares_word(*part); };
    if (access.op == Op::read) {
      auto first = std::ranges::find_if(open.reads, is_beside);
      words[first != open.reads.end() ? first->access : &access].push_back(*part);
      if (first == open.reads.end()) open.reads.push_back(*part);
      joined.insert(&access);
      return;
    }
    open.writes.push_back(*part);
    if (std::ranges::count_if(open.writes, is_beside) * part->size() != 4) return;
    for (const Part& each : open.writes | std::views::filter(is_beside)) {
      words[&access].push_back(each);
      joined.insert(each.access);
    }
    std::erase_if(open.writes, is_beside);
  }

  Ranges ranges;
};

void access_word(Rewriter& b, const Instruction& access, const Parts& parts) {
  Value* index = Int(b, access.index()) >> (parts[0].size() == 1 ? 2 : 1);
  if (access.op == Op::read) {
    Word word(b, b.read(i32, access.reference(), index, parts[0].word_offset));
    for (const Part& part : parts)
      b.replace(*part.access, {(word >> 8 * part.byte).resized(part.access->result()->type)});
    return;
  }
  Word word(b, b.word(0));
  for (const Part& part : parts) word = word | Word(b, part.access->value()).resized(i32) << 8 * part.byte;
  b.write(access.reference(), index, parts[0].word_offset, word);
}

}  // namespace

bool join_narrow_accesses(Function& function) {
  if (function.kind != FunctionKind::task) return false;
  Planner planner;
  planner.plan(function.body);
  return !planner.joined.empty() && expand_each(function, [&](Rewriter& b, const Instruction& access) {
    if (auto word = planner.words.find(&access); word != planner.words.end())
      access_word(b, access, word->second);
    return planner.joined.contains(&access);
  });
}

}  // namespace tic::passes
