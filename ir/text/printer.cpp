#include <bit>
#include <charconv>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "ir/text/text.h"

namespace tic::ir {
namespace {

std::string spell_constant(const Value& value) {
  Type type = value.type;
  if (type.is_bool()) return value.bits != 0 ? "true" : "false";
  if (!type.is_float()) return std::to_string(value.signed_bits());
  char buffer[32];
  if (type.scalar == Scalar::f16 || std::isnan(float_value(type, value.bits)))
    return "0x" + std::string(buffer, std::to_chars(buffer, std::end(buffer), value.bits, 16).ptr);
  double number = float_value(type, value.bits);
  return {buffer, type.scalar == Scalar::f32
                      ? std::to_chars(buffer, std::end(buffer), static_cast<float>(number)).ptr
                      : std::to_chars(buffer, std::end(buffer), number).ptr};
}

class Printer {
 public:
  std::string print(const Module& module) {
    if (module.has(property::addressed)) out << "stage buffer\n";
    std::map<std::string_view, int64_t> defaults;
    const Declarations plain;
    for_each_option(plain, [&](std::string_view name, int64_t value) { defaults[name] = value; });
    for_each_option(module, [&](std::string_view name, int64_t value) {
      if (value != defaults[name]) out << "set " << name << ' ' << value << '\n';
    });
    for (size_t id = 0; id < module.settings.size(); ++id) {
      const Setting& setting = module.settings[id];
      out << "setting " << id << ' ' << std::quoted(setting.name) << ' '
          << spell(Size::constant(setting.type, setting.default_bits), true) << '\n';
    }
    for (size_t id = 0; id < module.sizes.size(); ++id) {
      declare({module.sizes[id]});
      out << "size " << id << ' ' << spell(module.sizes[id]) << '\n';
    }
    for (const Requirement& requirement : module.requirements) {
      declare({requirement.condition});
      out << "require " << spell(requirement.condition) << ' ' << std::quoted(requirement.text) << '\n';
    }
    for (size_t id = 0; id < module.fields.size(); ++id) print(module.fields[id], id);
    for (size_t id = 0; id < module.nodes.size(); ++id) print(module.nodes[id], id);
    for (size_t id = 0; id < module.tables.size(); ++id) {
      out << "table " << id;
      numbers("bytes", module.tables[id]);
      out << '\n';
    }
    for (size_t id = 0; id < module.viewed_items.size(); ++id) {
      out << "item " << id << " size " << module.viewed_items[id].size;
      print_scalars(module.viewed_items[id].scalars);
    }
    for (const PendingSize& pending : module.pending_sizes)
      out << "pending " << pending_size_names[static_cast<int>(pending.of)] << ' ' << pending.id << " axis "
          << pending.axis << " function " << pending.function << (pending.is_signed ? "\n" : " unsigned\n");
    for (const auto& function : module.functions)
      if (function) print(*function);
    return out.str();
  }

  std::string print(const Region& code) {
    print(code, "");
    return out.str();
  }

 private:
  void list(const auto& items, auto print_item) {
    const char* separator = "";
    for (const auto& item : items) {
      out << std::exchange(separator, ", ");
      print_item(item);
    }
  }

  void numbers(std::string_view label, const auto& items) {
    out << ' ' << label << " [";
    list(items, [&](int64_t item) { out << item; });
    out << ']';
  }

  void numbers(std::string_view label, const Sizes& sizes) {
    out << ' ' << label << " [";
    list(sizes, [&](const Size& size) { out << spell(size); });
    out << ']';
  }

  std::string spell(const Size& size, bool with_type = false) const {
    if (!size.is_constant()) return '$' + std::to_string(formulas.at(size.formula()));
    std::string text = spell_constant({.type = size.type(), .bits = size.typical_bits()});
    return with_type ? text + ':' + to_string(size.type()) : text;
  }

  // Gives a line to each formula that has none yet.
  void declare(const Sizes& sizes) {
    for (const Size& size : sizes) {
      const Formula* formula = size.formula();
      if (formula == nullptr || formulas.contains(formula)) continue;
      declare(formula->operands);
      formulas.emplace(formula, formulas.size());
      out << spell(size) << ':' << to_string(formula->type) << " = " << info(formula->op).name;
      out << (formula->operands.empty() ? '[' + std::to_string(formula->immediate) + ']' : " ");
      list(formula->operands, [&](const Size& operand) { out << spell(operand, true); });
      out << '\n';
    }
  }

  void print(const Field& field, size_t id) {
    declare(field.shape);
    if (field.stack) declare(stack_sizes(field));
    out << "field " << id << ' ' << std::quoted(field.name) << ' '
        << field_role_names[static_cast<int>(field.role)] << " size " << field.element_size << " align "
        << field.element_alignment << " scalar " << field.smallest_scalar;
    numbers("shape", field.shape);
    numbers("origin", field.origin);
    if (field.stack) numbers("stack", stack_sizes(field));
    if (field.node != no_node) out << " node " << field.node;
    if (field.derivative_of)
      out << ' ' << companion_names[static_cast<int>(field.derivative_of->second)] << ' '
          << field.derivative_of->first;
    if (const std::optional<Quantization>& code = field.quantization)
      out << " quantized " << quantization_names[static_cast<int>(code->kind)] << ' ' << code->bits
          << " exponent " << code->exponent << " range " << std::bit_cast<uint32_t>(code->range) << " group "
          << code->group;
    print_scalars(field.scalars);
  }

