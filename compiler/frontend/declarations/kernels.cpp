#include "compiler/frontend/declarations/kernels.h"

#include "compiler/frontend/bodies/memory.h"
#include "compiler/frontend/declarations/storage_types.h"
#include "compiler/test_kernels.h"
#include "ir/activity.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
namespace {

// Each scalar of a value is passed on its own; more than this belongs in an Array.
constexpr int64_t max_value_size = 4096;
constexpr int stack_words = 3;  // by StackSize
constexpr int64_t max_storage_items = 64;

bool is_storage_parameter(QualType type) {
  return kind_of(type) == LibraryKind::array || kind_of(type) == LibraryKind::texture;
}

class EntryPoint {
 public:
  EntryPoint(Unit& unit, ir::Function& function)
      : unit(unit), b(function), memory(unit, b), kernel{.function = function.id} {
    b.location = function.location;
  }

  Kernel build(const FunctionDecl& definition) {
    QualType result = definition.getReturnType();
    SourceLocation where = definition.getLocation();
    if (!result->isVoidType()) kernel.result = describe_value(result, where, "a kernel's result");
    ir::Values arguments;
    if (is_aggregate(result)) arguments.push_back(memory.allocate(result, where));
    for (const ParmVarDecl* parameter : definition.parameters()) arguments.push_back(unpack(*parameter));
    ir::Instruction& call =
        b.emit(Op::call, arguments, {unit.function_id(&definition, Nesting::serial, where)});
    if (kernel.parameters.empty() && is_named_as_test(b.function.name)) mark_end_of_test();
    if (!kernel.result) return kernel;
    ir::Value* slot = b.field(unit.module.internal_field(ir::FieldRole::result, kernel.result->size));
    if (is_aggregate(result))
      memory.copy(slot, arguments[0], result);
    else
      b.store(slot, b.function.add_result(call, unit.types.scalar(result, where)));
    return kernel;
  }

 private:
  void mark_end_of_test() {
    int words = unit.module.internal_field(ir::FieldRole::random_counter, test_end_offset + 4);
    b.store(b.member(b.field(words), test_end_offset), b.word(test_end_mark));
  }

  DataType describe_value(QualType type, SourceLocation where, const std::string& role) {
    DataType described = unit.types.describe(type, where, role);
    if (described.size > max_value_size)
      unit.refuse(where, role + " can have at most " + std::to_string(max_value_size) +
                             " bytes; use an Array or a Field");
    return described;
  }

  int64_t reserve(int64_t size, int64_t alignment) {
    auto offset = static_cast<int64_t>(llvm::alignTo(b.function.argument_size, alignment));
    b.function.argument_size = offset + size;
    return offset;
  }

  ir::Value* unpack(const ParmVarDecl& declaration) {
    SourceLocation where = declaration.getLocation();
    QualType declared = declaration.getType(), type = declared.getNonReferenceType();
    if (kind_of(type) == LibraryKind::field)
      unit.refuse(where, "a kernel cannot take a Field; name the global in its body, or take an Array");
    if (declared->isReferenceType() && !type.isConstQualified())
      unit.refuse(
          where,
          "a kernel takes its parameters by value; return the result, or write to a Field or an Array");
    std::string name = declaration.getName().empty() ? "_" + std::to_string(kernel.written.size() + 1)
                                                     : declaration.getName().str();
    unit.types.records.make_pointers_opaque(type);
    ir::Value* place = memory.allocate(type, where);
    kernel.written.push_back(unpack_parts(place, type, name, where));
    kernel.written.back().name = name;
    return is_aggregate(type) || declared->isReferenceType() ? place
                                                             : b.load(unit.types.scalar(type, where), place);
  }

  bool holds_storage(QualType type) const {
    type = unit.ast.getBaseElementType(type);
    if (is_storage_parameter(type)) return true;
    return type->isRecordType() && !type->isUnionType() && kind_of(type) == LibraryKind::none &&
           llvm::any_of(unit.types.subobjects(type),
                        [&](const Subobject& part) { return holds_storage(part.type); });
  }

  // The launch has a parameter for each array or texture, and for each member beside them.
  Written unpack_parts(ir::Value* place, QualType type, const std::string& path, SourceLocation where) {
    if (is_storage_parameter(type) || !holds_storage(type)) {
      add_parameter(place, type, path, where);
      return {.parameter = kernel.parameters.size() - 1};
    }
    Written whole;
    if (is_std_class(type, "array")) type = unit.types.subobjects(type).at(0).type;
    if (type->isArrayType()) {
      auto [item, count] = unit.types.elements(type);
      if (count > max_storage_items)
        unit.refuse(
            where,
            "'" + path + "' has more than " + std::to_string(max_storage_items) +
                " items with arrays or textures; use one Array with another axis, or a texture with layers");
      for (int64_t k = 0; k < count; ++k)
        whole.parts.push_back(unpack_parts(memory.element(place, type, b.word(k)), item,
                                           path + "[" + std::to_string(k) + "]", where));
      return whole;
    }
    whole.struct_name = unit.types.spelling(type.getCanonicalType());
    add_members(place, type, path, where, whole);
    return whole;
  }

