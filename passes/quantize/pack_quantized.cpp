#include <bit>

#include "ir/activity.h"
#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/analysis/affine.h"
#include "passes/analysis/place.h"
#include "passes/optimize/optimize.h"
#include "passes/quantize/own_words.h"
#include "passes/quantize/quantize.h"
#include "passes/quantize/settle_bounds.h"
#include "passes/quantize/settle_buffers.h"
#include "passes/quantize/slice_words.h"
#include "passes/quantize/word_loops.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t word_bits = 32;

class Packer : public Rewriter {
 public:
  Packer(Function& kernel, const CodedFields& coded, WordLoops loops)
      : Rewriter(kernel), coded(coded), loops(std::move(loops)) {}

  void pack() { pack(function.body); }

 private:
  // Which word, as far as two accesses can be told to agree.
  struct Site {
    bool operator==(const Site&) const = default;

    int words;
    Values indices;
    Value *number, *guard;
    Value* held;  // a local that stands in for the word
  };

  // Stores to one word are gathered, so that they are one write, and need no read if they fill it.
  struct Change {
    Site site;
    Value *mask, *bits;
    Location location;
  };

  void pack(Region& inner) {
    std::vector<Change> outer = std::exchange(changes, {});
    rewrite(inner);
    inside(inner, [&] { flush([](const Site&) { return true; }); });
    changes = std::move(outer);
  }

  const Field* coded_field(const Instruction& access) const {
    return passes::coded_field(access, coded, function.module);
  }

  // A sliced loop names the words themselves.
  bool accesses_words(const Instruction& each) const {
    const Instruction* field =
        is_place_access(each) ? place_of(each.reference()).root->made_by(Op::field) : nullptr;
    return field != nullptr &&
           (coded.contains(field->id()) || std::ranges::any_of(changes, [&](const Change& change) {
              return change.site.words == field->id();
            }));
  }

  void visit(Instruction& instruction) override {
    if (const Field* field = coded_field(instruction)) return pack_access(instruction, *field);
    bool may_see_words =
        instruction.op == Op::break_if ||
        (instruction.op == Op::load && std::ranges::any_of(changes, [&](const Change& change) {
           return change.site.held == instruction.reference();
         }));
    for (const Region& inner : instruction.regions)
      walk(inner, [&](const Instruction& each) { may_see_words |= accesses_words(each); });
    if (!may_see_words) return keep(instruction);
    flush([](const Site&) { return true; });
    insert(instruction);
    for (Region& inner : instruction.regions) pack(inner);
  }

  // The scalar's lowest bit in its cell.
  Value* position_of(const Place& place, const Field& field) {
    const std::vector<int>& positions = code_of(field).positions;
    int64_t size = field.element_size / std::ssize(positions);
    if (place.steps.empty()) return word(positions[place.offset / size]);
    Word scalar(*this, word(place.offset / size)), position(*this, word(positions[0]));
    for (const Instruction* step : place.steps)
      scalar = scalar + Word(*this, step->index()) * (step->stride() / size);
    for (size_t k = 1; k < positions.size(); ++k) position = ir::select(scalar == k, positions[k], position);
    return position;
  }

  // Gives the word and the cell in it. A word loop's own index stays a term of the first, for the analyses to
  // see.
  std::pair<Value*, Value*> split(Value* index, int64_t origin, int64_t cells) {
    Affine form = affine_of(index) - origin;
    auto own = std::ranges::find_if(form.terms, [&](const Term& term) {
      auto found = loops.indices.find(term.single());
      return found != loops.indices.end() && term.factor == found->second && term.factor % cells == 0;
    });
    Int first(*this, word(0));
    if (own != form.terms.end()) {
      first = Int(*this, own->single()) * static_cast<int64_t>(own->factor / cells);
      form.terms.erase(own);
    }
    Int rest(*this, build(*this, form, i32));
    return {first + (rest >> std::countr_zero(static_cast<uint64_t>(cells))), rest & (cells - 1)};
  }

  // Gives the shift of the scalar's bits too.
  std::pair<Site, Word> locate(const Place& place, const Field& field, Value* held) {
    const Quantization& code = code_of(field);
    Value* position = position_of(place, field);
    bool is_known = position->is_constant();
    Site site{
        field.pool.value_or(-1), place.indices,
        is_known ? word(position->signed_bits() / word_bits) : (Word(*this, position) / word_bits).value(),
        place.guard, held};
    Word shift(*this, is_known ? word(position->signed_bits() % word_bits)
                               : (Word(*this, position) % word_bits).value());
    if (code.cells_per_word == 1 || held != nullptr) return {site, shift};
    auto [own, cell] =
        split(place.indices.back(), field_of(place, function.module)->origin.back(), code.cells_per_word);
    site.indices.back() = own;
    return {site, shift + Word(*this, cell) * (word_bits / code.cells_per_word)};
  }

