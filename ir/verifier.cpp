#include "ir/verifier.h"

#include <algorithm>
#include <bit>
#include <cctype>

#include "ir/activity.h"
#include "ir/builder.h"

namespace tic::ir {
namespace {

bool same_types(const Values& a, const Values& b) {
  return std::ranges::equal(a, b, {}, &Value::type, &Value::type);
}

bool is_index(int64_t id, const auto& list) { return id >= 0 && id < std::ssize(list); }

bool in_class(char letter, Type type) {
  switch (std::tolower(letter)) {
    case 'i': return type.is_integer();
    case 'l': return type.is_integer() || type.is_bool();
    case 'f': return type.is_float();
    case 'b': return type.is_bool();
    case 'w': return type.scalar == Scalar::i32;
    case 'r': return type == ref;
    default: return true;
  }
}

// `common` is the one type that the signature's letters i, l, f and a stand for.
bool matches(std::string_view pattern, const Values& values, std::optional<Type>& common) {
  size_t next = 0;
  for (size_t k = 0; k < pattern.size(); ++k) {
    char letter = pattern[k], suffix = k + 1 < pattern.size() ? pattern[k + 1] : ' ';
    size_t count = 1;
    if (suffix == '*' || suffix == '?') {
      count = suffix == '*' ? values.size() - next : std::min<size_t>(1, values.size() - next);
      ++k;
    }
    for (size_t end = next + count; next < end; ++next) {
      if (next == values.size() || !in_class(letter, values[next]->type)) return false;
      if (std::string_view("ilfa").find(letter) == std::string_view::npos) continue;
      if (common.value_or(values[next]->type) != values[next]->type) return false;
      common = values[next]->type;
    }
  }
  return next == values.size();
}

class Verifier {
 public:
  explicit Verifier(const Function& function)
      : function(function), module(function.module), in_scope(function.value_count()) {}

  void run() {
    note_function(function);
    require(function.kind != FunctionKind::kernel || function.body.arguments.empty(),
            "a kernel has arguments");
    verify(function.body);
  }

 private:
  void require(bool condition, const char* fault) const {
    if (condition) return;
    std::string where = "in '" + function.name + "'";
    if (at != nullptr) where += ", at '" + std::string(info(at->op).name) + "'";
    throw InvalidIr(at != nullptr ? at->location : function.location, where + ": " + fault);
  }

  void use(const Values& values) const {
    for (const Value* value : values) {
      require(value != nullptr && value->replacement == nullptr, "a value is missing or was replaced");
      require(value->is_constant() || (is_index(value->id, in_scope) && in_scope[value->id] == value),
              "a value is used outside its scope");
    }
  }

  void define(const Values& values) {
    for (const Value* value : values) {
      require(is_index(value->id, in_scope) && in_scope[value->id] == nullptr, "a value is defined twice");
      in_scope[value->id] = value;
    }
  }

  void verify(const Region& region) {
    for (const Value* argument : region.arguments)
      require(argument->argument_of == &region, "a stray argument");
    define(region.arguments);
    for (const Instruction* instruction : region.body) {
      at = instruction;
      require(instruction->parent == &region, "the parent link is wrong");
      verify(*instruction);
    }
    at = region.owner;
    use(region.yields);
    for (const Value* argument : region.arguments) in_scope[argument->id] = nullptr;
    for (const Instruction* instruction : region.body)
      for (const Value* result : instruction->results) in_scope[result->id] = nullptr;
  }

  void verify(const Instruction& instruction) {
    const OpInfo& op = info(instruction.op);
    use(instruction.operands);
    std::optional<Type> common;
    require(matches(op.operands, instruction.operands, common), "the operands do not fit the signature");
    require(matches(op.results, instruction.results, common), "the results do not fit the signature");
    bool per_result = op.immediates == "o*";
    require(instruction.immediates.size() == (per_result ? instruction.results.size() : op.immediates.size()),
            "the number of immediates is wrong");
    for (size_t k = 0; k < instruction.immediates.size(); ++k)
      if (per_result || op.immediates[k] == 'o') verify_combiner(instruction, k, per_result ? k : 0);
    require(module.stage == Stage::field || !instruction.has_any(field_stage),
            "the op should have been lowered");
    for (const Region& inner : instruction.regions) {
      require(inner.owner == &instruction, "a region's owner link is wrong");
      verify(inner);
    }
    verify_structure(instruction);
    verify_lanes(instruction);
    if (module.stage == Stage::buffer && instruction.has_any(reads | writes))
      require(instruction.operands[0]->definition != nullptr &&
                  instruction.operands[0]->definition->has_any(storage),
              "an access does not name its storage directly");
    for (const Value* result : instruction.results)
      require(result->definition == &instruction, "a stray result");
    define(instruction.results);
  }

