#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <unordered_map>

#include "ir/builder.h"
#include "ir/text/text.h"

namespace tic::ir {
namespace {

// Tokens are words, quoted strings, single punctuation marks and line ends. `//` starts a comment.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text(text) { advance(); }

  std::string_view peek() const { return token; }
  Location location() const { return token_location; }
  [[noreturn]] void fail(const std::string& expected) const {
    std::string found = token == "\n" ? "the end of the line" : "'" + std::string(token) + "'";
    throw SourceError(token_location,
                      "expected " + expected + ", found " + (token.empty() ? "the end" : found));
  }

  std::string_view take() {
    std::string_view taken = token;
    advance();
    return taken;
  }
  bool accept(std::string_view wanted) {
    if (token != wanted) return false;
    advance();
    return true;
  }
  void expect(std::string_view wanted) {
    if (!accept(wanted)) fail(wanted == "\n" ? "the end of the line" : "'" + std::string(wanted) + "'");
  }
  void skip_line_ends() {
    while (token == "\n") advance();
  }

 private:
  static bool is_word(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("%$_.+-").find(c) != std::string::npos;
  }

  void advance() {
    if (token == "\n") {
      ++line;
      line_start = position;
    }
    position = std::min(text.find_first_not_of(" \t\r", position), text.size());
    if (text.substr(position).starts_with("//")) position = std::min(text.find('\n', position), text.size());
    size_t end = position + 1;
    if (position < text.size() && text[position] == '"') {
      while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else if (position < text.size() && is_word(text[position])) {
      while (end < text.size() && is_word(text[end])) ++end;
    }
    token = text.substr(position, end - position);
    token_location = {0, line, static_cast<uint32_t>(position - line_start + 1)};
    position += token.size();
  }

  std::string_view text, token;
  size_t position = 0, line_start = 0;
  uint32_t line = 1;
  Location token_location;
};

template <class Number, class... Base>
bool parse_number(std::string_view text, Number& number, Base... base) {
  auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end();
}

class Parser : Lexer {
 public:
  using Lexer::Lexer;

  std::unique_ptr<Module> parse() {
    for (skip_line_ends(); !peek().empty(); skip_line_ends()) {
      if (accept("stage")) {
        expect("buffer");
        module->properties |= property::addressed;
      } else if (accept("set")) {
        parse_option();
      } else if (accept("setting")) {
        parse_setting();
      } else if (peek().starts_with('$')) {
        parse_formula();
      } else if (accept("size")) {
        expect(std::to_string(module->sizes.size()));
        module->sizes.push_back(size());
      } else if (accept("require")) {
        module->requirements.push_back({formula(), location(), quoted()});
      } else if (accept("pending")) {
        parse_pending_size();
      } else if (accept("field")) {
        parse_field();
      } else if (accept("node")) {
        parse_node();
      } else if (accept("table")) {
        expect(std::to_string(module->tables.size()));
        std::vector<int64_t> bytes = numbers("bytes");
        module->tables.emplace_back(bytes.begin(), bytes.end());
      } else if (accept("item")) {
        expect(std::to_string(module->viewed_items.size()));
        module->viewed_items.push_back({number("size"), scalars()});
      } else {
        parse_function();
      }
    }
    return std::move(module);
  }

 private:
  static constexpr int max_depth = 500, max_function_id = 1 << 20;

  int64_t number() {
    int64_t value = 0;
    if (!parse_number(peek(), value)) fail("an integer");
    take();
    return value;
  }

  int64_t number(std::string_view label) {
    expect(label);
    return number();
  }

  std::vector<int64_t> numbers(std::string_view label) {
    expect(label);
    expect("[");
    std::vector<int64_t> values;
    for (; !accept("]"); accept(",")) values.push_back(number());
    return values;
  }

  std::string quoted() {
    if (peek().size() < 2 || !peek().starts_with('"')) fail("a quoted name");
    std::string_view raw = take();
    std::string name;
    for (size_t k = 1; k + 1 < raw.size(); ++k) name += raw[k] == '\\' ? raw[++k] : raw[k];
    return name;
  }

  template <class Enum>
  Enum named(const auto& names, std::string_view name, const char* what) {
    const auto* found = std::ranges::find(names, name);
    if (found == names.end()) fail(what);
    take();
    return static_cast<Enum>(found - names.begin());
  }

  void parse_option() {
    int64_t* found = nullptr;
    for_each_option(*module, [&](std::string_view name, int64_t& value) {
      if (name == peek()) found = &value;
    });
    if (found == nullptr) fail("an option's name");
    take();
    *found = number();
  }

  void parse_setting() {
    Location start = location();
    expect(std::to_string(module->settings.size()));
    std::string name = quoted();
    Size value = constant();
    module->settings.push_back({name, value.type(), true, value.typical_bits(), start});
  }