  Value* reference_to(const Site& site) {
    if (site.held != nullptr) return guarded(site.held, site.guard);
    Value* cell = element(field(site.words), site.indices);
    int64_t count = function.module.fields[site.words].element_size / 4;
    return guarded(site.number->is_constant() ? member(cell, 4 * site.number->signed_bits())
                                              : item(cell, site.number, 4, count),
                   site.guard);
  }

  // Those that some scalar has.
  uint32_t used_bits(const Site& site) const {
    uint32_t used = 0;
    for (const auto& [holder, id] : coded) {
      const Field& field = function.module.fields[id];
      if (field.pool != site.words) continue;
      if ((code_of(field).cells_per_word != 1 && site.held == nullptr) || !site.number->is_constant())
        return UINT32_MAX;
      for (int position : code_of(field).positions)
        if (site.number->is(position / word_bits)) used |= code_of(field).mask() << position % word_bits;
    }
    return used;
  }

  void write_out(const Change& change) {
    Location current = std::exchange(location, change.location);
    Value* place = reference_to(change.site);
    if (change.mask->is(used_bits(change.site))) {
      store(place, change.bits);
    } else {
      // Unlike one `xor`, these two are right if several iterations store the same value.
      atomic(Op::and_, place, ~Word(*this, change.mask) | change.bits);
      atomic(Op::or_, place, change.bits);
    }
    location = current;
  }

  void flush(const std::function<bool(const Site&)>& is_due) {
    std::erase_if(changes, [&](const Change& change) {
      if (is_due(change.site)) write_out(change);
      return is_due(change.site);
    });
  }

  Value* extract(Value* whole, Word shift, const Quantization& code, Type type) {
    return from_word(*this, (Word(*this, whole) >> shift) & code.mask(), type);
  }

  void add_change(const Site& site, Value* mask, Value* bits) {
    auto earlier = std::ranges::find(changes, site, &Change::site);
    if (earlier == changes.end()) return changes.push_back({site, mask, bits, location});
    earlier->bits = (Word(*this, earlier->bits) & ~Word(*this, mask)) | bits;
    earlier->mask = mask->is_constant() && earlier->mask->is_constant()
                        ? word(static_cast<int64_t>(mask->bits | earlier->mask->bits))
                        : (Word(*this, mask) | earlier->mask).value();
  }

  Value* read_word(const Site& site) {
    Word whole(*this, load(i32, reference_to(site)));
    auto earlier = std::ranges::find(changes, site, &Change::site);
    if (earlier == changes.end()) return whole;
    whole = (whole & ~Word(*this, earlier->mask)) | earlier->bits;
    return site.guard != nullptr ? select(site.guard, whole, word(0)) : whole.value();
  }

  void pack_access(Instruction& access, const Field& field) {
    for (Region& inner : access.regions) rewrite(inner);
    const Quantization& code = code_of(field);
    Place place = accessed_place(access);
    auto held = loops.held_cells.find(&access);
    const auto [site, shift] = locate(place, field, held != loops.held_cells.end() ? held->second : nullptr);
    flush([&](const Site& other) {
      bool are_apart =
          other.number != site.number && other.number->is_constant() && site.number->is_constant();
      return other.words == site.words && !are_apart && (other != site || access.op == Op::update);
    });
    if (access.op == Op::load) return replace(access, {extract(read_word(site), shift, code, place.type)});
    Word mask = shift->is_constant() ? Word(*this, word(code.mask() << shift->bits)) : code.mask() << shift;
    auto in_place = [&](Value* value) { return Word(*this, to_word(*this, value)) << shift; };
    if (access.op == Op::store) return add_change(site, mask, in_place(access.value()));
    Value* old = update(i32, reference_to(site), [&](Value* whole) -> Value* {
      Word next = in_place(updated_value(*this, access, extract(whole, shift, code, place.type)));
      return (whole & ~mask) | next;
    });
    replace(access, {extract(old, shift, code, place.type)});
  }

  const CodedFields& coded;
  const WordLoops loops;
  std::vector<Change> changes;
};

}  // namespace

bool pack_quantized(Module& module) {
  const CodedFields coded = lay_out_words(module);
  if (coded.empty()) return false;
  if (module.options.optimizes != 0) {
    for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
      settle_buffers(*kernel, coded);
      settle_bounds(*kernel, coded);
    }
    slice_words(module, coded);
  }
  for (Function* kernel : module.functions_of(FunctionKind::kernel)) {
    note_function(*kernel);
    WordLoops loops = form_word_loops(*kernel, coded);
    const bool has_word_loops = !loops.indices.empty();
    Packer(*kernel, coded, std::move(loops)).pack();
    simplify(*kernel);
    if (has_word_loops && module.options.optimizes != 0) canonicalize(*kernel);
    demote_atomics(*kernel);
  }
  return true;
}

}  // namespace tic::passes
