// The hash is a sum, so cells may come in any order. A zero adds nothing, so an inactive cell need not come.
#include "passes/exact/exact.h"
#include "passes/exact/own_kernels.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr uint32_t halves = 2, golden_ratio = 0x9e3779b9;

class Hasher {
 public:
  explicit Hasher(Function& kernel) : b(kernel), module(kernel.module) {
    for (uint32_t half = 0; half < halves; ++half) {
      totals.push_back(b.local(4));
      b.store(totals.back(), b.word(0));
    }
  }

  void build() {
    for (const auto& [id, type] : module.field_types) add_field(id, type);
    const Values keys = keys_of("(random)", {});
    Value* seed = b.field(module.internal_field(FieldRole::seed, 8));
    for (int offset : {0, 4}) add_word(b.load(i32, b.member(seed, offset)), b.word(offset), keys);
    add_word(b.load(i32, b.field(module.internal_field(FieldRole::random_counter, 4))), b.word(8), keys);
    store_result(b, {b.load(i32, totals[0]), b.load(i32, totals[1])});
  }

 private:
  Values keys_of(const std::string& name, const Values& indices) {
    Values keys;
    for (uint32_t half = 0; half < halves; ++half) {
      uint32_t start = half + 1;
      for (unsigned char letter : name) start = mix(start + letter);
      Word key(b, b.word(start));
      for (Value* index : indices) key = mix(key + index);
      keys.push_back(key);
    }
    return keys;
  }

  void add_field(int id, const DataType& type) {
    const Field field = module.fields[id];
    where = field.location;
    if (field.shape.empty())
      return add_part(b.element(b.field(id), {}), type, b.word(0), keys_of(field.name, {}));
    Values lows, highs;
    for (size_t axis = 0; axis < field.shape.size(); ++axis) {
      lows.push_back(b.word(field.origin[axis]));
      highs.push_back(b.word(field.shape[axis] + field.origin[axis]));
    }
    Value* whole = b.field(id);
    Region& body = b.emit(Op::parallel_for, joined(lows, highs)).body();
    while (body.arguments.size() < lows.size()) b.function.add_argument(body, i32);
    b.inside(body, [&] {
      Value* element = b.element(whole, body.arguments);
      b.when(
          is_sparse(module.nodes, field.node) ? b.make(Op::visits, boolean, {element}, {1}) : b.truth(true),
          [&] {
            const Values keys = keys_of(field.name, body.arguments);
            // So that a list's length shows, even if its last items are zero.
            if (field.node != no_node && module.nodes[field.node].kind == NodeKind::dynamic)
              for (uint32_t half = 0; half < halves; ++half) b.atomic(Op::add, totals[half], keys[half]);
            add_part(element, type, b.word(0), keys);
          });
    });
  }

  void add_part(Value* place, const DataType& type, Value* offset, const Values& keys) {
    if (type.kind == DataType::Kind::structure) {
      for (const DataType& member : type.parts)
        add_part(b.member(place, member.member_offset), member, Word(b, offset) + member.member_offset, keys);
    } else if (type.kind != DataType::Kind::scalar) {
      const int64_t stride = type.parts[0].size, length = type.size / stride;
      b.for_range(b.word(0), b.word(length), [&](Value* k) {
        add_part(b.item(place, k, stride, length), type.parts[0], Word(b, k) * stride + offset, keys);
      });
    } else {
      Value* scalar = b.load(scalar_type(type), place);
      // A target that lacks the type says so there.
      if (type.size == 8) scalar->definition->location = where;
      Word at(b, offset);
      for (Value* word : words_of(b, scalar)) add_word(word, std::exchange(at, at + 4), keys);
    }
  }

  void add_word(Value* word, Value* offset, const Values& keys) {
    Word stirred = mix(Word(b, word)), step = Word(b, offset) * golden_ratio;
    for (uint32_t half = 0; half < halves; ++half)
      b.atomic(Op::add, totals[half], mix(stirred * ((step + keys[half]) | 1)));
  }

  Builder b;
  Module& module;
  Values totals;
  Location where;  // of the field in hand
};

}  // namespace

bool add_state_hash(Module& module) {
  if (module.options.hashes_state == 0) return false;
  Function& kernel = add_own_kernel(module, "state_hash", halves);
  Hasher(kernel).build();
  simplify(kernel);
  return true;
}

}  // namespace tic::passes
