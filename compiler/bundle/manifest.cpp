#include "compiler/bundle/bundle.h"
#include "compiler/bundle/plan_json.h"
#include "compiler/bundle/signatures.h"
#include "compiler/host/host.h"
#include "compiler/targets/targets.h"
#include "compiler/test_kernels.h"
#include "ir/text/text.h"
#include "passes/gpu/gpu.h"

namespace tic::compiler {
namespace {

constexpr int format_version = 2;
constexpr const char* message_kinds[] = {"print", "check", "assert", "bounds", "pool", "race"};
constexpr const char* table_names[] = {"children", "owners", "list", "positions", "live", "reach", "state"};
constexpr const char* ptx_name = "cuda/kernels.ptx";
constexpr const char* c_name = "c/kernels.c";

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

// Adds a first member, which hashes all that follows its digits.
std::string sealed(const std::string& object) {
  const std::string rest = "\"," + object.substr(1);
  return "{\n \"hash\": \"" + hash_of(rest) + rest;
}

Json type_json(const DataType& type) {
  using Kind = DataType::Kind;
  constexpr const char* kinds[] = {"scalar", "vector", "matrix", "array", "struct"};
  Json json{{"kind", kinds[static_cast<int>(type.kind)]}, {"name", type.name}, {"size", type.size}};
  if (type.kind == Kind::scalar) {
    json["scalar"] = type.scalar;
    for (const auto& [name, value] : type.enumerators)
      json["enumerators"].push_back(
          {{"name", name},
           {"value", type.scalar[0] == 'i' ? Json(value) : Json(static_cast<uint64_t>(value))}});
  } else if (type.kind == Kind::structure) {
    json["members"] = Json::array();
    std::map<std::string_view, int> uses;
    for (const DataType& member : type.parts) ++uses[member.member_name];
    for (const DataType& member : type.parts) {
      json["members"].push_back(
          {{"name", member.member_name}, {"offset", member.member_offset}, {"type", type_json(member)}});
      if (!member.member_base.empty() && uses[member.member_name] > 1)
        json["members"].back()["base"] = member.member_base;
    }
  } else {
    json["element"] = type_json(type.parts[0]);
    if (type.kind == Kind::matrix) json["rows"] = type.rows;
    json[type.kind == Kind::matrix ? "columns" : "count"] = type.count;
  }
  return json;
}

Json code_json(const ir::Quantization& code) {
  Json json{{"kind", ir::quantization_names[static_cast<int>(code.kind)]},
            {"bits", code.bits},
            {"cell_words", code.cell_words},
            {"cells_per_word", code.cells_per_word},
            {"positions", code.positions}};
  if (code.kind == ir::Quantization::Kind::real) json["exponent"] = code.exponent;
  if (code.kind == ir::Quantization::Kind::fixed) json["range"] = std::bit_cast<uint32_t>(code.range);
  return json;
}

const ir::Field& field_with_role(const ir::Module& module, ir::FieldRole role) {
  return *std::ranges::find(module.fields, role, &ir::Field::role);
}

Json address_of(const ir::Field& field, SizeWriter& sizes, int64_t further = 0) {
  return sizes.address(field.placement.buffer, field.placement.base + further);
}

// Two tasks may run together unless one writes a resource that the other uses, so fields that may share a
// byte or a word must have a name in common. The compiler's own names are in parentheses.
std::set<std::string> resources_of(const ir::Module& module, const ir::Field& field) {
  if (is_per_launch(field)) return {"(launch scratch)"};
  bool is_users = field.role == ir::FieldRole::user || field.role == ir::FieldRole::pool;
  std::string role(ir::field_role_names[static_cast<int>(field.role)]);
  std::set<std::string> names{is_users ? field.name
                                       : "(" + role + (field.name.empty() ? "" : " ") + field.name + ")"};
  if (field.node == ir::no_node) return names;
  int root = root_of(module.nodes, field.node);
  auto is_neighbour = [&](const ir::Field& other) {
    return &other != &field && other.role != ir::FieldRole::node && other.node != ir::no_node &&
           root_of(module.nodes, other.node) == root;
  };
  if (std::ranges::any_of(module.fields, is_neighbour)) names.insert("(tree " + std::to_string(root) + ")");
  return names;
}

Json image_json(const ir::Function& task, const ir::Instruction& image, const ir::Module& program) {
  constexpr const char* uses[] = {"linear_clamp",   "nearest_clamp", "linear_repeat",
                                  "nearest_repeat", "fetch",         "storage"};
  Json json{{"kind", "image"}, {"use", uses[image.kind()]}};
  if (image.is_parameter())
    json["array"] = image.id();
  else
    json["field"] =
        std::distance(program.field_types.begin(), program.field_types.find(static_cast<int>(image.id())));
  if (image.has_levels()) json["levels"] = true;
  if (image.has_layers()) json["layers"] = true;
  bool is_loaded = !codegen::is_storage(image);
  for (const ir::Instruction* load : find_all(task.body, ir::Op::read_image))
    is_loaded |= load->reference()->definition->immediates == image.immediates;
  if (!is_loaded) json["only_stores"] = true;
  if (image.bound_level() > 0) json["level"] = image.bound_level();
  if (image.bound_level() < 0) json["pushed_level"] = 4 * (-1 - image.bound_level());
  return json;
}

class BundleAssembler {
 public:
  BundleAssembler(const Options& options, const ir::Module& program) : options(options), program(program) {}

