#include "compiler/host/halves.h"
#include "compiler/host/host_types.h"

namespace tic::compiler {
namespace {

// `$` stands for the prefix, and `@` for the embedded bundle.
constexpr std::string_view loading = R"(typedef struct $Instance { TicInstance* handle; } $Instance;

// Refuses a bundle that does not match this header. A null folder means the one linked into the program.
static inline TicStatus $load_bundle(const char* folder, TicBundle** bundle) {
  const TicBundleDesc desc = {.struct_size = sizeof desc, .path = folder, .embedded = @, .expected = &$tic_interface};
  return tic_bundle_load(&desc, bundle);
}

)";

class CHalf {
 public:
  explicit CHalf(const HeaderSubject& subject)
      : subject(subject), prefix(subject.prefix + "_"), types(Language::c, scope, prefix) {}

  std::string write() {
    const ir::Module& module = subject.module;
    for (size_t k = 0; k < subject.kernels().size(); ++k) add_kernel(module.kernels[k], k);
    size_t index = 0;
    for (const auto& [id, type] : module.field_types) add_field(module.fields[id], type, index++);
    // These names are claimed last, so that they take none from a kernel or a field.
    index = 0;
    for (const auto& [id, type] : module.field_types) add_field_queries(module.fields[id], index++);
    for (const ir::Setting& setting : module.settings) add_setting(setting);

    std::string out = "#include <tic/runtime.h>\n\n";
    if (subject.is_embedded) out += "extern const TicEmbeddedBundle " + prefix + "embedded;\n\n";
    out += subject.symbol_tables("static const", prefix + "tic_") + "\n";
    std::map<char, std::string> marks{{'$', prefix},
                                      {'@', subject.is_embedded ? "&" + prefix + "embedded" : "NULL"}};
    for (char c : loading) out += marks.contains(c) ? marks.at(c) : std::string(1, c);
    return out + types.declarations() + text.str();
  }

 private:
  // Each array parameter has a struct of its own, so that swapping two is a compile error.
  std::string declare_view(const std::string& wanted, const Parameter& parameter, bool has_levels) {
    std::string name = prefix + scope.claim(wanted);
    text << "typedef struct " << name << " {\n  " << (parameter.writable ? "" : "const ")
         << types.spell(parameter.type)
         << "* data;  // or these two\n  TicBuffer* buffer;\n  size_t offset;\n  int64_t "
         << (parameter.format.empty() ? "shape[" : "extents[") << parameter.rank
         << "];\n  TicFieldView field;  // or this alone\n"
         << (has_levels ? "  uint32_t levels, layers;  // of data that is no image\n" : "") << "} " << name
         << ";\n\n";
    return name;
  }

  // Declares its type if that is new. The items of a fixed array share theirs, which `has_levels` if any may
  // need them.
  std::string declarator(const Kernel& kernel, const Written& written, const std::string& wanted,
                         const std::string& name, bool has_levels) {
    if (written.parameter) {
      const Parameter& parameter = kernel.parameters[*written.parameter];
      return (parameter.rank == 0
                  ? types.spell(parameter.type)
                  : declare_view(wanted, parameter, has_levels && !parameter.format.empty())) +
             " " + name;
    }
    if (written.struct_name.empty())
      return declarator(kernel, written.parts.at(0), wanted,
                        name + "[" + std::to_string(written.parts.size()) + "]", has_levels);
    std::string members;
    for (const auto& [member, part] : members_of(written))
      members += "  " + declarator(kernel, *part, (wanted + "_").append(member), member, has_levels) + ";\n";
    std::string own = prefix + scope.claim(wanted);
    text << "typedef struct " << own << " {\n" << members << "} " << own << ";\n\n";
    return own + " " + name;
  }

  static std::string argument_of(const Parameter& parameter, const std::string& local) {
    std::ostringstream out;
    out << "      {.struct_size = sizeof(TicArgument), .size = " << parameter.type.size << ", .data = ";
    if (parameter.rank == 0) return out.str() + "&" + local + "},\n";
    out << local << ".data, .buffer = " << local << ".buffer, .view = " << local
        << ".field,\n       .kind = " << local
        << ".field.symbol ? TIC_ARGUMENT_FIELD\n               : " << local
        << ".buffer ? TIC_ARGUMENT_BUFFER_ARRAY : TIC_ARGUMENT_HOST_ARRAY, .offset = " << local
        << ".offset,\n       .rank = " << parameter.rank << ", .shape = {";
    for (int axis = 0; axis < parameter.rank; ++axis) {
      out << (axis == 0 ? "" : ", ") << local;
      if (parameter.format.empty())
        out << ".shape[" << axis << ']';
      else
        out << ".extents[" << parameter.rank - 1 - axis << ']';
    }
    out << '}';
    if (parameter.has_levels) out << ", .levels = " << local << ".levels, .layers = " << local << ".layers";
    return out.str() + "},\n";
  }

  // A parameter must not hide a type, macro, function or local that its kernel's wrapper names, and all of
  // those begin in one of three ways.
  std::string apart_from_globals(std::string name) const {
    while (name.starts_with("tic_") || name.starts_with("Tic") || name.starts_with(prefix))
      name.insert(0, "p");
    return name;
  }

