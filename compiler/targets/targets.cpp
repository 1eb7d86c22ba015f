#include "compiler/targets/targets.h"

#include <algorithm>

namespace tic::compiler {
namespace {

using codegen::Dialect;

constexpr int64_t mebibyte = 1 << 20, tebibyte = int64_t{1} << 40;

// For what is decided once for all of a CPU's variants. Each then brings its own.
constexpr ir::VectorUnit typical_vectors{.lanes = 8, .masked_bytes = 4, .masked_store_cost = 8, .gathers = 1};
constexpr ir::TargetTraits cpu_traits{.tree_bytes = tebibyte,
                                      .shared_buffer_bytes = INT64_MAX,
                                      .has_cpu_caches = 1,
                                      .margin_bytes = 512,
                                      .keeps_nans = 1,
                                      .vectors = typical_vectors};

// Shaders have TargetTraits' defaults: they address with 31 bits, every Vulkan device binds 128 MiB, of which
// some is left for the frame, and an invocation keeps to half of Mesa's trips, since retries are only
// guessed.
const TargetRow rows[] = {
    {.target = Target::cpu, .traits = cpu_traits, .passes = cpu_passes, .emitter = Emitter::objects},
    {.target = Target::vulkan,
     .traits = {.locals_buffer_bytes = 64 * mebibyte,
                .binding_limit = 4,
                .whole_element_bytes = 16,
                .subgroup_bits = 32,
                .atomic_fadd_bits = 32,
                .stores_narrow = 1,
                .has_images = 1,
                .packs_texels = 1,
                .optional_features = ir::narrow_storage | ir::float_atomics | ir::subgroups |
                                     ir::half_arithmetic | ir::narrow_arithmetic | ir::sound_driver},
     .passes = spirv_passes,
     .closing = mesa_closing_passes,
     .emitter = Emitter::spirv,
     .extension = ".spv"},
    // OpenGL 4.3 promises only 16 MiB, but real drivers allow far more, and bindings are few.
    {.target = Target::opengl,
     .traits = {.small_buffer_bytes = 16 * mebibyte,
                .small_buffers = 6,
                .locals_buffer_bytes = 16 * mebibyte,
                .binding_limit = 8,
                .whole_element_bytes = 16,
                .max_group_size = 1024,
                .shared_bytes = 32 << 10,
                .has_images = 1,
                .packs_texels = 1,
                .optional_features = ir::sound_driver},
     .passes = glsl_passes,
     .closing = mesa_closing_passes,
     .emitter = Emitter::text,
     .dialect = Dialect::glsl,
     .extension = ".comp"},
    {.target = Target::cuda,
     .traits = {.tree_bytes = tebibyte,
                .shared_buffer_bytes = INT64_MAX,
                .locals_buffer_bytes = 256 * mebibyte,
                .whole_element_bytes = 16,
                .dispatch_work = int64_t{1} << 38,
                .min_groups = 2048,
                .max_trips = 0,
                .dispatches_indirectly = 0,
                .max_group_size = 1024,
                .shared_bytes = 48 << 10,
                .shared_atomic_bits = 64,
                .subgroup_bits = 64,
                .atomic_fadd_bits = 64,
                .has_images = 1,
                .keeps_nans = 1,
                .saturates_floats = 1,
                .rounds_halves = 1},
     .passes = cuda_passes,
     .emitter = Emitter::ptx},
    {.target = Target::gles,
     .traits = {.locals_buffer_bytes = 64 * mebibyte,
                .binding_limit = 4,
                .whole_element_bytes = 16,
                .optional_features = ir::sound_driver},
     .has_64_bits = false,
     .passes = loose_text_passes,
     .closing = mesa_closing_passes,
     .emitter = Emitter::text,
     .dialect = Dialect::gles,
     .extension = ".comp"},
    {.target = Target::hlsl,
     .traits = {.locals_buffer_bytes = 64 * mebibyte,
                .binding_limit = 8,
                .whole_element_bytes = 16,
                .max_group_size = 1024,
                .shared_bytes = (32 << 10) - 16,  // the rest is for broadcast_barrier_exits
                .has_images = 1,
                .packs_texels = 1},
     .has_64_bits = false,
     .passes = loose_text_passes,
     .closing = fxc_closing_passes,
     .emitter = Emitter::hlsl,
     .extension = ".hlsl"},
    // Metal has 31 slots, and the arguments take one.
    {.target = Target::msl,
     .traits = {.locals_buffer_bytes = 64 * mebibyte, .binding_limit = 30, .whole_element_bytes = 16},
     .has_64_bits = false,
     .passes = loose_text_passes,
     .emitter = Emitter::text,
     .dialect = Dialect::msl,
     .extension = ".metal"},
    // A C compiler may vectorise the loops, so fields lie as they do for lanes.
    {.target = Target::c,
     .traits = cpu_traits,
     .passes = c_passes,
     .closing = c_closing_passes,
     .emitter = Emitter::c},
};
static_assert(std::size(rows) == target_names.size());

struct SpeedUp {
  std::string_view capability;
  ir::Feature feature;
  int64_t ir::TargetTraits::* extent;
};

constexpr SpeedUp speed_ups[] = {{"float_atomics", ir::float_atomics, &ir::TargetTraits::atomic_fadd_bits},
                                 {"subgroups", ir::subgroups, &ir::TargetTraits::subgroup_bits},
                                 {"narrow_storage", ir::narrow_storage, &ir::TargetTraits::stores_narrow}};

}  // namespace

const TargetRow& row_of(Target target) { return *std::ranges::find(rows, target, &TargetRow::target); }

bool is_enabled(const Options& options, std::string_view capability) {
  auto chosen = options.capabilities.find(capability);
  return chosen == options.capabilities.end() || chosen->second;
}

ir::TargetTraits traits_for(const Options& options, Target target) {
  ir::TargetTraits traits = row_of(target).traits;
  for (const auto& [name, feature, extent] : speed_ups) {
    if (!options.capabilities.contains(name)) continue;
    traits.optional_features &= ~feature;
    if (!is_enabled(options, name)) traits.*extent = 0;
  }
  if (options.exact) {
    // Texture units round in their own ways, and CUDA has its own NaN of 16 bits.
    traits.has_images = traits.rounds_halves = 0;
    if (target == Target::cpu &&
        std::string_view(codegen::find_platform(options.triple).name).starts_with("x86_64"))
      traits.flushes_subnormals = 1;
  }
  if (!options.allows_indirect) traits.dispatches_indirectly = 0;
  if (options.binding_sets && (target == Target::vulkan || target == Target::hlsl)) {
    traits.read_set = options.binding_sets->read;
    traits.write_set = options.binding_sets->write;
    traits.argument_set = options.binding_sets->arguments.value_or(-1);
    traits.has_images = 0;
  }
  return traits;
}

}  // namespace tic::compiler
