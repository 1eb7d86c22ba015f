#include "compiler/frontend/declarations/layout_trees.h"

#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/clang/settings.h"
#include "compiler/frontend/declarations/quantization.h"
#include "compiler/frontend/unit.h"
#include "ir/builder.h"
#include "ir/text/text.h"

namespace tic::compiler {
using namespace clang;
using Of = ir::PendingSize::Of;
using Part = ir::LayoutNode::Part;
namespace {

void append_integers(const APValue& value, std::vector<int64_t>& out) {
  if (value.isInt()) out.push_back(value.getInt().getExtValue());
  if (!value.isStruct()) return;
  for (unsigned k = 0; k < value.getStructNumBases(); ++k) append_integers(value.getStructBase(k), out);
  for (unsigned k = 0; k < value.getStructNumFields(); ++k) append_integers(value.getStructField(k), out);
}

void append_scalars(const DataType& type, int64_t offset, std::vector<std::pair<int64_t, ir::Type>>& out) {
  if (type.kind == DataType::Kind::structure) {
    for (const DataType& member : type.parts) append_scalars(member, offset + member.member_offset, out);
  } else if (type.kind != DataType::Kind::scalar) {
    for (int64_t at = 0; at < type.size; at += type.parts[0].size)
      append_scalars(type.parts[0], offset + at, out);
  } else {
    out.emplace_back(offset, scalar_type(type));
  }
}

}  // namespace

int LayoutTrees::declare(const VarDecl& variable) {
  if (variable.getInit() == nullptr)
    unit.refuse(variable.getLocation(), "a layout node must be made from 'root'");
  llvm::SaveAndRestore current(declaring, &variable);
  int node = nodes[variable.getCanonicalDecl()] = node_of(*variable.getInit());
  name_path(node, unit.name_of(&variable));
  return add_visited_field(node, unit.name_of(&variable), variable.getLocation());
}

int LayoutTrees::deactivator() {
  if (deactivating == nullptr)
    deactivating = &unit.module.add_function(ir::FunctionKind::helper, "deactivate_all");
  return deactivating->id;
}

int LayoutTrees::add_visited_field(int node, const std::string& name, SourceLocation where) {
  std::vector<int64_t> shape = shape_of(node, where);
  unit.module.fields.push_back({.name = name,
                                .role = ir::FieldRole::node,
                                .shape = {shape.begin(), shape.end()},
                                .origin = std::vector<int64_t>(shape.size()),
                                .node = node,
                                .location = unit.location_of(where)});
  return static_cast<int>(unit.module.fields.size()) - 1;
}

// A node in the middle of a chain is named after the chain's variable and its depth.
void LayoutTrees::name_path(int node, const std::string& name) {
  auto& all = unit.module.nodes;
  std::vector<int> path;
  for (int above = node; above != ir::no_node; above = all[above].parent) path.insert(path.begin(), above);
  for (size_t depth = 0; depth < path.size(); ++depth)
    if (std::string& own = all[path[depth]].name; own.empty())
      own = path[depth] == node ? name : name + ".level" + std::to_string(depth);
}

void LayoutTrees::finish() {
  for (ir::LayoutNode& node : unit.module.nodes) {
    if (node.capacity == 0) continue;
    node.full_message = std::ssize(unit.module.messages);
    unit.module.messages.push_back(
        {.kind = Message::Kind::pool,
         .location = node.location,
         .text = {"the pool of '" + node.name + "' is full at its capacity of " +
                  std::to_string(node.capacity.constant()) + "; deactivate cells, or raise the capacity"}});
  }
  if (deactivating == nullptr) return;
  ir::Builder b(*deactivating);
  const auto& all = unit.module.nodes;
  for (int node = 0; node < std::ssize(all); ++node)
    if (ir::is_sparse(all, node) && !ir::is_sparse(all, all[node].parent))
      b.emit(ir::Op::deactivate_all, {b.field(add_visited_field(node, all[node].name, {}))});
}

int LayoutTrees::node_of(const Expr& expression) {
  const Expr* bare = expression.IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts();
  if (kind_of(bare->getType()) == LibraryKind::root) return ir::no_node;
  if (const auto* named = dyn_cast<DeclRefExpr>(bare); named != nullptr && isa<VarDecl>(named->getDecl())) {
    const auto* variable = cast<VarDecl>(named->getDecl());
    unit.globals.declare(*variable);
    if (variable->getType()->isReferenceType() && variable->getInit() != nullptr)
      return node_of(*variable->getInit());
    if (auto found = nodes.find(variable->getCanonicalDecl()); found != nodes.end()) return found->second;
  }
  const auto* call = dyn_cast<CXXMemberCallExpr>(bare);
  if (call == nullptr || annotation_of(call->getMethodDecl()) != "layout")
    unit.refuse(expression.getExprLoc(),
                "a layout must be a chain of calls that starts at 'root' or at another node");
  int node = node_of(*call->getImplicitObjectArgument());
  llvm::StringRef method = call->getMethodDecl()->getName();
  if (node != ir::no_node && unit.module.nodes[node].is_hashed && unit.module.nodes[node].capacity == 0 &&
      method != "capacity")
    unit.refuse(call->getExprLoc(),
                "a hash node needs a capacity; put '.capacity(n)' right after 'hash(...)'");
  if (auto kind = llvm::find(ir::node_kind_names, std::string_view(method));
      kind != ir::node_kind_names.end())
    return add_node(node, *call, static_cast<ir::NodeKind>(kind - ir::node_kind_names.begin()));
  if (method == "hash") {
    node = add_node(node, *call, ir::NodeKind::pointer);
    unit.module.nodes[node].is_hashed = true;
  } else if (method == "capacity") {
    set_capacity(node, *call);
  } else {
    place(node, *call, method);
  }
  return node;
}

int64_t LayoutTrees::size_in(const Expr& expression, const ir::PendingSize& home) {
  if (expression.isCXX11ConstantExpr(unit.ast) || find_setting(&expression) == nullptr)
    return constants_in(expression)[0];
  unit.settings.add_size({declaring, &expression}, home);
  return 1;
}

std::vector<int64_t> LayoutTrees::constants_in(const Expr& expression) const {
  APValue value;
  if (!expression.isCXX11ConstantExpr(unit.ast, &value)) {
    if (const VarDecl* setting = find_setting(&expression))
      unit.refuse(expression.getExprLoc(),
                  why_unknown(*setting) +
                      "; in a layout, only the outermost node's extents and a capacity can follow settings");
    unit.refuse(expression.getExprLoc(), "a layout's extents and origins must be known at compile time");
  }
  std::vector<int64_t> integers;
  append_integers(value, integers);
  return integers;
}

void LayoutTrees::set_capacity(int node, const CallExpr& call) {
  int64_t capacity = size_in(*call.getArg(0), {.of = Of::capacity, .id = node});
  ir::LayoutNode& pointer = unit.module.nodes[node];
  if (pointer.kind != ir::NodeKind::pointer)
    unit.refuse(
        call.getExprLoc(),
        "only a pointer or hash node has a capacity; put this right after 'pointer(...)' or 'hash(...)'");
  if (pointer.capacity != 0) unit.refuse(call.getExprLoc(), "this node already has a capacity");
  if (capacity < 1)
    unit.refuse(call.getArg(0)->getExprLoc(),
                "a capacity must be at least 1, and this one is " + std::to_string(capacity));
  pointer.capacity = capacity;
}

int LayoutTrees::add_node(int parent, const CallExpr& call, ir::NodeKind kind) {
  auto& all = unit.module.nodes;
  ir::LayoutNode node{.parent = parent, .location = unit.location_of(call.getExprLoc()), .kind = kind};
  bool is_list = kind == ir::NodeKind::dynamic;
  if (parent != ir::no_node && all[parent].kind == ir::NodeKind::dynamic)
    unit.refuse(call.getExprLoc(),
                "a dynamic node holds fields, not other nodes; make it the last of its path");
  if (parent != ir::no_node && is_list) node.extents.assign(all[parent].extents.size(), 1);
  int id = static_cast<int>(all.size());
  for (const Expr* extent : call.arguments()) {
    ir::PendingSize home{.of = Of::node, .id = id, .axis = static_cast<int>(node.extents.size())};
    int64_t count = parent == ir::no_node ? size_in(*extent, home) : constants_in(*extent)[0];
    node.extents.emplace_back(checked_extent(unit, count, extent->getExprLoc()));
  }
  if (node.extents.empty())
    unit.refuse(call.getExprLoc(), "a node takes one extent per axis, and needs at least one");
  if (parent != ir::no_node) {
    if (size_t rank = all[parent].extents.size(); !is_list && rank != node.extents.size())
      unit.refuse(call.getExprLoc(),
                  "this node needs " + std::to_string(rank) + " extents, one for each axis of its parent");
    all[parent].contents.push_back({Part::child, id});
  }
  all.push_back(std::move(node));
  return id;
}

std::vector<int64_t> LayoutTrees::shape_of(int node, SourceLocation where) const {
  const auto& all = unit.module.nodes;
  std::vector<int64_t> shape(all[node].extents.size(), 1);
  for (; node != ir::no_node; node = all[node].parent)
    for (size_t axis = 0; axis < all[node].extents.size(); ++axis)
      shape[axis] = checked_extent(unit, shape[axis] * all[node].extents[axis].constant(), where);
  return shape;
}

void LayoutTrees::place(int node, const CallExpr& call, llvm::StringRef method) {
  bool has_origin = method == "place_at";
  std::vector<int64_t> shape = shape_of(node, call.getExprLoc());
  std::vector<int64_t> origin =
      has_origin ? constants_in(*call.getArg(0)) : std::vector<int64_t>(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (origin[axis] + shape[axis] > INT32_MAX)
      unit.refuse(call.getExprLoc(), "with this origin the last index does not fit an int");
  if (unit.module.nodes[node].kind == ir::NodeKind::dynamic && origin.back() != 0)
    unit.refuse(call.getExprLoc(), "a list starts at index 0, so the origin's last component must be 0");
  std::optional<int> group;
  for (const Expr* argument : llvm::drop_begin(call.arguments(), has_origin ? 1 : 0)) {
    SourceLocation where = argument->getExprLoc();
    const CallExpr* quantizing = quantizing_call(*argument);
    std::optional<int> id =
        unit.globals.field_named_by(quantizing != nullptr ? *quantizing->getArg(0) : *argument);
    if (!id) unit.refuse(where, "only a global field, named directly, can be placed");
    ir::Field& field = unit.module.fields[*id];
    if (!unit.fields.needs_placing(*id))
      unit.refuse(where, "the field '" + field.name +
                             "' already has its shape; declare it with a rank and no extents to place it");
    if (field.node != ir::no_node) unit.refuse(where, "the field '" + field.name + "' is placed twice");
    if (field.shape.size() != shape.size())
      unit.refuse(where, "the field '" + field.name + "' has rank " + std::to_string(field.shape.size()) +
                             ", but this node has rank " + std::to_string(shape.size()));
    field.node = node;
    field.shape.assign(shape.begin(), shape.end());
    field.origin = origin;
    append_scalars(unit.module.field_types.at(*id), 0, field.scalars);
    if (quantizing != nullptr) {
      field.quantization = read_quantization(unit, *quantizing, field);
      field.quantization->group = *(group = group.value_or(*id));
    }
    unit.module.nodes[node].contents.push_back(
        {method == "place_split" ? Part::split_field : Part::field, *id});
  }
}

}  // namespace tic::compiler