  void add_members(ir::Value* place, QualType type, const std::string& path, SourceLocation where,
                   Written& whole) {
    for (const Subobject& part : unit.types.subobjects(type)) {
      ir::Value* inner = b.member(place, part.offset);
      if (part.member == nullptr || part.member->isAnonymousStructOrUnion()) {
        add_members(inner, part.type, path, where, whole);
        continue;
      }
      std::string name = part.member->getNameAsString() + part.suffix;
      whole.parts.push_back(unpack_parts(inner, part.type, (path + ".").append(name), where));
      whole.parts.back().name = name;
    }
  }

  void add_parameter(ir::Value* place, QualType type, const std::string& name, SourceLocation where) {
    Parameter& parameter = kernel.parameters.emplace_back();
    parameter.name = name;
    if (is_storage_parameter(type)) {
      StorageType storage = read_storage_type(unit, type, where);
      parameter.type = unit.types.describe(storage.element, where, "an array's element");
      parameter.rank = storage.rank;
      parameter.writable = !storage.element.isConstQualified();
      if (storage.texture) parameter.format = storage.texture->format;
      parameter.offset = reserve(4 * (parameter.rank + (storage.texture ? stack_words : 0)), 4);
      if (storage.texture) memory.zero(place, type);
      b.store(place, b.make(Op::array, ir::ref, {}, {arrays++, parameter.type.size, parameter.offset}));
    } else {
      parameter.type = describe_value(type, where, "a kernel's parameter");
      parameter.offset = reserve(parameter.type.size, unit.ast.getTypeAlignInChars(type).getQuantity());
      for (auto [offset, scalar] : unit.types.scalars_in(type, where)) {
        ir::Value* value =
            b.make(Op::argument, scalar.is_bool() ? ir::i8 : scalar, {}, {parameter.offset + offset});
        b.store(b.member(place, offset), scalar.is_bool() ? b.apply(Op::ne, value, 0) : value);
      }
    }
  }

  Unit& unit;
  ir::Builder b;
  Memory memory;
  Kernel kernel;
  int64_t arrays = 0;
};

// `named` gives the kernel its name.
void lower_kernel(Unit& unit, const NamedDecl& named, const FunctionDecl& declaration) {
  const FunctionDecl* definition = declaration.getDefinition();
  std::string name = unit.name_of(&named);
  ir::note_kernel(name);
  if (definition == nullptr || definition->isDeleted())
    unit.refuse(named.getLocation(), "the kernel '" + name + "' is declared but not defined");
  SourceLocation where = isa<VarDecl>(named) ? named.getLocation() : definition->getLocation();
  for (const Kernel& other : unit.module.kernels)
    if (unit.module.functions[other.function]->name == name)
      unit.refuse(where, "another kernel is also named '" + name + "'; the host finds kernels by name");
  ir::Function& function = unit.module.add_function(ir::FunctionKind::kernel, name);
  function.location = unit.location_of(where);
  unit.module.kernels.push_back(EntryPoint(unit, function).build(*definition));
}

const FunctionDecl& function_named_by(Unit& unit, const VarDecl& alias) {
  const APValue* value = alias.isConstexpr() && !alias.isTemplated() ? alias.evaluateValue() : nullptr;
  const auto* function =
      value != nullptr && value->isLValue()
          ? dyn_cast_or_null<FunctionDecl>(value->getLValueBase().dyn_cast<const ValueDecl*>())
          : nullptr;
  if (function == nullptr)
    unit.refuse(
        alias.getLocation(),
        "[[tic::kernel]] goes in front of a function, or of a constant that names one, as in 'constexpr auto "
        "blur3 = blur<3>;'");
  return *function;
}

}  // namespace

void lower_kernels(Unit& unit, llvm::ArrayRef<const NamedDecl*> declarations) {
  llvm::DenseSet<const Decl*> exported;
  auto lower = [&](const NamedDecl& named, const FunctionDecl& function) {
    if (const FunctionTemplateDecl* generic = function.getPrimaryTemplate())
      exported.insert(generic->getCanonicalDecl());
    if (exported.insert(named.getCanonicalDecl()).second)
      Unit::attempt([&] { lower_kernel(unit, named, function); });
  };
  for (const NamedDecl* declaration : declarations) {
    if (const auto* alias = dyn_cast<VarDecl>(declaration)) {
      Unit::attempt([&] { lower(*alias, function_named_by(unit, *alias)); });
    } else if (const auto* generic = dyn_cast<FunctionTemplateDecl>(declaration)) {
      for (const FunctionDecl* instance : generic->specializations())
        if (llvm::is_contained({TSK_ExplicitInstantiationDefinition, TSK_ExplicitSpecialization},
                               instance->getTemplateSpecializationKind()))
          lower(*instance, *instance);
    } else if (const auto* function = dyn_cast<FunctionDecl>(declaration)) {
      lower(*function, *function);
    }
  }
  for (const NamedDecl* declaration : declarations)
    if (isa<FunctionTemplateDecl>(declaration) && !exported.contains(declaration))
      unit.report(DiagnosticsEngine::Error, declaration->getLocation(),
                  "the host can call only instances of a kernel template; name one, as in '[[tic::kernel]] "
                  "constexpr auto "
                  "fill_floats = fill<float>;'");
}

}  // namespace tic::compiler