  Files assemble(const Code& code) {
    Json targets = Json::object();
    if (code.cpu.module) targets["cpu"] = cpu_section(code.cpu);
    if (code.c.module) targets["c"] = c_section(code.c);
    for (const auto& [target, gpu] : code.gpus)
      targets[std::string(name_of(target))] = gpu_section(target, gpu);
    Json manifest{{"format_version", format_version},
                  {"name", options.bundle_name()},
                  {"compiler", "tic " TIC_VERSION},
                  {"options",
                   {{"fast_math", options.fast_math},
                    {"exact", options.exact},
                    {"optimize", options.optimize},
                    {"debug", options.debug},
                    {"unchecked", options.unchecked}}},
                  {"files", Json::object()},
                  {"settings", Json::array()},
                  {"fields", Json::array()},
                  {"nodes", Json::array()},
                  {"kernels", Json::array()},
                  {"messages", Json::array()}};
    SizeWriter sizes;
    add_requirements(program.requirements, sizes);
    for (const ir::Setting& setting : program.settings)
      manifest["settings"].push_back(located(
          {{"name", setting.name}, {"type", type_json(setting.described)}, {"default", setting.default_bits}},
          setting.location));
    for (const auto& [name, content] : files) manifest["files"][name] = hash_of(content);
    for (const auto& [id, type] : program.field_types) {
      const ir::Field& field = program.fields[id];
      manifest["fields"].push_back({{"name", field.name},
                                    {"signature", field_signature(program, id)},
                                    {"type", type_json(type)},
                                    {"shape", sizes(field.shape)},
                                    {"origin", field.origin}});
      if (program.field_formats.contains(id))
        manifest["fields"].back()["format"] = program.field_formats.at(id);
      if (field.stack)
        manifest["fields"].back()["stack"] = {{"extent", sizes(field.stack->extent)},
                                              {"levels", sizes(field.stack->levels)},
                                              {"layers", sizes(field.stack->layers)}};
      if (field.node != ir::no_node) manifest["fields"].back()["node"] = field.node;
      if (field.quantization) {
        manifest["fields"].back()["code"] = code_json(*field.quantization);
        manifest["features"] = {"codes"};
      }
    }
    for (const ir::LayoutNode& node : program.nodes) manifest["nodes"].push_back(node_json(node, sizes));
    for (const Kernel& kernel : program.kernels) manifest["kernels"].push_back(kernel_json(kernel));
    for (const Message& message : program.messages)
      manifest["messages"].push_back(located({{"kind", message_kinds[static_cast<int>(message.kind)]},
                                              {"condition", message.condition},
                                              {"text", message.text},
                                              {"values", message.values}},
                                             message.location));
    sizes.add_to(manifest, "sizes");
    manifest["targets"] = std::move(targets);
    // As the manifest will spell it, which differs if the source's name is not UTF-8.
    const std::string stem = Json::parse(to_text(options.bundle_name(), -1));
    Files for_host{{stem + ".h", generate_header(options, program)}};
    if (options.embed) {
      Files embedded = files;
      std::erase_if(embedded,
                    [](const auto& file) { return file.first.starts_with("cpu/") || file.first == c_name; });
      std::vector<std::string> symbols = code.cpu.all_symbols();
      std::ranges::copy(code.c.all_symbols(), std::back_inserter(symbols));
      embedded[manifest_name] = to_text(manifest, -1);
      for_host[stem + "_embedded.c"] = generate_embedded(options, embedded, symbols);
    }
    for (auto& [name, content] : for_host) manifest["files"][name] = hash_of(content);
    files.merge(for_host);
    files[manifest_name] = sealed(to_text(manifest, 1));
    return files;
  }

