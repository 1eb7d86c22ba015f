#include "compiler/frontend/declarations/settings.h"

#include "compiler/frontend/bodies/initializers.h"

namespace tic::compiler {
using namespace clang;
using ir::Op;
namespace {

constexpr size_t max_settings = 1024;

// Whether the function, or any that it may call, does more than compute.
bool has_effects(const ir::Module& module, int64_t function) {
  llvm::SetVector<int64_t> reached;
  reached.insert(function);
  bool found = false;
  for (size_t k = 0; k < reached.size(); ++k)
    ir::walk(module.functions[reached[k]]->body, [&](const ir::Instruction& instruction) {
      if (instruction.op == Op::call || instruction.op == Op::function)
        reached.insert_range(instruction.immediates);
      found |= llvm::is_contained({Op::element, Op::deactivate_all, Op::draw, Op::print, Op::differentiate},
                                  instruction.op);
    });
  return found;
}

}  // namespace

int Settings::add(const GlobalPart& setting) {
  SourceLocation where = setting.declared;
  if (names.size() == max_settings)
    unit.refuse(where, "a file can have at most " + std::to_string(max_settings) +
                           " settings; keep a table in a Field, and fill it from the host");
  if (!names.insert(setting.name).second)
    unit.refuse(where,
                "another setting is also named '" + setting.name + "'; the host gives settings by name");
  std::optional<APValue> initial = setting.initializer.constant();
  if (!initial)
    unit.refuse(where, "the default of '" + setting.name +
                           "' must be a constant expression; declare what follows from other settings as a "
                           "'const' global");
  QualType type = setting.type.getCanonicalType().getUnqualifiedType();
  unit.module.settings.push_back({.name = setting.name,
                                  .type = unit.types.scalar(type, where),
                                  .is_signed = is_signed(type),
                                  .default_bits = bits_of(*initial),
                                  .location = unit.location_of(where),
                                  .described = unit.types.describe(type, where, "a setting")});
  return static_cast<int>(unit.module.settings.size()) - 1;
}

void Settings::add_size(const Initializer& size, ir::PendingSize home) {
  SourceLocation where = size.expression->getExprLoc();
  if (unit.is_library(where)) where = size.global->getLocation();
  home.function = unit.add_helper(*size.global, where,
                                  [this, size](ir::Function& function) { lower_size(unit, function, size); });
  home.is_signed = is_signed(size.expression->getType());
  home.location = unit.location_of(where);
  unit.module.pending_sizes.push_back(home);
}

int Settings::add_derived(const VarDecl& global) {
  unit.types.validate(global.getType(), global.getLocation());
  int helper = unit.add_helper(global, global.getLocation(), [this, &global](ir::Function& function) {
    lower_initializer(unit, function, global);
  });
  derived.emplace_back(&global, helper);
  return helper;
}

// Each use computes the value again, so it must come out the same and leave no trace.
void Settings::refuse_derived_with_effects() {
  for (auto [global, helper] : derived)
    if (has_effects(unit.module, helper))
      unit.report(DiagnosticsEngine::Error, global->getLocation(),
                  "the value of '" + global->getNameAsString() +
                      "' must follow from settings and constants alone, with no field's data, random number "
                      "or 'print'");
}

}  // namespace tic::compiler