  void parse_pending_size() {
    PendingSize pending{.location = location()};
    pending.of = named<PendingSize::Of>(pending_size_names, peek(), "what the size is of");
    pending.id = static_cast<int>(number());
    pending.axis = static_cast<int>(number("axis"));
    pending.function = static_cast<int>(number("function"));
    pending.is_signed = !accept("unsigned");
    module->pending_sizes.push_back(pending);
  }

  Size formula() {
    auto found = formulas.find(peek());
    if (found == formulas.end()) fail("a formula that is already defined");
    take();
    return found->second;
  }

  Size size() {
    if (!peek().starts_with('$')) return number();
    if (auto found = formulas.find(peek()); found != formulas.end() && found->second.type() != i64)
      fail("a formula of type i64");
    return formula();
  }

  Sizes sizes(std::string_view label) {
    expect(label);
    expect("[");
    Sizes values;
    for (; !accept("]"); accept(",")) values.push_back(size());
    return values;
  }

  void parse_formula() {
    Location start = location();
    std::string_view name = take();
    Type type = type_annotation();
    expect("=");
    std::optional<Op> op = op_named(peek());
    if (!op || !has_any(*op, on_host) || op == Op::size) fail("an op that the host can compute");
    take();
    if (op == Op::setting || op == Op::argument) return parse_leaf(name, *op, type, start);
    Sizes operands;
    for (; peek() != "\n"; accept(",")) operands.push_back(peek().starts_with('$') ? formula() : constant());
    auto is_plain = [](Type each) { return !each.is_vector() && !each.is_ref() && each != f16; };
    if (operands.size() != info(*op).operands.size() || !is_plain(type) ||
        !std::ranges::all_of(operands, is_plain, &Size::type))
      throw SourceError(start, "the operands do not fit the signature");
    formulas[name] = Size::apply(*op, type, operands);
  }

  void parse_leaf(std::string_view name, Op op, Type type, Location start) {
    int64_t id = number("[");
    expect("]");
    if (op == Op::setting && (id < 0 || id >= std::ssize(module->settings)))
      throw SourceError(start, "there is no such setting");
    formulas[name] = op == Op::argument ? Size::argument(id, type)
                                        : Size::setting(static_cast<int>(id), module->settings[id].type,
                                                        module->settings[id].default_bits);
  }

  void parse_field() {
    Field field{.location = location()};
    expect(std::to_string(module->fields.size()));
    field.name = quoted();
    field.role = named<FieldRole>(field_role_names, peek(), "a field's role");
    field.element_size = number("size");
    field.element_alignment = number("align");
    field.smallest_scalar = number("scalar");
    field.shape = sizes("shape");
    field.origin = numbers("origin");
    if (peek() == "stack") {
      Sizes stack = sizes("stack");
      if (stack.size() != 3) throw SourceError(field.location, "a stack has three sizes");
      field.stack = {stack[0], stack[1], stack[2]};
    }
    if (accept("node")) field.node = static_cast<int>(number());
    for (Companion kind : {Companion::gradient, Companion::tangent})
      if (accept(companion_names[static_cast<int>(kind)]))
        field.derivative_of = {static_cast<int>(number()), kind};
    if (accept("quantized")) field.quantization = quantization();
    field.scalars = scalars();
    module->fields.push_back(std::move(field));
  }

  Quantization quantization() {
    Location start = location();
    Quantization code{named<Quantization::Kind>(quantization_names, peek(), "a kind of code")};
    code.bits = static_cast<int>(number());
    code.exponent = static_cast<int>(number("exponent"));
    code.range = std::bit_cast<float>(static_cast<uint32_t>(number("range")));
    code.group = static_cast<int>(number("group"));
    if (code.bits < 1 || code.bits > 32) throw SourceError(start, "a code has from 1 to 32 bits");
    return code;
  }

  std::vector<std::pair<int64_t, Type>> scalars() {
    std::vector<std::pair<int64_t, Type>> found;
    while (peek() != "\n") {
      int64_t offset = number();
      found.emplace_back(offset, type_annotation());
    }
    return found;
  }

  void parse_node() {
    LayoutNode node{.location = location()};
    expect(std::to_string(module->nodes.size()));
    node.parent = static_cast<int>(number("parent"));
    std::string kind(peek());
    auto known = std::ranges::find(node_kind_names, kind);
    if (known == node_kind_names.end()) fail("a node's kind");
    node.kind = static_cast<NodeKind>(known - node_kind_names.begin());
    node.extents = sizes(kind);
    node.is_hashed = accept("hashed");
    if (accept("capacity")) {
      node.capacity = size();
      node.full_message = number("message");
    }
    while (peek() != "\n") {
      auto part = named<LayoutNode::Part>(node_part_names, peek(), "a node's content");
      node.contents.push_back({part, static_cast<int>(number())});
    }
    module->nodes.push_back(std::move(node));
  }