 private:
  Json located(Json json, ir::Location location) const {
    auto whole = [](const std::filesystem::path& path) {
      return std::filesystem::absolute(path).lexically_normal();
    };
    std::filesystem::path file = whole(program.files[location.file]);
    std::filesystem::path shown = file.lexically_relative(whole(options.source).parent_path());
    // How far an include folder is from the source differs from machine to machine.
    for (const std::string& folder : options.include_folders) {
      std::filesystem::path inside = file.lexically_relative(whole(folder));
      if (*shown.begin() == ".." && *inside.begin() != "..") shown = inside;
    }
    json["file"] = shown.string();
    json["line"] = location.line;
    return json;
  }

  void add_requirements(std::span<const ir::Requirement> requirements, SizeWriter& sizes) const {
    for (const auto& [condition, location, text] : requirements) {
      const Json place = located({}, location);
      sizes.require(condition, location ? place["file"].get<std::string>() + ":" +
                                              std::to_string(location.line) + ": " + text
                                        : text);
    }
  }

  Json node_json(const ir::LayoutNode& node, SizeWriter& sizes) const {
    Json json{{"name", node.name},
              {"kind", node.is_hashed ? "hash" : ir::node_kind_names[static_cast<int>(node.kind)]},
              {"extents", sizes(node.extents)}};
    if (node.parent != ir::no_node) json["parent"] = node.parent;
    if (node.kind == ir::NodeKind::pointer)
      json.update({{"capacity", sizes(node.capacity)}, {"slots", sizes(node.slots)}});
    return located(json, node.location);
  }

  Json kernel_json(const Kernel& kernel) const {
    const ir::Function& function = *program.functions[kernel.function];
    Json parameters = Json::array();
    int slot = 0;
    for (const Parameter& parameter : kernel.parameters) {
      Json& json = parameters.emplace_back(Json{{"kind", parameter.rank == 0 ? "value" : "array"},
                                                {"name", parameter.name},
                                                {"type", type_json(parameter.type)},
                                                {"offset", parameter.offset}});
      if (parameter.rank != 0)
        json.update({{"rank", parameter.rank}, {"writable", parameter.writable}, {"slot", slot++}});
      if (!parameter.format.empty()) json["format"] = parameter.format;
      if (parameter.has_levels) json["stack"] = parameter.has_layers ? "layers" : "levels";
    }
    return located({{"name", function.name},
                    {"signature", kernel_signature(program, kernel)},
                    {"parameters", parameters},
                    {"argument_size", function.argument_size - function.passed_size},
                    {"result", kernel.result ? type_json(*kernel.result) : Json()}},
                   function.location);
  }

  // What the host does before each launch.
  void add_setup(const ir::Function& kernel, SizeWriter& sizes, Json& json) const {
    SizeWriter setup(&sizes);
    add_requirements(kernel.setup.requirements, setup);
    for (const ir::Setup::Passed& passed : kernel.setup.passed) setup.pass(passed);
    if (kernel.setup.reserved) setup.reserve(*kernel.setup.reserved);
    setup.add_to(json, "setup");
    if (json.contains("setup")) json["argument_size"] = kernel.argument_size;
  }

  Json storage_section(const ir::Module& module, SizeWriter& sizes) const {
    using Role = ir::FieldRole;
    auto offset = [&](Role role, int64_t further = 0) {
      return address_of(field_with_role(module, role), sizes, further);
    };
    // The top level has those that all targets share.
    std::vector<ir::Requirement> own = module.requirements;
    std::erase_if(own, [&](const ir::Requirement& each) {
      return std::ranges::count(program.requirements, each.condition, &ir::Requirement::condition) != 0;
    });
    add_requirements(own, sizes);
    Json section{{"buffers", sizes(module.buffers)},
                 {"initial", Json::array()},
                 {"control",
                  {{"seed", offset(Role::seed)},
                   {"random_counter", offset(Role::random_counter)},
                   {"fault", offset(Role::fault)},
                   {"result", offset(Role::result)},
                   {"log", offset(Role::log)},
                   {"log_words", field_with_role(module, Role::log).element_size / 4 - 1}}},
                 {"fields", Json::array()},
                 {"nodes", Json::array()},
                 {"kernels", Json::array()}};
    if (field_with_role(module, Role::random_counter).element_size > test_end_offset)
      section["control"]["test_end"] = offset(Role::random_counter, test_end_offset);
    for (const ir::LayoutNode& node : module.nodes) {
      Json& tables = section["nodes"].emplace_back(Json::object());
      for (auto [table, id] : node.tables)
        if (table <= ir::NodeTable::state)
          tables[table_names[static_cast<int>(table)]] = address_of(module.fields[id], sizes);
    }
    for (const auto& [id, type] : program.field_types) {
      const ir::Placement& placement = module.fields[module.fields[id].pool.value_or(id)].placement;
      Json levels = Json::array();
      for (const auto& level : placement.levels)
        levels.push_back({{"extents", sizes(level.extents)}, {"strides", sizes(level.strides)}});
      section["fields"].push_back({{"buffer", placement.buffer},
                                   {"offset", sizes(placement.base + placement.offset)},
                                   {"planes", sizes(placement.planes)},
                                   {"levels", levels}});
    }
    return section;
  }

