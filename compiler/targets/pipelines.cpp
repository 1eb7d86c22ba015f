#include "compiler/targets/pipelines.h"

#include <algorithm>

#include "passes/check/check.h"
#include "passes/cpu/cpu.h"
#include "passes/exact/exact.h"
#include "passes/gpu/gpu.h"
#include "passes/gradients/gradients.h"
#include "passes/inline/inline.h"
#include "passes/lower/lower.h"
#include "passes/optimize/optimize.h"
#include "passes/quantize/quantize.h"
#include "passes/safety/safety.h"
#include "passes/sparse/sparse.h"
#include "passes/storage/storage.h"
#include "passes/textures/textures.h"

namespace tic::compiler {
namespace {

using passes::Pass;
using namespace passes::listed;

template <size_t... Counts>
constexpr auto chain(const std::array<Pass, Counts>&... lists) {
  std::array<Pass, (Counts + ...)> all{};
  auto next = all.begin();
  ((next = std::ranges::copy(lists, next).out), ...);
  return all;
}

// `simplify` runs even at -O0: without it locals would stay in memory and plans would read back.
// clang-format off
constexpr std::array common{
    resolve_sizes,
    inline_calls,
    resolve_texture_sizes,
    add_image_forms,
    lower_library_checks,
    drop_proven_checks,
    check_races,
    watch_races,
    lower_random,
    differentiate,
    add_state_hash,
    encode_quantized,
    forward_memory,
    simplify,
    canonicalize,
    simplify,
    clamp_conversions,
    drop_proven_checks,
    bound_faulty_loops,
    lower_index_checks,
    guard_accesses,
    simplify,
    demote_atomics,
    demote_wide_atomics,
    order_updates,
    lower_sparse,
    pack_quantized,
    form_reductions,
    order_sums,
    simplify,
    add_device_trials,
    forward_memory,
    hoist_invariants,
    lower_half,
    lower_messages,
    simplify,
    settle_floats,
    sink_exit_code,
    simplify,
    check_read_only_storage,
};

constexpr std::array cpu_loops{
    choose_algorithms,
    lower_sums,
    flush_subnormals,
    drop_image_forms,
    drop_estimates,
    assign_storage,
    fuse_loops,
    unroll_gainful_loops,
    unroll_short_axes,
    simplify,
    promote_own_places,
    simplify,
    tile_sweeps,
    branch_on_guards,
    lower_layouts,
    share_serial_locals,
    simplify,
    privatize_scatters,
};

constexpr std::array cpu_lanes{
    narrow_integers,
    jam_rows,
    tile_divergent_loops,
};

constexpr std::array cpu_threads{
    simplify,
    form_chunks,
    simplify,
    pass_sizes,
    outline_chunks,
};

constexpr std::array cpu_variant{
    expand_half_conversions,
    vectorize,
    record_failures,
    make_copy_updates_plain,
    expand_atomics,
    simplify,
    access_by_lines,
    hoist_invariants,
    merge_common,
    guard_partial_ops,
};

constexpr std::array gpu_storage{
    inline_computations,
    choose_algorithms,
    lower_sums,
    flush_subnormals,
    drop_image_forms,
    drop_watches,
    use_hardware_functions,
    drop_estimates,
    expand_half_conversions,
    move_tables_to_buffer,
    assign_storage,
    fuse_loops,
    redirect_guarded_reads,
    branch_on_guards,
    fit_groups,
    run_effects_once,
    place_barriers,
    lower_texel_accesses,
    lower_layouts,
    split_inner_reductions,
    bound_small_scatters,
    record_failures,
    pass_sizes,
    upload_argument_locals,
    share_serial_locals,
    move_large_locals,
};

constexpr std::array gpu_tasks{
    simplify,
    unroll_long_fills,
    pair_loop_trips,
    batch_light_loops,
    tile_grids,
    form_grids,
    expand_atomics,
    simplify,
    split_tasks,
    simplify,
    bind_images,
    add_packed_plans,
    pack_task_arguments,
    make_dispatches_direct,
};

constexpr std::array ptx{
    expand_group_totals,
    expand_subgroup_totals,
    simplify,
    hoist_invariants,
    merge_common,
    guard_partial_ops,
};

constexpr std::array shader_arithmetic{
    join_narrow_accesses,
    add_feature_variants,
    expand_group_totals,
    expand_atomics,
    widen_narrow_integers,
    simplify,
    use_half_arithmetic,
    round_packed_halves,
    expand_double_rounding,
    protect_special_floats,
    ensure_correct_rounding,
    simplify,
    add_narrow_variants,
};

constexpr std::array shader_drivers{
    hide_signed_ones,
    hoist_invariants,
    keep_loops_rolled,
    add_sound_variants,
    hide_chained_arguments,
    mask_idle_lanes,
    pin_loop_results,
    flatten_deep_branches,
    merge_common,
    guard_partial_ops,
    expand_for_shaders,
};
// clang-format on

constexpr auto cpu = chain(cpu_loops, cpu_lanes, cpu_threads);
constexpr auto c = chain(cpu_loops, cpu_threads);
constexpr std::array c_closing{unnest_extremes, remove_dead_code};
constexpr auto cuda = chain(gpu_storage, gpu_tasks, ptx);
constexpr auto shader = chain(gpu_storage, std::array{split_wide_atomics}, gpu_tasks, shader_arithmetic);
constexpr auto spirv = chain(shader, shader_drivers);
constexpr std::array text_atomics{expand_mismatched_extremes};
constexpr auto glsl = chain(shader, text_atomics, shader_drivers, std::array{expand_wide_extremes});
constexpr auto loose_text =
    chain(shader, text_atomics, std::array{pin_float_order, flatten_around_barriers}, shader_drivers);
constexpr std::array mesa_closing{report_cut_loops, drop_idle_variants};
constexpr std::array fxc_closing{broadcast_barrier_exits, hide_shared_addresses, hide_wrapping_comparisons};

static_assert(passes::is_in_order(chain(common, cpu, cpu_variant)));
static_assert(passes::is_in_order(chain(common, c, cpu_variant)));
static_assert(passes::is_in_order(chain(common, cuda)));
static_assert(passes::is_in_order(chain(common, spirv, mesa_closing)));
static_assert(passes::is_in_order(chain(common, glsl, mesa_closing)));
static_assert(passes::is_in_order(chain(common, loose_text, mesa_closing)));

constexpr std::array inner{fold,
                           remove_dead_code,
                           promote_locals,
                           unroll_loops,
                           resolve_references,
                           lower_views,
                           settle_split_updates,
                           place_temporaries,
                           expand_small_indexing,
                           check_parallel_loops,
                           check_texture_uses,
                           accept_examined_appends};

Pipeline each_once(PassList list) {
  Pipeline distinct;
  for (const Pass& pass : list)
    if (std::ranges::count(distinct, pass.name, &Pass::name) == 0) distinct.push_back(pass);
  return distinct;
}

constexpr auto listed = chain(common, cpu, cpu_variant, cuda, glsl, loose_text, mesa_closing, fxc_closing,
                              std::array{unnest_extremes});

}  // namespace

constexpr PassList common_passes = common, cpu_passes = cpu, c_passes = c, c_closing_passes = c_closing,
                   cpu_variant_passes = cpu_variant, cuda_passes = cuda, spirv_passes = spirv,
                   glsl_passes = glsl, loose_text_passes = loose_text, mesa_closing_passes = mesa_closing,
                   fxc_closing_passes = fxc_closing;

Pipeline pipeline_of(PassList list, bool optimize) {
  Pipeline pipeline;
  std::ranges::copy_if(list, std::back_inserter(pipeline), [&](const Pass& pass) {
    return pass.contract.runs != (optimize ? unless_optimizing : if_optimizing);
  });
  return pipeline;
}

Pipeline listed_passes() { return each_once(listed); }
Pipeline all_passes() { return each_once(chain(listed, inner)); }

}  // namespace tic::compiler