  void print_scalars(const std::vector<std::pair<int64_t, Type>>& scalars) {
    for (auto [offset, type] : scalars) out << ' ' << offset << ':' << to_string(type);
    out << '\n';
  }

  void print(const LayoutNode& node, size_t id) {
    declare(node.extents);
    declare({node.capacity});
    out << "node " << id << " parent " << node.parent;
    numbers(node_kind_names[static_cast<int>(node.kind)], node.extents);
    if (node.is_hashed) out << " hashed";
    if (node.capacity != 0) out << " capacity " << spell(node.capacity) << " message " << node.full_message;
    for (auto [part, content] : node.contents)
      out << ' ' << node_part_names[static_cast<int>(part)] << ' ' << content;
    out << '\n';
  }

  void print(const Function& function) {
    names.clear();
    if (out.tellp() > 0) out << '\n';
    out << function_kind_names[static_cast<int>(function.kind)] << ' ' << function.id << ' '
        << std::quoted(function.name);
    if (function.frame_size != 0) out << " frame " << function.frame_size;
    if (function.group_size != 1) out << " group " << function.group_size;
    if (function.argument_size != 0) out << " arguments " << function.argument_size;
    if (function.packed) out << " packed " << *function.packed;
    if (function.image_form_of) out << " images " << *function.image_form_of;
    if (function.variant_of) out << " variant " << *function.variant_of << " features " << function.features;
    if (function.inlining != Inlining::free)
      out << ' ' << inlining_names[static_cast<int>(function.inlining)];
    if (function.lanes != 1) out << " lanes " << function.lanes;
    if (function.is_imported) out << " imported";
    if (function.kind == FunctionKind::kernel) print_arrays(function);
    print(function.body, "");
    out << '\n';
  }

  void print_arrays(const Function& function) {
    const std::vector<Kernel>& kernels = function.module.kernels;
    auto kernel = std::ranges::find(kernels, function.id, &Kernel::function);
    if (kernel == kernels.end()) return;
    for (const Parameter& parameter : kernel->parameters)
      if (parameter.rank != 0)
        out << " array " << std::quoted(parameter.name) << (parameter.writable ? "" : " const")
            << (parameter.has_levels ? " levels" : "") << (parameter.has_layers ? " layers" : "");
  }

  void definitions(const Values& values) {
    list(values, [&](const Value* value) {
      size_t name = names.size();
      names[value] = name;
      out << '%' << name << ':' << to_string(value->type);
    });
  }

  void uses(const Values& values) {
    if (!values.empty()) out << ' ';
    list(values, [&](const Value* value) {
      if (value->is_constant())
        out << spell_constant(*value) << ':' << to_string(value->type);
      else if (auto found = names.find(value); found != names.end())
        out << '%' << found->second;
      else
        out << "%undefined";
    });
  }

  void print(const Region& region, const std::string& indent) {
    out << " {";
    if (!region.arguments.empty()) {
      out << " (";
      definitions(region.arguments);
      out << ')';
    }
    if (region.body.empty() && region.yields.empty()) {
      out << '}';
      return;
    }
    out << '\n';
    for (const Instruction* instruction : region.body) print(*instruction, indent + "  ");
    if (!region.yields.empty()) {
      out << indent << "  yield";
      uses(region.yields);
      out << '\n';
    }
    out << indent << '}';
  }

  void print(const Instruction& instruction, const std::string& indent) {
    const OpInfo& op = info(instruction.op);
    out << indent;
    definitions(instruction.results);
    out << (instruction.results.empty() ? "" : " = ") << op.name;
    if (instruction.mode != FloatMode::fusable)
      out << '.' << float_mode_names[static_cast<int>(instruction.mode)];
    for (size_t k = 0; k < instruction.immediates.size(); ++k) {
      out << (k == 0 ? "[" : ", ");
      if (is_combiner_at(instruction.op, k))
        out << info(instruction.immediate_op(k)).name;
      else
        out << instruction.immediates[k];
    }
    if (!instruction.immediates.empty()) out << ']';
    uses(instruction.operands);
    for (const Region& region : instruction.regions) print(region, indent);
    out << '\n';
  }

  std::ostringstream out;
  std::unordered_map<const Formula*, size_t> formulas;
  std::unordered_map<const Value*, size_t> names;
};

}  // namespace

std::string to_string(const Module& module) { return Printer().print(module); }
std::string to_string(const Region& code) { return Printer().print(code); }

}  // namespace tic::ir