  std::string add_file(const std::string& name, std::string content) {
    files[name] = std::move(content);
    return name;
  }

  Json cpu_section(const CpuCode& code) {
    Json section = section_of_functions(code);
    section["platform"] = code.platform.name;
    section["library"] = add_file("cpu/" + std::string(code.platform.library), code.library);
    for (size_t k = 0; k < code.objects.size(); ++k) {
      std::string name = code.platform.variants[k].name;
      section["variants"].push_back(
          {{"name", name}, {"object", add_file("cpu/" + name + ".o", code.objects[k])}});
    }
    return section;
  }

  Json c_section(const CpuCode& code) {
    Json section = section_of_functions(code);
    const std::string mark = "code:" + hash_of(code.objects[0]);
    section["source"] =
        add_file(c_name, code.objects[0] + generate_function_list(options, code.all_symbols(), mark));
    section["mark"] = mark;
    return section;
  }

  Json section_of_functions(const CpuCode& code) {
    SizeWriter sizes;
    Json section = storage_section(*code.module, sizes);
    for (const Kernel& kernel : program.kernels) {
      Json& json =
          section["kernels"].emplace_back(Json{{"symbols", Json::object()}, {"loops", Json::array()}});
      for (size_t k = 0; k < code.objects.size(); ++k)
        json["symbols"][code.platform.variants[k].name] = code.symbols[k].at(kernel.function);
      for (const ir::Instruction* launch :
           find_all(code.module->functions[kernel.function]->body, ir::Op::launch))
        json["loops"][launch->immediates[1]] = located({}, launch->location);
      add_setup(*code.module->functions[kernel.function], sizes, json);
    }
    sizes.add_to(section, "sizes");
    return section;
  }

  // The resources that a task reads or writes, as `flag` says.
  static std::set<std::string> touched(const ir::Function& task, const Kernel& kernel, bool is_packed,
                                       ir::OpFlag flag) {
    std::set<std::string> names;
    walk(task.body, [&](const ir::Instruction& access) {
      if (!access.has_any(flag)) return;
      const ir::Instruction& storage = *access.operands[0]->definition;
      int64_t id = storage.immediates[0];
      if (storage.op == ir::Op::image)
        names.insert(storage.is_parameter() ? kernel.array(id).name : task.module.fields[id].name);
      if (storage.op == ir::Op::array && !is_packed) names.insert(kernel.array(id).name);
      if (storage.op == ir::Op::array && is_packed)
        for (const Parameter& any : kernel.parameters)
          if (any.rank != 0 && (any.writable || flag == ir::reads)) names.insert(any.name);
      if (storage.op == ir::Op::field) names.merge(resources_of(task.module, task.module.fields[id]));
    });
    return names;
  }

  Json task_json(const ir::Function& task, const Kernel& kernel, bool is_packed,
                 const codegen::Shader& shader, const std::string& file) const {
    Json bindings = Json::array();
    auto add = [&](Json binding, codegen::Shader::Slot slot) {
      if (task.module.target.read_set >= 0) binding.update({{"set", slot.set}, {"slot", slot.number}});
      bindings.push_back(std::move(binding));
    };
    for (auto [is_array, index, is_written, slot] : shader.bindings)
      add({{"kind", "buffer"}, {is_array ? "array" : "buffer", index}, {"writable", is_written}}, slot);
    if (shader.arguments) add({{"kind", "arguments"}}, *shader.arguments);
    for (const ir::Instruction* image : shader.images) bindings.push_back(image_json(task, *image, program));
    return located({{"code", file},
                    {"entry", shader.entry},
                    {"kernel", task.name},
                    {"parallel", task.group_size > passes::largest_serial_group},
                    {"group_size", task.group_size},
                    {"push_size", shader.push_size},
                    {"bindings", bindings},
                    {"reads", touched(task, kernel, is_packed, ir::reads)},
                    {"writes", touched(task, kernel, is_packed, ir::writes)}},
                   task.location);
  }

