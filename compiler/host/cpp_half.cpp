#include "compiler/host/halves.h"
#include "compiler/host/host_types.h"

namespace tic::compiler {
namespace {

class CppHalf {
 public:
  explicit CppHalf(const HeaderSubject& subject)
      : subject(subject), space("::" + subject.prefix + "::"), types(Language::cpp, scope, space, &engine) {}

  std::string write() {
    const ir::Module& module = subject.module;
    for (size_t k = 0; k < subject.kernels().size(); ++k) add_kernel(module.kernels[k], k);
    // After the kernels, whose parameters would otherwise shadow them.
    size_t index = 0;
    for (const auto& [id, type] : module.field_types) add_field(module.fields[id], type, index++);
    const std::string instance = declare_instance();

    std::ostringstream out;
    std::string embedded = subject.prefix + "_embedded";
    for (const std::string& header : types.library_headers()) out << "#include <tic/" << header << ".h>\n";
    out << "#include <tic/math.h>\n#include <tic/typed.hpp>\n\n" << engine.includes(subject.file, scope);
    if (subject.is_embedded) out << "extern \"C\" const TicEmbeddedBundle " << embedded << ";\n\n";
    out << "namespace " << subject.prefix << " {\n\nnamespace tic_detail {\nstruct Header;\n"
        << subject.symbol_tables("inline constexpr", "all_") << "}  // namespace tic_detail\n\n"
        << types.declarations() << "// Refuses a bundle that does not match this header.\n"
        << "inline ::tic::runtime::Result<::tic::runtime::Bundle> load_bundle(const ::std::string& folder) "
           "{\n"
        << engine.bit_field_checks()
        << "  return ::tic::runtime::detail::load(folder.c_str(), nullptr, "
           "tic_detail::all_interface);\n}\n\n";
    if (subject.is_embedded)
      out << "// The bundle that is linked into the program.\n"
          << "inline ::tic::runtime::Result<::tic::runtime::Bundle> load_bundle() {\n"
          << engine.bit_field_checks() << "  return ::tic::runtime::detail::load(nullptr, &::" << embedded
          << ", tic_detail::all_interface);\n}\n\n";
    out << instance << text.str() << "\n}  // namespace " << subject.prefix << '\n';
    return out.str();
  }

 private:
  // Its names are claimed last, so that a struct of the source's that is named Settings keeps its name.
  std::string declare_instance() {
    const std::vector<ir::Setting>& settings = subject.module.settings;
    if (settings.empty()) return "using Instance = ::tic::runtime::InstanceOf<tic_detail::Header>;\n\n";
    std::ostringstream members, listing;
    Scope member_names({"tic_list"});
    for (const ir::Setting& setting : settings) {
      std::string type = types.spell(setting.described), member = member_names.claim(setting.name),
                  literal = string_literal(setting.name);
      members << "  ::tic::runtime::Given<" << type << "> " << member << "{};\n";
      listing << "    tic_given." << member << ".add_to(tic_values, " << literal << ");\n";
      text << "inline constexpr ::tic::runtime::SettingOf<tic_detail::Header, " << type << "> "
           << scope.claim(setting.name) << '{' << literal << "};\n";
    }
    std::string name = scope.claim("Settings");
    return "// For Instance::create and Instance::resize.\nstruct " + name + " {\n" + members.str() +
           "\n  friend ::std::vector<TicSettingValue> tic_list(const " + space + name +
           "& tic_given) {\n    ::std::vector<TicSettingValue> tic_values;\n" + listing.str() +
           "    return tic_values;\n  }\n};\n\nusing Instance = "
           "::tic::runtime::InstanceWith<tic_detail::Header, " +
           name + ">;\n\n";
  }

  std::string type_of(const Parameter& parameter) {
    std::string type = types.spell(parameter.type);
    if (parameter.rank == 0) return type;
    return std::string("::tic::runtime::") + (parameter.format.empty() ? "ArrayView<" : "TextureView<") +
           (parameter.writable ? "" : "const ") + type + ", " + std::to_string(parameter.rank) + ">";
  }

  std::string type_of(const Kernel& kernel, const Written& written) {
    if (written.parameter) return type_of(kernel.parameters[*written.parameter]);
    if (written.struct_name.empty())
      return "::std::array<" + type_of(kernel, written.parts.at(0)) + ", " +
             std::to_string(written.parts.size()) + ">";
    if (!structs.contains(written.struct_name)) {
      std::string members;
      for (const auto& [name, part] : members_of(written))
        members += "  " + type_of(kernel, *part) + " " + name + ";\n";
      text << "struct " << (structs[written.struct_name] = scope.claim(written.struct_name)) << " {\n"
           << members << "};\n\n";
    }
    return space + structs[written.struct_name];
  }

  void add_kernel(const Kernel& kernel, size_t index) {
    std::string name = scope.claim(subject.name_of(kernel));
    Scope locals({"tic_detail"});
    std::string parameters, arguments;
    for (const Written& written : kernel.written) {
      std::string local = locals.claim(written.name), type = type_of(kernel, written);
      const Parameter* own = written.parameter ? &kernel.parameters[*written.parameter] : nullptr;
      bool is_small = own != nullptr && (own->rank != 0 || own->type.kind == DataType::Kind::scalar);
      parameters.append(",\n    ").append(is_small ? type : "const " + type + "&").append(" ").append(local);
      for_each_parameter(kernel, written, local,
                         [&](const Parameter& parameter, const std::string& expression) {
                           arguments += ", " + expression + (parameter.rank == 0 ? "" : ".argument()");
                         });
    }
    std::string instance = locals.claim("instance"),
                symbol = "tic_detail::all_kernels[" + std::to_string(index) + "]";
    std::string launch = "::tic::runtime::detail::launch(" + instance + ", " + symbol + arguments + ")";
    text << "inline ::tic::runtime::"
         << (kernel.result ? "Launched<" + types.spell(*kernel.result) + ">" : "Status") << ' ' << name << '('
         << space << "Instance& " << instance << parameters << ") {\n  return "
         << (kernel.result ? "{" + launch + ", " + instance + ", " + symbol + "}" : launch) << ";\n}\n\n";
  }

  void add_field(const ir::Field& field, const DataType& type, size_t index) {
    std::string name = scope.claim(field.name);
    bool is_fixed = are_constant(field.shape);
    text << "inline constexpr ::tic::runtime::" << (is_fixed ? "" : "Resizable")
         << "FieldOf<tic_detail::Header, " << types.spell(type);
    for (int64_t number : is_fixed ? constants(field.shape) : std::vector<int64_t>{std::ssize(field.shape)})
      text << ", " << number;
    text << "> " << name << "{tic_detail::all_fields[" << index << "]};\n";
  }

  const HeaderSubject& subject;
  std::string space;
  Scope scope{{"Instance", "load_bundle", "tic_detail", "tic_list"}};
  EngineHeaders engine{subject.module, subject.prefix};
  HostTypes types;
  std::map<std::string, std::string> structs;  // that hold arrays or textures, by their names in the source
  std::ostringstream text;
};

}  // namespace

std::string cpp_half(const HeaderSubject& subject) { return CppHalf(subject).write(); }

}  // namespace tic::compiler