  void parse_function() {
    Location start = location();
    auto kind = named<FunctionKind>(function_kind_names, peek(), "a declaration");
    int64_t id = number();
    if (id < std::ssize(module->functions) || id > max_function_id)
      throw SourceError(start, "function numbers must rise");
    module->functions.resize(id);
    Function& function = module->add_function(kind, quoted());
    function.location = start;
    if (accept("frame")) function.frame_size = number();
    if (accept("group")) function.group_size = static_cast<int>(number());
    if (accept("arguments")) function.argument_size = number();
    if (accept("packed")) function.packed = static_cast<int>(number());
    if (accept("images")) function.image_form_of = static_cast<int>(number());
    if (accept("variant")) function.variant_of = static_cast<int>(number());
    if (accept("features")) function.features = number();
    for (Inlining inlining : {Inlining::unwanted, Inlining::rare})
      if (accept(inlining_names[static_cast<int>(inlining)])) function.inlining = inlining;
    if (accept("lanes")) function.lanes = static_cast<int>(number());
    function.is_imported = accept("imported");
    if (kind == FunctionKind::kernel && !function.image_form_of)
      module->kernels.push_back({.function = function.id});
    while (kind == FunctionKind::kernel && !function.image_form_of && accept("array"))
      module->kernels.back().parameters.push_back({.name = quoted(),
                                                   .rank = 1,
                                                   .writable = !accept("const"),
                                                   .has_levels = accept("levels"),
                                                   .has_layers = accept("layers")});
    values.clear();
    Builder builder(function);
    parse_region(builder, function.body, 0);
  }

  Type type_annotation() {
    expect(":");
    std::optional<Type> type = parse_type(peek());
    if (!type) fail("a type");
    take();
    return *type;
  }

  // Reads "%name:type, ...". Names are bound by the caller, once the values exist.
  std::vector<std::pair<std::string_view, Type>> definitions() {
    std::vector<std::pair<std::string_view, Type>> defined;
    for (; peek().starts_with('%'); accept(",")) {
      if (values.contains(peek())) fail("a new name");
      std::string_view name = take();
      defined.emplace_back(name, type_annotation());
    }
    return defined;
  }

  Value* use(Builder& builder) {
    if (peek().starts_with('%')) {
      auto found = values.find(peek());
      if (found == values.end()) fail("a value that is already defined");
      take();
      return found->second;
    }
    Size value = constant();
    return builder.constant(value.type(), value.typical_bits());
  }

  Size constant() {
    Location start = location();
    std::string_view spelling = take();
    Type type = type_annotation();
    uint64_t bits = 0;
    int64_t integer = 0;
    double real = 0;
    if (spelling == "true" || spelling == "false") return Size::constant(type, spelling == "true" ? 1 : 0);
    if (spelling.starts_with("0x") && parse_number(spelling.substr(2), bits, 16))
      return Size::constant(type, bits);
    if (!type.is_float() && parse_number(spelling, integer)) return Size::constant(type, integer);
    if (type.is_float() && type.bytes() > 2 && parse_number(spelling, real))
      return Size::constant(type, float_bits(type, real));
    throw SourceError(start, "'" + std::string(spelling) + "' is not a constant of type " + to_string(type));
  }

  Values uses(Builder& builder) {
    Values used;
    for (; peek() != "\n" && peek() != "{" && peek() != "}"; accept(",")) used.push_back(use(builder));
    return used;
  }

  void parse_region(Builder& builder, Region& region, int depth) {
    if (depth > max_depth) fail("less nesting");
    expect("{");
    if (accept("(")) {
      for (auto [name, type] : definitions()) values[name] = builder.function.add_argument(region, type);
      expect(")");
    }
    builder.inside(region, [&] {
      for (skip_line_ends(); peek() != "}" && peek() != "yield"; skip_line_ends())
        parse_instruction(builder, depth);
    });
    if (accept("yield")) region.yields = uses(builder);
    skip_line_ends();
    expect("}");
  }

  void parse_instruction(Builder& builder, int depth) {
    builder.location = location();
    auto results = definitions();
    if (!results.empty()) expect("=");
    size_t dot = peek().find('.');
    std::optional<Op> op = op_named(peek().substr(0, dot));
    if (!op) fail("an op");
    std::string_view mode = dot == std::string::npos ? float_mode_names[0] : peek().substr(dot + 1);
    builder.mode = named<FloatMode>(float_mode_names, mode, "a float mode");
    Immediates immediates;
    if (accept("[")) {
      for (; !accept("]"); accept(",")) {
        std::optional<Op> named_op = op_named(peek());
        if (named_op) take();
        immediates.push_back(named_op ? static_cast<int64_t>(*named_op) : number());
      }
    }
    Instruction& instruction = builder.emit(*op, uses(builder), std::move(immediates));
    for (Region& region : instruction.regions) parse_region(builder, region, depth + 1);
    for (auto [name, type] : results) values[name] = builder.function.add_result(instruction, type);
    expect("\n");
  }

  std::unique_ptr<Module> module = std::make_unique<Module>();
  std::unordered_map<std::string_view, Value*> values;
  std::unordered_map<std::string_view, Size> formulas;
};

}  // namespace

std::unique_ptr<Module> parse_module(std::string_view text) { return Parser(text).parse(); }

}  // namespace tic::ir
