#include "passes/gradients/checkpoints/undo.h"

#include <algorithm>

#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

// An entry's words. The indices of the place follow.
enum EntryWord : uint8_t { previous, site, narrow_value, first_index };

Type remembered_type(const Instruction& write) {
  return is_place_access(write) ? accessed_place(write).type : i32;
}

Values indices_of(const Place& place) {
  Values indices = place.indices;
  for (const Instruction* step : place.steps) indices.push_back(step->index());
  return indices;
}

}  // namespace

bool is_in_parallel(const Region& region) {
  return region.owner != nullptr &&
         (region.owner->op == Op::parallel_for || is_in_parallel(*region.owner->parent));
}

bool can_undo(const Instruction& write) {
  return is_place_access(write) || write.op == Op::extend_list || write.op == Op::resize_list;
}

Value* write_and_remember(Builder& b, Cloner& cloner, const Instruction& write) {
  if (is_atomic_access(write)) return cloner.clone(write).result();
  Value* old = b.make(write.op == Op::store ? Op::load : Op::list_length, remembered_type(write),
                      {cloner(write.reference())});
  cloner.clone(write);
  return old;
}

void undo(Builder& builder, const Instruction& write, Value* place, Value* remembered) {
  builder.emit(is_place_access(write) ? Op::store : Op::resize_list, {place, remembered});
}

UndoLog::UndoLog(Builder& builder, Scratch& scratch, std::vector<const Instruction*> writes, Value* head)
    : b(builder), scratch(scratch), sites(std::move(writes)), head(head) {
  b.store(head, start());
}

bool UndoLog::has(const Instruction& write) const { return std::ranges::count(sites, &write) != 0; }

Word UndoLog::capacity() { return {b, b.extent(scratch.log_entries(b), 0)}; }

Value* UndoLog::is_full() { return capacity() < b.load(i32, b.field(scratch.log_top())); }

Value* UndoLog::slot(Value* entry, Type type, size_t ordinal) {
  return b.member(b.element(scratch.log_entries(b), {entry}), scratch.log_offset(type, ordinal));
}

void UndoLog::write(Cloner& cloner, const Instruction& write) {
  auto take_entry = [&] { return Values{b.atomic(Op::add, b.field(scratch.log_top()), b.word(1))}; };
  Value* entry = b.branch(is_full(), [&] { return Values{capacity().value()}; }, take_entry)[0];
  Value* has_room = entry < capacity();
  scratch.require(b, has_room, "a serial loop overwrites too many values that it reads");
  auto record = [&] {
    Value* old = write_and_remember(b, cloner, write);
    if (old->type.bytes() < 8) old = to_word(b, b.as_integer(old));
    b.store(slot(entry, old->type, narrow_value), old);
    b.store(slot(entry, i32, previous), mark());
    b.store(slot(entry, i32, site), b.word(std::ranges::find(sites, &write) - sites.begin()));
    size_t ordinal = first_index;
    for (Value* index : indices_of(place_of(write.reference())))
      b.store(slot(entry, i32, ordinal++), cloner(index));
    b.store(head, entry);
    return cloner(write.results);
  };
  auto skip = [&] {
    leave_out(b, cloner, write);
    return write.op == Op::extend_list ? Values{b.word(-1)} : cloner(write.results);
  };
  cloner.bind(write.results, b.branch(has_room, record, skip));
}

void UndoLog::rewind(const Current& current, Value* to) {
  b.loop({mark()}, [&](const Values& arguments) {
    Value* entry = arguments[0];
    b.break_if(Word(b, entry) == to);
    Word number(b, b.load(i32, slot(entry, i32, site)));
    for (int k = 0; k < std::ssize(sites); ++k) {
      b.when(number == k, [&] {
        Place place = place_of(sites[k]->reference());
        const Instruction& storage = *place.storage();
        Value* whole = storage.op == Op::local ? current(place.root) : name_again(b, storage);
        size_t ordinal = first_index;
        Value* at =
            same_place_in(b, whole, place, [&](Value*) { return b.load(i32, slot(entry, i32, ordinal++)); });
        Type type = remembered_type(*sites[k]), stored = type.bytes() < 8 ? i32 : type;
        Value* old = b.load(stored, slot(entry, stored, narrow_value));
        if (type.bytes() < 8)
          old = type.is_float() ? b.bitcast(from_word(b, old, integer_of_bytes(type.bytes())), type)
                                : from_word(b, old, type);
        undo(b, *sites[k], at, old);
      });
    }
    // Alone, a loop's entries are the last ones taken.
    if (!is_in_parallel(*b.region)) b.store(b.field(scratch.log_top()), entry);
    return Values{b.load(i32, slot(entry, i32, previous))};
  });
  b.store(head, to);
}

}  // namespace tic::passes
