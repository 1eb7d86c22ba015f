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
    Parameter& parameter = kernel.parameters.emplace_back();
    parameter.name = declaration.getName().empty() ? "_" + std::to_string(kernel.parameters.size())
                                                   : declaration.getName().str();
    ir::Value* place = memory.allocate(type, where);
    if (kind_of(type) == LibraryKind::array || kind_of(type) == LibraryKind::texture) {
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
    return is_aggregate(type) || declared->isReferenceType() ? place
                                                             : b.load(unit.types.scalar(type, where), place);
  }

  Unit& unit;
  ir::Builder b;
  Memory memory;
  Kernel kernel;
  int64_t arrays = 0;
};

}  // namespace

void lower_kernel(Unit& unit, const FunctionDecl& declaration) {
  const FunctionDecl* definition = declaration.getDefinition();
  std::string name = unit.name_of(&declaration);
  ir::note_kernel(name);
  if (definition == nullptr || definition->isDeleted())
    unit.refuse(declaration.getLocation(), "the kernel '" + name + "' is declared but not defined");
  for (const Kernel& other : unit.module.kernels)
    if (unit.module.functions[other.function]->name == name)
      unit.refuse(definition->getLocation(),
                  "another kernel is also named '" + name + "'; the host finds kernels by name");
  ir::Function& function = unit.module.add_function(ir::FunctionKind::kernel, name);
  function.location = unit.location_of(definition->getLocation());
  unit.module.kernels.push_back(EntryPoint(unit, function).build(*definition));
}

}  // namespace tic::compiler