  void verify_combiner(const Instruction& instruction, size_t position, size_t result) const {
    int64_t number = instruction.immediates[position];
    require(number >= 0 && number <= static_cast<int64_t>(Op::second), "an immediate names no arithmetic op");
    const OpInfo& combiner = info(instruction.immediate_op(position));
    require(combiner.operands == std::string(2, combiner.results[0]) &&
                in_class(combiner.results[0], instruction.results[result]->type),
            "the named op cannot combine values of this type");
  }

  void verify_structure(const Instruction& instruction) const {
    const Values &operands = instruction.operands, &results = instruction.results;
    const auto& regions = instruction.regions;
    const auto& immediates = instruction.immediates;
    switch (instruction.op) {
      case Op::trunc:
        return require(results[0]->type.bits() < operands[0]->type.bits(), "it does not narrow");
      case Op::zext:
      case Op::sext: return require(results[0]->type.bits() > operands[0]->type.bits(), "it does not widen");
      case Op::low_word:
      case Op::high_word: return require(operands[0]->type.bits() == 64, "the operand is not 64 bits wide");
      case Op::read_pair:
        return require(results[0]->type.bytes() == 4 && operands[1]->type.is_vector(),
                       "it does not gather words");
      case Op::read_strided:
      case Op::write_strided: {
        Values members = joined(results, tail(operands, 3));
        auto present = static_cast<uint64_t>(immediates[2]);
        return require(!members.empty() && std::cmp_equal(std::popcount(present), members.size()) &&
                           std::cmp_less_equal(std::bit_width(present), immediates[1]) &&
                           members[0]->type.lanes == operands[2]->type.lanes &&
                           !operands[1]->type.is_vector(),
                       "the vectors do not fit the stride");
      }
      case Op::fconvert: return require(results[0]->type != operands[0]->type, "it does not convert");
      case Op::bitcast:
        return require(results[0]->type.bits() == operands[0]->type.bits(), "the sizes differ");
      case Op::argument:
        return require(instruction.parent == &function.body && function.kind != FunctionKind::task,
                       "it is not in a kernel's outermost code");
      case Op::field: return require(is_index(immediates[0], module.fields), "there is no such field");
      case Op::table: return require(is_index(immediates[0], module.tables), "there is no such table");
      case Op::index: return require(immediates[0] > 0 && immediates[1] >= 0, "the stride or count is wrong");
      case Op::element:
      case Op::extent:
      case Op::origin: return verify_axes(instruction);
      case Op::call: return verify_call(instruction, operands, true);
      case Op::launch:
      case Op::dispatch_indirect: return verify_call(instruction, operands, false);
      case Op::dispatch: return verify_call(instruction, tail(operands, 1), false);
      case Op::update:
        return require(same_types(regions[0].arguments, results) && same_types(regions[0].yields, results),
                       "the region does not map the old value to a new one");
      case Op::if_:
        for (const Region& arm : regions)
          require(arm.arguments.empty() && same_types(arm.yields, results),
                  "an arm does not yield the results");
        return;
      case Op::loop:
        require(same_types(regions[0].arguments, operands) && same_types(regions[0].yields, operands),
                "the operands, arguments and yields differ");
        for (const Instruction* exit : exits_of(instruction))
          require(same_types(tail(exit->operands, 1), results), "an exit does not give the results");
        return;
      case Op::break_if:
        return require(instruction.parent->owner != nullptr && instruction.parent->owner->op == Op::loop,
                       "it is not directly in a loop");
      case Op::differentiate:
        return require(regions[0].arguments.empty() && regions[0].yields.empty(),
                       "the region takes or gives values");
      case Op::for_groups:
        return require(
            same_types(regions[0].arguments, joined(operands, operands)) && regions[0].yields.empty(),
            "the region must take two indices and yield nothing");
      case Op::parallel_for:
        require(instruction.enclosing(Op::parallel_for) == nullptr, "parallel loops are nested");
        require(!operands.empty() && same_types(joined(regions[0].arguments, regions[0].arguments), operands),
                "each axis needs two bounds and an index");
        for (size_t k = 0; k < results.size(); ++k)
          require(reduction_identity(instruction.immediate_op(k), results[k]->type).has_value(),
                  "not a reduction");
        return require(same_types(regions[0].yields, results), "the yields differ from the results");
      default: return;
    }
  }

