#include "passes/cpu/cpu.h"
#include "passes/gpu/gpu.h"
#include "passes/gradients/gradients.h"
#include "passes/lower/lower.h"
#include "passes/optimize/optimize.h"
#include "passes/pass.h"

namespace tic::passes {

std::span<const Pass> all_passes() {
  static const Pass passes[] = {
      TIC_PASS(fold),
      TIC_PASS(merge_common),
      TIC_PASS(remove_dead_code),
      TIC_PASS(promote_locals),
      TIC_PASS(unroll_loops),
      TIC_PASS(simplify),
      TIC_PASS(forward_memory),
      TIC_PASS(hoist_invariants),
      TIC_PASS(demote_atomics),
      TIC_PASS(demote_wide_atomics),
      TIC_PASS(form_reductions),
      TIC_PASS(fuse_loops),
      TIC_PASS(sink_exit_code),
      TIC_PASS(inline_calls),
      TIC_PASS(resolve_references),
      TIC_PASS(expand_small_indexing),
      TIC_PASS(check_parallel_loops),
      TIC_PASS(check_texture_uses),
      TIC_PASS(accept_examined_appends),
      TIC_PASS(suppress_bad_accesses),
      TIC_PASS(lower_random),
      TIC_PASS(differentiate),
      TIC_PASS(lower_sparse),
      TIC_PASS(lower_half),
      TIC_PASS(lower_messages),
      TIC_PASS(assign_cpu_storage),
      TIC_PASS(assign_gpu_storage),
      TIC_PASS(assign_opengl_storage),
      TIC_PASS(assign_cuda_storage),
      TIC_PASS(lower_layouts),
      TIC_PASS(share_serial_locals),
      TIC_PASS(expand_atomics),
      TIC_PASS(widen_narrow_integers),
      TIC_PASS(guard_partial_ops),
      TIC_PASS(tile_sweeps),
      TIC_PASS(tile_divergent_loops),
      TIC_PASS(privatize_scatters),
      TIC_PASS(make_copy_updates_plain),
      TIC_PASS(form_chunks),
      TIC_PASS(outline_chunks),
      vectorize_pass(4),
      TIC_PASS(access_by_lines),
      TIC_PASS(move_tables_to_buffer),
      TIC_PASS(split_wide_atomics),
      TIC_PASS(pair_loop_trips),
      TIC_PASS(unroll_long_fills),
      {"move_large_locals", [](ir::Module& module) { return move_large_locals(module, 1 << 20); }},
      TIC_PASS(form_grids),
      TIC_PASS(split_tasks),
      TIC_PASS(add_packed_plans),
      TIC_PASS(pack_task_arguments),
      TIC_PASS(make_dispatches_direct),
      TIC_PASS(expand_double_rounding),
      TIC_PASS(protect_special_floats),
      TIC_PASS(ensure_correct_rounding),
      TIC_PASS(pin_float_order),
      TIC_PASS(hide_chained_arguments),
      TIC_PASS(mask_idle_lanes),
      TIC_PASS(pin_loop_results),
      TIC_PASS(flatten_deep_branches),
      {"report_cut_loops",
       [](ir::Module& module) { return report_cut_loops(module, [](ir::Location) { return 7; }); }},
  };
  return passes;
}

}  // namespace tic::passes