  void add_kernel(const Kernel& kernel, size_t index) {
    std::string name = scope.claim(subject.name_of(kernel));
    Scope locals;
    std::string parameters, arguments;
    for (const Written& written : kernel.written) {
      std::string local = locals.claim(apart_from_globals(written.name));
      bool has_levels = false;
      for_each_parameter(kernel, written, local,
                         [&](const Parameter& parameter, const std::string& expression) {
                           has_levels |= parameter.has_levels;
                           arguments += argument_of(parameter, expression);
                         });
      parameters += ",\n    " + declarator(kernel, written, name + "_" + written.name, local, has_levels);
    }
    std::string instance = locals.claim("instance"), result = locals.claim("result");
    if (kernel.result) {
      parameters += ",\n    " + types.spell(*kernel.result) + "* " + result;
      text << "// Waits, unless `" << result << "` is null.\n";
    }
    text << "static inline TicStatus " << prefix << name << '(' << prefix << "Instance " << instance
         << parameters << ") {\n";
    if (!arguments.empty()) text << "  const TicArgument tic_arguments[] = {\n" << arguments << "  };\n";
    text << "  const TicKernel* tic_kernel;\n  TicStatus tic_status = tic_instance_kernel(" << instance
         << ".handle, &" << prefix << "tic_kernels[" << index
         << "], &tic_kernel);\n  if (tic_status == TIC_OK) tic_status = tic_launch(" << instance
         << ".handle, tic_kernel, " << (arguments.empty() ? "NULL" : "tic_arguments") << ", "
         << kernel.parameters.size() << ");\n";
    if (kernel.result)
      text << "  if (tic_status == TIC_OK && " << result << ") tic_status = tic_read_result(" << instance
           << ".handle, tic_kernel, " << result << ", sizeof *" << result << ");\n";
    text << "  return tic_status;\n}\n\n";
  }

  void add_field(const ir::Field& field, const DataType& type, size_t index) {
    std::string name = prefix + scope.claim(field.name, {"_count", "_read", "_write", "_storage"}),
                element = types.spell(type);
    field_names.push_back(name.substr(prefix.size()));
    if (are_constant(field.shape))
      text << "#define " << name << "_count " << product(field.shape).constant() << '\n';
    auto add = [&](const char* suffix, const std::string& parameters, const char* function,
                   const char* arguments) {
      text
          << "static inline TicStatus " << name << suffix << '(' << prefix << "Instance instance, "
          << parameters
          << ") {\n  const TicField* field;\n  const TicStatus status = tic_instance_field(instance.handle, &"
          << prefix << "tic_fields[" << index
          << "], &field);\n  return status != TIC_OK ? status : " << function << "(instance.handle, field, "
          << arguments << ");\n}\n";
    };
    add("_read", element + "* data, size_t count", "tic_read_field", "data, count * sizeof *data");
    add("_write", "const " + element + "* data, size_t count", "tic_write_field",
        "data, count * sizeof *data");
    add("_storage", "const TicFieldStorage** storage", "tic_field_storage", "storage");
    text << '\n';
  }

  // Up to its body.
  void begin_function(const std::string& result, const std::string& name, const std::string& parameters) {
    text << "static inline " << result << ' ' << prefix << scope.claim(name) << '(' << parameters << ") {\n";
  }

  void add_field_queries(const ir::Field& field, size_t index) {
    if (field.shape.empty()) return;
    std::string instance = prefix + "Instance instance",
                symbol = "&" + prefix + "tic_fields[" + std::to_string(index) + "]";
    begin_function("TicFieldView", field_names[index] + "_view", instance);
    text << "  const TicFieldView view = {instance.handle, NULL, " << symbol << "};\n  return view;\n}\n";
    if (are_constant(field.shape)) return;
    std::string find = "  const TicField* field;\n  if (tic_instance_field(instance.handle, " + symbol +
                       ", &field) != TIC_OK) return 0;\n";
    begin_function("size_t", field_names[index] + "_count_in", instance);
    text << find << "  return field->size / field->type->size;\n}\n";
    begin_function("int64_t", field_names[index] + "_extent_in", instance + ", size_t axis");
    text << find << "  return axis < field->rank ? field->shape[axis] : 0;\n}\n";
  }

  void add_setting(const ir::Setting& setting) {
    std::string type = types.spell(setting.described), literal = string_literal(setting.name),
                scalar = "TIC_" + setting.described.scalar, instance = prefix + "Instance instance, ";
    std::ranges::transform(scalar, scalar.begin(), [](unsigned char c) { return std::toupper(c); });
    const char* member = setting.type.is_float() ? "real" : "integer";
    std::string given = "  const TicSettingValue given = {.name = " + literal + ", .scalar = " + scalar +
                        ", ." + member +
                        (setting.type.is_float() ? " = (double)value};\n" : " = (int64_t)value};\n");
    text << '\n';
    begin_function("TicSettingValue", setting.name + "_setting", type + " value");
    text << given << "  return given;\n}\n";
    begin_function("TicStatus", setting.name + "_set", instance + type + " value");
    text << given << "  return tic_instance_resize(instance.handle, &given, 1);\n}\n";
    begin_function("TicStatus", setting.name + "_get", instance + type + "* value");
    text << "  TicSettingValue found;\n  const TicStatus status = tic_instance_setting(instance.handle, "
         << literal << ", &found);\n  *value = (" << type << ")found." << member
         << ";\n  return status;\n}\n";
  }

  const HeaderSubject& subject;
  std::string prefix;
  Scope scope{{"Instance", "load_bundle", "embedded", "tic_kernels", "tic_fields", "tic_interface"}};
  HostTypes types;
  std::vector<std::string> field_names;
  std::ostringstream text;
};

}  // namespace

std::string c_half(const HeaderSubject& subject) { return CHalf(subject).write(); }

}  // namespace tic::compiler