  void add_variants(Target target, const GpuCode& code, const ir::Function& task, const std::string& stem,
                    Json& json) {
    for (const ir::Function* variant : variants_of(task)) {
      const codegen::Shader& shader = code.shaders.at(variant->id);
      Json& variants = json["variants"];
      std::string file =
          stem + "-" + std::to_string(variants.size() + 1) + std::string(row_of(target).extension);
      variants.push_back({{"code", add_file(file, shader.code)},
                          {"entry", shader.entry},
                          {"capabilities", shader.capabilities}});
      if ((variant->features & ir::sound_driver) != 0)
        variants.back()["unless"] = Json::array({"software_driver"});
    }
  }

  // Adds the plan's tasks to the list, and their files to the bundle.
  Json add_plan(Target target, const GpuCode& code, const Kernel& kernel, int function, Json& tasks,
                SizeWriter& sizes) {
    const ir::Module& module = *code.module;
    const ir::Function& plan = *module.functions[function];
    std::map<int, size_t> numbers;
    std::set<std::string> capabilities;
    for (const ir::Instruction* dispatch : dispatches_of(plan)) {
      const ir::Function& task = *module.functions[dispatch->immediates[0]];
      const codegen::Shader& shader = code.shaders.at(task.id);
      std::string stem = std::string(name_of(target)) + "/" + std::to_string(tasks.size());
      std::string file = target == Target::cuda
                             ? ptx_name
                             : add_file(stem + std::string(row_of(target).extension), shader.code);
      capabilities.insert(shader.capabilities.begin(), shader.capabilities.end());
      numbers[task.id] = tasks.size();
      tasks.push_back(
          task_json(task, kernel, function != kernel.function && !plan.image_form_of, shader, file));
      if (!shader.bytecode.empty()) tasks.back()["bytecode"] = add_file(stem + ".cso", shader.bytecode);
      add_variants(target, code, task, stem, tasks.back());
    }
    Json json =
        plan_json(plan, numbers, code.work, field_with_role(module, ir::FieldRole::frame).placement, sizes);
    if (plan.packed) {
      json["packed"] = add_plan(target, code, kernel, *plan.packed, tasks, sizes);
      // The kernel's own list covers both forms.
      capabilities.merge(json["packed"]["capabilities"].get<std::set<std::string>>());
      json["packed"].erase("capabilities");
    }
    json["capabilities"] = capabilities;
    return json;
  }

  Json gpu_section(Target target, const GpuCode& code) {
    const ir::Module& module = *code.module;
    SizeWriter sizes;
    Json section = storage_section(module, sizes), tasks = Json::array();
    if (const std::vector<uint8_t>& tables = module.tables[0]; !tables.empty()) {
      Json& data =
          section["initial"].emplace_back(address_of(field_with_role(module, ir::FieldRole::tables), sizes));
      data["file"] = add_file(std::string(name_of(target)) + "/tables.bin", {tables.begin(), tables.end()});
    }
    for (const Kernel& kernel : program.kernels) {
      Json& json =
          section["kernels"].emplace_back(add_plan(target, code, kernel, kernel.function, tasks, sizes));
      add_setup(*module.functions[kernel.function], sizes, json);
      for (const ir::Function* form : module.functions_of(ir::FunctionKind::plan))
        if (form->image_form_of == kernel.function)
          json["with_images"] = add_plan(target, code, kernel, form->id, tasks, sizes);
    }
    sizes.add_to(section, "sizes");
    section["tasks"] = tasks;
    if (module.target.read_set >= 0) section["features"] = {"binding_sets"};
    if (target != Target::cuda) return section;
    add_file(ptx_name, code.ptx);
    section["cubins"] = Json::array();
    for (const auto& [architecture, cubin] : code.cubins)
      section["cubins"].push_back(
          {{"architecture", architecture},
           {"file", add_file("cuda/sm_" + std::to_string(architecture) + ".cubin", cubin)}});
    return section;
  }

  const Options& options;
  const ir::Module& program;
  Files files;
};

}  // namespace

std::vector<std::string> CpuCode::all_symbols() const {
  std::vector<std::string> all;
  for (const auto& of_variant : symbols)
    for (const auto& [kernel, symbol] : of_variant) all.push_back(symbol);
  return all;
}

Files assemble_bundle(const Options& options, const ir::Module& program, const Code& code) {
  return BundleAssembler(options, program).assemble(code);
}

}  // namespace tic::compiler
