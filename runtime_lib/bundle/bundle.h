// A loaded bundle: docs/bundles.md as structs. The loader checks every index, offset and size in here, so
// the rest of the runtime trusts them.
#pragma once

#include <tic/runtime.h>

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bundle/arena.h"
#include "bundle/codes.h"
#include "bundle/plan/formulas.h"
#include "bundle/plan/plan.h"
#include "bundle/textures.h"
#include "bundle/types.h"
#include "bytes.h"
#include "error.h"

namespace tic::rt {

class Json;

constexpr size_t max_argument_size = size_t{1} << 24;

// The values of a bundle's settings, by index.
struct Settings {
  std::vector<uint64_t> bits;      // zero-extended
  std::vector<uint32_t> is_given;  // by the host, rather than left at the default
};

// The numbers that follow from settings.
struct Sizes {
  Formulas plan;
  std::vector<uint64_t> values;  // by register
  std::vector<uint32_t> used;    // the registers that stand for a shape or a place in memory
};

struct Parameter : TicParameter {
  size_t offset = 0;  // in the argument block
  size_t slot = 0;    // of an array
  // Whether the kernel uses more of a texture than its first level, and than its first layer.
  bool has_levels = false, has_layers = false;
};

struct Node : TicNode {
  bool has_pool() const { return kind == TIC_NODE_POINTER || kind == TIC_NODE_HASH; }

  size_t cells = 1, words = 1;  // of one container
  size_t containers = 1, payloads = 0, slots = 0;
  size_t dead_cells = 0;  // the first ones, which are under slot 0 of a pool
};

inline const Node& internal(const TicNode* node) { return *static_cast<const Node*>(node); }
inline bool is_sparse(const TicField& field) { return field.node && field.node->is_sparse; }

struct Field : TicField {
  uint64_t signature = 0;
  const Code* code = nullptr;  // if it is quantised
};

struct Kernel : TicKernel {
  uint64_t signature = 0;
  size_t argument_size = 0;
  std::vector<const Parameter*> arrays;  // by slot

  const Parameter& parameter(size_t i) const { return *static_cast<const Parameter*>(parameters[i]); }
};

enum class MessageKind { print, check, assertion, bounds, pool, race };

struct Message {
  bool is_fault() const { return kind != MessageKind::print; }

  MessageKind kind = MessageKind::print;
  std::string file;
  uint32_t line = 0;
  std::string condition;
  std::vector<std::string> text;
  std::vector<TicScalar> values;
  size_t value_words = 0;
};

struct Control {
  Address seed, random_counter, fault, result, log;
  std::optional<Address> test_end;
  size_t fault_size = 0;   // the word, and room for any check's values
  size_t result_size = 0;  // room for any kernel's result
  size_t log_words = 0;
};

// What a buffer holds in place of zeros when an instance starts.
struct InitialData {
  Address at;
  std::string_view bytes;
};

struct Level {
  std::array<size_t, TIC_MAX_RANK> extents{}, strides{};
};

struct Placement {
  size_t buffer = 0;
  size_t offset = 0;
  size_t planes = 0;
  std::vector<Level> levels;
  const Code* code = nullptr;  // if so, the rest is about the words of the field's codes
  size_t span = 0;             // from `offset` to the end of the field's last byte
};

// An array of words that holds part of a node's structure.
struct Table {
  size_t buffer = 0, offset = 0, length = 0;
};

struct NodeTables {
  Table children, owners, list, positions, live, reach, state;
};

// A parallel loop on the CPU, a shader on a GPU: what a profile counts.
struct Site {
  std::string file;
  uint32_t line = 0;
  bool parallel = true;
};

struct Slot {
  uint32_t set = 0, number = 0;
};

struct Binding {
  bool is_array = false;
  size_t index = 0;  // an instance's buffer, or an array's slot
  bool writable = false;
  Slot slot = {};
};

struct ImageBinding {
  enum class Use : uint8_t { linear_clamp, nearest_clamp, linear_repeat, nearest_repeat, fetch, storage };

  bool is_storage() const { return use == Use::storage; }
  bool is_linear() const { return use == Use::linear_clamp || use == Use::linear_repeat; }
  bool repeats() const { return use == Use::linear_repeat || use == Use::nearest_repeat; }

