// GLSL and MSL, which SPIRV-Cross translates from SPIR-V. docs/export.md gives their interfaces.
#include <spirv_cross/spirv_glsl.hpp>
#include <spirv_cross/spirv_msl.hpp>

#include "codegen/spirv/task_emitter.h"
#include "ir/activity.h"

namespace tic::codegen {
namespace {

using spirv_cross::CompilerGLSL;

// GLSL ES 3.1 has `precise` only by extension.
constexpr const char* es_preamble = R"(#if defined(GL_EXT_gpu_shader5)
#extension GL_EXT_gpu_shader5 : require
#elif defined(GL_OES_gpu_shader5)
#extension GL_OES_gpu_shader5 : require
#else
#define precise
#endif)";

// Before version 3.2, only the compiler's options turn fast math off.
constexpr const char* metal_preamble = R"(#if __METAL_VERSION__ >= 320
#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)
#endif)";

// Declares every NoContraction result `precise`. SPIRV-Cross would leave out comparisons, which a compiler
// may then invert as if there were no NaNs, and everything in GLSL ES 3.1.
class GlslCompiler : public CompilerGLSL {
 public:
  explicit GlslCompiler(Words module) : CompilerGLSL(std::move(module)) {
    for (uint32_t id = 1; id < get_current_id_bound(); ++id) {
      if (has_decoration(id, spv::DecorationNoContraction)) precise.insert(get_fallback_name(id));
      unset_decoration(id, spv::DecorationNoContraction);
    }
  }

 protected:
  using CompilerGLSL::variable_decl;
  std::string variable_decl(const spirv_cross::SPIRType& type, const std::string& name,
                            uint32_t id) override {
    return (precise.contains(name) ? "precise " : "") + CompilerGLSL::variable_decl(type, name, id);
  }

  // Only later versions of GLSL promise that barrier() also orders shared memory.
  void emit_instruction(const spirv_cross::Instruction& instruction) override {
    if (instruction.op == spv::OpControlBarrier) statement("memoryBarrierShared();");
    CompilerGLSL::emit_instruction(instruction);
  }

 private:
  std::set<std::string> precise;  // by name, since `id` is 0 for a temporary
};

void name_resources(CompilerGLSL& compiler) {
  spirv_cross::ShaderResources resources = compiler.get_shader_resources();
  for (const spirv_cross::Resource& buffer : resources.storage_buffers) {
    std::string suffix = std::to_string(compiler.get_decoration(buffer.id, spv::DecorationBinding));
    bool has_longs = compiler.get_type(compiler.get_type(buffer.base_type_id).member_types[0]).width == 64;
    if (has_longs) suffix += "_wide";
    compiler.set_name(buffer.id, "binding" + suffix);
    compiler.set_name(buffer.base_type_id, "Binding" + suffix);
    compiler.set_member_name(buffer.base_type_id, 0, has_longs ? "longs" : "words");
  }
  for (const spirv_cross::Resource& block : resources.push_constant_buffers) {
    compiler.set_name(block.id, "arguments");
    compiler.set_name(block.base_type_id, "Arguments");
    for (uint32_t k = 0; k < compiler.get_type(block.base_type_id).member_types.size(); ++k)
      compiler.set_member_name(block.base_type_id, k, "word" + std::to_string(k));
  }
  for (spirv_cross::VariableID variable : compiler.get_active_interface_variables())
    if (compiler.get_storage_class(variable) == spv::StorageClassUniformConstant &&
        compiler.get_name(variable).empty())
      compiler.set_name(variable, "arguments");
}

std::string compile(CompilerGLSL& compiler) {
  name_resources(compiler);
  // A statement for each op. Otherwise expressions nest without limit, and SPIRV-Cross starts again each
  // time it finds that it has moved a read past a write.
  CompilerGLSL::Options options = compiler.get_common_options();
  options.force_temporary = true;
  compiler.set_common_options(options);
  return compiler.compile();
}

std::string to_glsl(Words module, const Shader& shader) {
  GlslCompiler compiler(std::move(module));
  // glslang knows the functions on 64-bit integers only from 4.50.
  compiler.set_common_options({.version = shader.capabilities.contains("int64") ? 450U : 430U});
  if (shader.capabilities.contains("int64_atomics")) compiler.require_extension("GL_NV_shader_atomic_int64");
  return compile(compiler);
}

std::string to_gles(Words module) {
  GlslCompiler compiler(std::move(module));
  compiler.set_common_options({.version = 310, .es = true});
  compiler.add_header_line(es_preamble);
  return compile(compiler);
}

std::string to_msl(Words module, const Shader& shader) {
  spirv_cross::CompilerMSL compiler(std::move(module));
  spirv_cross::CompilerMSL::Options options;
  options.set_msl_version(2);
  options.enable_decoration_binding = true;
  compiler.set_msl_options(options);
  compiler.add_msl_resource_binding({.stage = spv::ExecutionModelGLCompute,
                                     .desc_set = spirv_cross::kPushConstDescSet,
                                     .binding = spirv_cross::kPushConstBinding,
                                     .msl_buffer = static_cast<uint32_t>(shader.bindings.size())});
  compiler.add_header_line(metal_preamble);
  return compile(compiler);
}

}  // namespace

Shader emit_source(const ir::Function& task, Dialect dialect, bool /*optimize*/) {
  return ir::run_activity("the shader text emitter", [&] {
    note_function(task);
    TaskEmitter emitter(task, dialect);
    // Not optimised: that would remove the copies at the end of a loop, and SPIRV-Cross must then declare a
    // value before its loop.
    Words module = emitter.emit_module();
    validate_for_translation(module);
    Shader& shader = emitter.shader;
    switch (dialect) {
      case Dialect::glsl: shader.code = to_glsl(std::move(module), shader); break;
      case Dialect::gles: shader.code = to_gles(std::move(module)); break;
      case Dialect::msl: shader.code = to_msl(std::move(module), shader); break;
    }
    // Metal forbids a function named main.
    shader.entry = dialect == Dialect::msl ? "main0" : "main";
    return shader;
  });
}

}  // namespace tic::codegen
