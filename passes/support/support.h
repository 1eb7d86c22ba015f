// Code patterns that several passes build.
#pragma once

#include "ir/rewriter.h"

namespace tic::passes {

// What a field-stage atomic makes of the old value.
ir::Value* updated_value(ir::Builder& b, const ir::Instruction& atomic, ir::Value* old);
// Builds the load and store that do a field-stage atomic's work when nothing competes.
void make_plain(ir::Rewriter& rewriter, ir::Instruction& atomic);

// The bits of the constant reference that a bad index into an array of references gives. It names nothing.
inline constexpr uint64_t nowhere = 1;

// Gives the copy's results.
ir::Values repeat_at(ir::Builder& b, const ir::Instruction& access, ir::Value* place);
// Repeats an access once for each of `count` places, each under the condition that `tag` names it.
// Unless `may_miss`, it always names one.
void distribute(ir::Rewriter& rewriter, ir::Instruction& access, ir::Value* tag, int64_t count, bool may_miss,
                const std::function<int64_t(int64_t)>& tag_of,
                const std::function<ir::Value*(int64_t)>& place);

struct Address {
  ir::Value *storage, *index;
  int64_t offset;
};

// Replaces the value at an address by `change` of it, atomically, and returns the old one.
ir::Value* compare_and_swap_loop(ir::Builder& builder, Address address, ir::Type type,
                                 const std::function<ir::Value*(ir::Value*)>& change);

// Whether other invocations may write the rest of a narrow access's word.
bool is_in_shared_word(const ir::Instruction& access, const ir::Module& module);
// Whether a task has such stores. With such an atomic too, all must keep to whole words.
bool gains_by_narrow_stores(const ir::Function& task);

inline ir::Value* convert_float(ir::Builder& builder, ir::Value* value, ir::Type to) {
  return value->type == to ? value : builder.make(ir::Op::fconvert, to, {value});
}

// Bools and narrow integers travel between tasks as zero-extended words; other types are unchanged.
inline ir::Type word_type(ir::Type type) { return type.bytes() < 4 ? ir::i32 : type; }
inline ir::Value* to_word(ir::Builder& builder, ir::Value* value) {
  return builder.resize(value, word_type(value->type), false);
}
ir::Value* from_word(ir::Builder& builder, ir::Value* word, ir::Type type);

// The frame is memory that lasts for one launch and that all its tasks see. Returns an offset in it.
int64_t reserve_frame(ir::Function& kernel, int64_t bytes);
ir::Value* frame_of(ir::Builder& builder);

// Gives every value of one scalar type another, and drops the conversions that this makes idle.
bool retype(ir::Function& function, ir::Type from, ir::Type to);

constexpr int64_t round_up(int64_t value, int64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace tic::passes