  Use use;
  bool is_array, has_levels, has_layers;
  bool is_level_pushed;
  uint32_t index;  // of a field, or an array's slot
  uint32_t level;  // of storage, or where the pushed arguments have that
  bool only_stores;
};

// Other code for a task, with the same bindings and arguments.
struct Variant {
  std::string_view code;
  const char* entry;
  std::span<const char* const> capabilities;
  std::span<const char* const> unless;  // faults of drivers
};

struct Task {
  Site site;
  std::string_view code;
  std::string_view bytecode;  // of HLSL, if that was compiled ahead
  std::string entry;
  std::string label;  // for debuggers: "kernel (file:line)"
  uint32_t group_size = 0;
  uint32_t push_size = 0;
  std::vector<Binding> bindings;
  std::optional<Slot> uniform_arguments;  // otherwise they are pushed
  std::span<const ImageBinding> images;   // they follow the buffers
  const char* unknown_binding = nullptr;  // a kind that this runtime cannot bind, so the task never runs
  std::vector<uint32_t> reads, writes;    // resources
  std::span<const Variant> variants;      // best first
};

struct KernelCode : TicKernelCode {
  Formulas setup;
  // With what the setup passes. If the arrays are packed, it also has a last word for each one's offset.
  size_t argument_size = 0;
  std::vector<Site> sites;
  std::map<std::string, std::string, std::less<>> symbols;  // CPU: by variant
  std::vector<size_t> tasks;                                // GPU: the target's task for each site
  Plan plan;                                                // GPU
  const KernelCode* packed = nullptr;  // GPU, if needed: the same kernel with all its arrays in one
  const KernelCode* with_images =
      nullptr;  // GPU: the same with its textures as images; it has no setup of its own
};

struct Cubin {
  uint32_t architecture = 0;  // 75 for sm_75
  std::string_view code;
};

struct Target : TicTarget {
  Sizes sizes;
  std::vector<size_t> buffers;
  std::vector<InitialData> initial;
  Control control;
  const TicField* const* fields = nullptr;  // with the shapes that this target is laid out for
  std::vector<Placement> placements;        // by field
  std::vector<NodeTables> nodes;
  std::string_view library;            // CPU
  std::vector<Task> tasks;             // GPU
  std::vector<std::string> resources;  // GPU: the names of what tasks read and write
  bool has_binding_sets = false;       // GPU: the slots follow an engine's convention
  std::vector<Cubin> cubins;           // CUDA

  const KernelCode& code(size_t kernel) const { return *static_cast<const KernelCode*>(kernels[kernel]); }
};

struct Bundle : TicBundleInfo {
  // The bundle with the default settings. This one shares its kernels, its types and its names.
  const Bundle& as_loaded() const { return loaded ? *loaded : *this; }

  Arena arena;
  std::shared_ptr<const Bundle> loaded;  // null unless this one has been given other settings
  std::shared_ptr<const Json> manifest;  // kept only if there are settings
  Settings values;
  Sizes sizes;
  std::map<std::string, Error, std::less<>> refused_targets;  // those that are not among `targets`
  bool lists_enumerators = true;                              // otherwise any integer type may be an enum
  std::span<const Message> messages;
  // These two, and the manifest, only in the bundle as loaded.
  std::map<std::string, std::string_view, std::less<>> files;           // contents, by path in the bundle
  std::map<std::string, void (*)(const void*), std::less<>> functions;  // CPU code linked into the program

  const Kernel& kernel(size_t i) const { return *static_cast<const Kernel*>(kernels[i]); }
  const Field& field(size_t i) const { return *static_cast<const Field*>(fields[i]); }
};

std::shared_ptr<const Bundle> load_bundle(const TicBundleDesc& desc);

// Each fails with the names that the bundle does have.
const TicKernel& find_kernel(const Bundle& bundle, std::string_view name);
const TicField& find_field(const Bundle& bundle, std::string_view name);
const TicNode& find_node(const Bundle& bundle, std::string_view name);
const TicSetting& find_setting(const Bundle& bundle, std::string_view name);
const Target& find_target(const Bundle& bundle, std::string_view name);

// Each fails unless the bundle has the symbol as its header knew it.
const Kernel& match_kernel(const Bundle& bundle, const TicSymbol& symbol);
const Field& match_field(const Bundle& bundle, const TicSymbol& symbol);

}  // namespace tic::rt
