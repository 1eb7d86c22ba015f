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
    require(!function.image_form_of || (is_index(*function.image_form_of, module.functions) &&
                                        module.functions[*function.image_form_of]),
            "it is the image form of no kernel");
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
    bool per_result = has_part(instruction.op, OpPart::combiners);
    require(instruction.immediates.size() == (per_result ? instruction.results.size() : op.immediates),
            "the number of immediates is wrong");
    for (size_t k = 0; k < instruction.immediates.size(); ++k)
      if (is_combiner_at(instruction.op, k)) verify_combiner(instruction, k, per_result ? k : 0);
    require((module.properties & op.lowered_by) == 0, "the op should have been lowered");
    for (const Value* result : instruction.results) verify_type(result->type.element());
    for (const Region& inner : instruction.regions) {
      require(inner.owner == &instruction, "a region's owner link is wrong");
      verify(inner);
    }
    verify_structure(instruction);
    require(!has_part(instruction.op, OpPart::format) || is_texel_format(instruction.format()),
            "there is no such format");
    verify_lanes(instruction);
    if (module.has(property::addressed) && instruction.has_any(reads | writes))
      require(
          instruction.reference()->definition != nullptr && Access(instruction).storage().has_any(storage),
          "an access does not name its storage directly");
    for (const Value* result : instruction.results)
      require(result->definition == &instruction, "a stray result");
    define(instruction.results);
  }

  void verify_type(Type type) const {
    bool is_narrow = (type == i8 || type == i16) && function.kind == FunctionKind::task;
    require(
        !(type == f16 && module.has(property::without_half) && (function.features & half_arithmetic) == 0) &&
            !(is_narrow && module.has(property::word_sized) && (function.features & narrow_arithmetic) == 0),
        "the type should have been lowered");
  }

  void verify_combiner(const Instruction& instruction, size_t position, size_t result) const {
    require(is_op(instruction.immediates[position]) && has_any(instruction.immediate_op(position), pure),
            "an immediate names no arithmetic op");
    const OpInfo& combiner = info(instruction.immediate_op(position));
    require(has_any(instruction.immediate_op(position), combines) &&
                in_class(combiner.results[0], instruction.results[result]->type),
            "the named op cannot combine values of this type");
  }

  void verify_members(const Instruction& access) const {
    Values members = Access(access).members();
    auto present = static_cast<uint64_t>(access.members());
    bool is_strided = has_part(access.op, OpPart::stride);
    require(!members.empty() && std::cmp_equal(std::popcount(present), members.size()) &&
                std::cmp_less_equal(std::bit_width(present), is_strided ? access.stride() : 4) &&
                members[0]->type.lanes == Access(access).mask()->type.lanes &&
                access.index()->type.lanes == (is_strided ? 1 : members[0]->type.lanes),
            "the vectors do not fit the stride");
    int bytes = members[0]->type.bytes();
    bool is_of_words = bytes == 4 || (access.op == Op::read_row && std::bit_width(present) * bytes <= 4);
    require(is_strided || (is_of_words && access.index()->type.is_vector()),
            "it does not gather or scatter words");
  }

  void verify_structure(const Instruction& instruction) const {
    const Values &operands = instruction.operands, &results = instruction.results;
    switch (instruction.op) {
      case Op::trunc:
        return require(results[0]->type.bits() < instruction.operand()->type.bits(), "it does not narrow");
      case Op::zext:
      case Op::sext:
        return require(results[0]->type.bits() > instruction.operand()->type.bits(), "it does not widen");
      case Op::low_word:
      case Op::high_word:
        return require(instruction.operand()->type.bits() == 64, "the operand is not 64 bits wide");
      case Op::mask_bits:
        return require(instruction.operand()->type.lanes <= 32, "a word cannot hold the mask");
      case Op::read_row:
      case Op::write_row:
      case Op::read_strided:
      case Op::write_strided: return verify_members(instruction);
      case Op::from_half:
      case Op::to_half: {
        auto [bits, real] = instruction.op == Op::from_half ? std::pair(operands[0], results[0])
                                                            : std::pair(results[0], operands[0]);
        return require((bits->type.bits() == 16 || bits->type.bits() == 32) && real->type.element() == f32,
                       "wrong types");
      }
      case Op::read_low:
      case Op::write_low: return require(instruction.bytes() == 1 || instruction.bytes() == 2, "wrong size");
      case Op::estimate:
        return require(instruction.kind() >= 0 && instruction.kind() <= static_cast<int64_t>(Estimated::log),
                       "there is no such function");
      case Op::texture_size: {
        const Instruction* field = instruction.reference()->made_by(Op::field);
        return require(instruction.kind() >= 0 &&
                           instruction.kind() <= static_cast<int64_t>(StackSize::layers) &&
                           (field == nullptr || !module.fields[field->id()].shape.empty()),
                       "there is no such size");
      }
      case Op::read_image:
      case Op::write_image:
      case Op::sample_image: {
        const Instruction* image = instruction.reference()->made_by(Op::image);
        return require(image != nullptr && std::ssize(TexelAccess(instruction).coordinates()) ==
                                               image->rank() + (image->has_layers() ? 1 : 0),
                       "the coordinates do not fit the image");
      }
      case Op::fconvert:
        return require(results[0]->type != instruction.operand()->type, "it does not convert");
      case Op::bitcast:
        return require(results[0]->type.bits() == instruction.operand()->type.bits(), "the sizes differ");
      case Op::argument:
        return require(instruction.parent == &function.body && function.kind != FunctionKind::task,
                       "it is not in a kernel's outermost code");
      case Op::setting:
        return require(is_index(instruction.id(), module.settings) &&
                           module.settings[instruction.id()].type == instruction.result()->type,
                       "there is no such setting");
      case Op::size: return require(is_index(instruction.id(), module.sizes), "there is no such size");
      case Op::save_tree:
      case Op::load_tree:
        return require(is_index(instruction.copies(), module.sizes), "there is no such size");
      case Op::in_groups: {
        const Instruction* loop = instruction.enclosing(Op::parallel_for);
        return require(loop != nullptr && !ParallelLoop(*loop).is_inner(),
                       "it is not in an outer parallel loop");
      }
      case Op::temporary:
      case Op::field: return require(is_index(instruction.id(), module.fields), "there is no such field");
      case Op::table: return require(is_index(instruction.id(), module.tables), "there is no such table");
      case Op::index:
        return require(instruction.stride() > 0 && instruction.length() >= 0, "the stride or count is wrong");
      case Op::element:
      case Op::extent:
      case Op::origin: return verify_axes(instruction);
      case Op::call: return verify_call(instruction, operands, true);
      case Op::compute: return verify_computation(instruction);
      case Op::view:
        return require(is_index(instruction.id(), module.viewed_items) && instruction.stride() > 0 &&
                           module.viewed_items[instruction.id()].size > 0,
                       "there is no such item");
      case Op::launch:
      case Op::dispatch_indirect: return verify_call(instruction, operands, false);
      case Op::dispatch: return verify_call(instruction, instruction.arguments(), false);
      case Op::update:
        return require(same_types(instruction.body().arguments, results) &&
                           same_types(instruction.body().yields, results),
                       "the region does not map the old value to a new one");
      case Op::if_:
        for (const Region& arm : instruction.regions)
          require(arm.arguments.empty() && same_types(arm.yields, results),
                  "an arm does not yield the results");
        return;
      case Op::loop:
        require(same_types(instruction.body().arguments, operands) &&
                    same_types(instruction.body().yields, operands),
                "the operands, arguments and yields differ");
        for (const Instruction* exit : exits_of(instruction))
          require(same_types(exit->values(), results), "an exit does not give the results");
        return;
      case Op::break_if:
        return require(instruction.parent->owner != nullptr && instruction.parent->owner->op == Op::loop,
                       "it is not directly in a loop");
      case Op::differentiate:
        return require(instruction.body().arguments.empty() && instruction.body().yields.empty(),
                       "the region takes or gives values");
      case Op::for_groups:
        return require(same_types(instruction.body().arguments, joined(operands, operands)) &&
                           instruction.body().yields.empty(),
                       "the region must take two indices and yield nothing");
      case Op::parallel_for:
        if (const Instruction* outer = instruction.enclosing(Op::parallel_for))
          require(ParallelLoop(*outer).has_groups(), "parallel loops are nested");
        require(!operands.empty() &&
                    same_types(joined(instruction.body().arguments, instruction.body().arguments), operands),
                "each axis needs two bounds and an index");
        for (size_t k = 0; k < results.size(); ++k)
          require(reduction_identity(ParallelLoop(instruction).combiner(k), results[k]->type).has_value(),
                  "not a reduction");
        return require(same_types(instruction.body().yields, results), "the yields differ from the results");
      default: return;
    }
  }

  void verify_axes(const Instruction& instruction) const {
    const Instruction* field = instruction.reference()->made_by(Op::field);
    if (field == nullptr) return;
    const auto& shape = module.fields[field->id()].shape;
    require(instruction.op == Op::element ? instruction.operands.size() == shape.size() + 1
                                          : is_index(instruction.axis(), shape),
            "the field has another rank");
  }

  void verify_call(const Instruction& instruction, const Values& arguments, bool is_helper) const {
    int64_t id = instruction.callee();
    require(is_index(id, module.functions) && module.functions[id], "there is no such function");
    const Function& callee = *module.functions[id];
    require(callee.kind == (is_helper ? FunctionKind::helper : FunctionKind::task),
            "the callee is of the wrong kind");
    require(
        same_types(arguments, callee.body.arguments) && same_types(instruction.results, callee.body.yields),
        "the call does not fit the callee");
  }

  void verify_computation(const Instruction& call) const {
    verify_call(call, call.operands, true);
    require(std::ranges::count(joined(call.operands, call.results), ref, &Value::type) == 0,
            "it passes a reference");
  }

  void verify_lanes(const Instruction& instruction) const {
    const Values &operands = instruction.operands, &results = instruction.results;
    if (instruction.op == Op::broadcast)
      return require(
          results[0]->type.is_vector() && results[0]->type.element() == instruction.operand()->type,
          "wrong types");
    if (instruction.op == Op::mask_bits || instruction.op == Op::any_lane)
      return require(!results[0]->type.is_vector(), "the result is a vector");
    if (instruction.op == Op::if_ || instruction.op == Op::break_if)
      return require(!instruction.condition()->type.is_vector(), "the condition is a vector");
    if (instruction.op == Op::loop || instruction.op == Op::lane_ids || instruction.op == Op::compute ||
        has_part(instruction.op, OpPart::members))
      return;
    bool is_plain_access = instruction.op == Op::read || instruction.op == Op::write;
    int lanes = 1;
    if (is_plain_access || instruction.has_any(pure))
      lanes = (results.empty() ? instruction.value() : results[0])->type.lanes;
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
                     std::ranges::all_of(field.shape, [](const Size& extent) {
                       return !extent.is_constant() || extent.constant() > 0;
                     });
    bool node_fits = field.node == no_node || (is_index(field.node, module.nodes) &&
                                               module.nodes[field.node].extents.size() == field.shape.size());
    bool primal_fits = !field.derivative_of || is_index(field.derivative_of->first, module.fields);
    if (!sizes_fit || !node_fits || !primal_fits || field.shape.size() != field.origin.size() ||
        (field.stack && field.shape.empty()))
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

void verify_pending_sizes(const Module& module) {
  for (const PendingSize& pending : module.pending_sizes) {
    bool is_of_stack = pending.of >= PendingSize::Of::levels;
    bool is_field = pending.of == PendingSize::Of::field || is_of_stack;
    bool has_home = is_field ? is_index(pending.id, module.fields) &&
                                   is_index(pending.axis, module.fields[pending.id].shape) &&
                                   (!is_of_stack || module.fields[pending.id].stack)
                             : is_index(pending.id, module.nodes) &&
                                   is_index(pending.axis, module.nodes[pending.id].extents);
    const Function* helper =
        is_index(pending.function, module.functions) ? module.functions[pending.function].get() : nullptr;
    if (module.has(property::sized) || !has_home || helper == nullptr || !helper->body.arguments.empty() ||
        helper->body.yields.size() != 1 || helper->body.yields[0]->type.is_float() ||
        helper->body.yields[0]->type.is_ref())
      throw InvalidIr(pending.location, "a pending size is malformed");
  }
}

}  // namespace

void verify(const Module& module) {
  note_whole_module();
  verify_pending_sizes(module);
  verify_layouts(module);
  for (const auto& function : module.functions)
    if (function) Verifier(*function).run();
}

}  // namespace tic::ir
