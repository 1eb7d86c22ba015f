// The emitters. Each prints buffer-stage IR that its target's passes have already made legal.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "ir/ir.h"

namespace tic::codegen {

struct CpuVariant {
  const char* name;
  const char* processor;  // as LLVM names it
  ir::VectorUnit vectors;
};

// The build of LLVM that makes the code.
std::string llvm_version();

enum class ObjectFormat : uint8_t { elf, coff, mach_o };

// A processor family and an operating system.
struct Platform {
  const char* name;    // as the manifest and --triple spell it
  const char* triple;  // as LLVM does
  std::span<const CpuVariant> variants;
  ObjectFormat format;
  const char* library;  // the file's name
};

// Takes any usual spelling of a triple; empty means this machine's. Throws std::runtime_error.
const Platform& find_platform(const std::string& triple);

// A helper in its scalar form or a vector one.
struct HelperForm {
  std::string name;
  int lanes;

  auto operator<=>(const HelperForm&) const = default;
};

// What profilers show.
std::string task_symbol(const ir::Function& task);
std::string helper_symbol(const HelperForm& helper, const std::string& variant);

// Returns a relocatable object that exports the functions in `symbols`, by id. A kernel gets its name there.
std::string emit_cpu_object(const ir::Module& module, const Platform& platform, const CpuVariant& variant,
                            const std::map<int, std::string>& symbols, bool optimize);

// Takes scalar code, and returns C99 that defines the kernels in `symbols`.
std::string emit_c(const ir::Module& module, const std::map<int, std::string>& symbols);
// Its one variant is that code.
extern const Platform any_platform;

// These three take ELF objects. The first gives the helpers that one calls in others.
std::set<HelperForm> imports_of(const std::string& object);
// Renames symbols, and fills in the module's `message_table`.
std::string relabel_object(const std::string& object, const std::map<std::string, std::string>& names,
                           const std::vector<uint32_t>& messages);
std::string join_objects(const std::vector<std::string>& objects);

// Returns a shared library that needs no other.
std::string link_shared_library(const Platform& platform, const std::vector<std::string>& objects,
                                const std::vector<std::string>& exports);

// A task's code, and how the host calls it.
struct Shader {
  struct Slot {
    int64_t set = 0, number = 0;
  };
  struct Binding {
    bool is_array;
    int64_t index;  // of the buffer, or the array's slot
    bool is_written = false;
    Slot slot = {};
  };

  std::string code, entry;
  std::string bytecode;  // of HLSL, if the user has named a compiler
  std::vector<Binding> bindings;
  std::vector<const ir::Instruction*> images;  // `image` ops, those of storage first; they follow the buffers
  int64_t push_size = 0;
  std::optional<Slot> arguments;  // if they are a uniform buffer, and not pushed
  std::set<std::string> capabilities;
};

// The bindings, in order of first use, and the push size. A variant has its task's.
Shader interface_of(const ir::Function& task);
// The place in `shader.bindings` of a `field` or `array` op's memory.
size_t binding_of(const Shader& shader, const ir::Module& module, const ir::Instruction& storage);
// The place in `shader.images` of an `image` op.
size_t image_number(const Shader& shader, const ir::Instruction& image);
inline bool is_storage(const ir::Instruction& image) {
  return static_cast<ir::ImageUse>(image.kind()) == ir::ImageUse::storage;
}

// Returns validated SPIR-V for Vulkan 1.1.
Shader emit_spirv(const ir::Function& task, bool optimize);

enum class Dialect : uint8_t { glsl, gles, msl };
// Returns source text, translated from the task's SPIR-V.
Shader emit_source(const ir::Function& task, Dialect dialect, bool optimize);
Shader emit_hlsl(const ir::Function& task);
// Runs the command with the words {input} and {output} replaced by files. Throws std::runtime_error.
std::string compile_hlsl(const std::vector<std::string>& command, const std::string& source);

struct PtxModule {
  std::string text;
  std::map<int, Shader> shaders;  // by task; they have an entry in `text` and no code of their own
};

PtxModule emit_ptx(const ir::Module& module, bool optimize);
std::optional<std::string> find_ptxas();
// Runs the CUDA toolkit's ptxas. `architecture` is 75 for sm_75. Throws std::runtime_error.
std::string assemble_cubin(const std::string& ptx, int architecture);

}  // namespace tic::codegen