  void verify_axes(const Instruction& instruction) const {
    const Instruction* field = instruction.operands[0]->made_by(Op::field);
    if (field == nullptr) return;
    const auto& shape = module.fields[field->immediates[0]].shape;
    require(instruction.op == Op::element ? instruction.operands.size() == shape.size() + 1
                                          : is_index(instruction.immediates[0], shape),
            "the field has another rank");
  }

  void verify_call(const Instruction& instruction, const Values& arguments, bool is_helper) const {
    int64_t id = instruction.immediates[0];
    require(is_index(id, module.functions) && module.functions[id], "there is no such function");
    const Function& callee = *module.functions[id];
    require(callee.kind == (is_helper ? FunctionKind::helper : FunctionKind::task),
            "the callee is of the wrong kind");
    require(
        same_types(arguments, callee.body.arguments) && same_types(instruction.results, callee.body.yields),
        "the call does not fit the callee");
  }

  void verify_lanes(const Instruction& instruction) const {
    const Values &operands = instruction.operands, &results = instruction.results;
    if (instruction.op == Op::broadcast)
      return require(results[0]->type.is_vector() && results[0]->type.element() == operands[0]->type,
                     "wrong types");
    if (instruction.op == Op::mask_bits || instruction.op == Op::any_lane)
      return require(!results[0]->type.is_vector(), "the result is a vector");
    if (instruction.op == Op::if_ || instruction.op == Op::break_if)
      return require(!operands[0]->type.is_vector(), "the condition is a vector");
    for (Op exempt : {Op::loop, Op::lane_ids, Op::read_strided, Op::write_strided})
      if (instruction.op == exempt) return;
    bool is_plain_access =
        instruction.op == Op::read || instruction.op == Op::read_pair || instruction.op == Op::write;
    int lanes = 1;
    if (is_plain_access || instruction.has_any(pure))
      lanes = (results.empty() ? operands[2] : results[0])->type.lanes;
    for (size_t k = 0; k < operands.size(); ++k) {
      bool may_be_scalar = is_plain_access && k < 2;
      require(operands[k]->type.lanes == lanes || (may_be_scalar && !operands[k]->type.is_vector()),
              "the lane counts differ");
    }
  }

  const Function& function;
  const Module& module;
  std::vector<const Value*> in_scope;
  const Instruction* at = nullptr;
};

void verify_layouts(const Module& module) {
  for (const Field& field : module.fields) {
    bool sizes_fit = field.element_size >= 0 && field.element_alignment > 0 && field.smallest_scalar > 0 &&
                     std::ranges::all_of(field.shape, [](int64_t extent) { return extent > 0; });
    bool node_fits = field.node == no_node || (is_index(field.node, module.nodes) &&
                                               module.nodes[field.node].extents.size() == field.shape.size());
    if (!sizes_fit || !node_fits || field.shape.size() != field.origin.size())
      throw InvalidIr(field.location, "field '" + field.name + "' is malformed");
  }
  for (int id = 0; id < std::ssize(module.nodes); ++id) {
    const LayoutNode& node = module.nodes[id];
    bool contents_fit = std::ranges::all_of(node.contents, [&](LayoutNode::Content content) {
      if (content.part == LayoutNode::Part::child)
        return is_index(content.id, module.nodes) && module.nodes[content.id].parent == id &&
               module.nodes[content.id].extents.size() ==
                   node.extents.size() + (module.nodes[content.id].kind == NodeKind::dynamic ? 1 : 0);
      return is_index(content.id, module.fields) && module.fields[content.id].node == id;
    });
    if (!contents_fit || node.parent < no_node || node.parent >= id)
      throw InvalidIr(node.location, "a layout node is malformed");
  }
}

}  // namespace

void verify(const Module& module) {
  note_whole_module();
  verify_layouts(module);
  for (const auto& function : module.functions)
    if (function) Verifier(*function).run();
}

}  // namespace tic::ir
