#include "compiler/pipelines.h"

#include <algorithm>

#include "compiler/gradients.h"
#include "compiler/index_checks.h"
#include "compiler/library_checks.h"
#include "passes/cpu/cpu.h"
#include "passes/gpu/gpu.h"
#include "passes/lower/lower.h"
#include "passes/optimize/optimize.h"

namespace tic::compiler {
namespace {

// `simplify` runs even at -O0: without it locals would stay in memory and plans would read back.
Pipeline for_level(bool optimize, Pipeline pipeline) {
  constexpr std::string_view optional[] = {"forward_memory",       "hoist_invariants", "privatize_scatters",
                                           "sink_exit_code",       "fuse_loops",       "tile_sweeps",
                                           "tile_divergent_loops", "access_by_lines",  "pair_loop_trips"};
  if (!optimize)
    std::erase_if(pipeline,
                  [&](const passes::Pass& pass) { return std::ranges::count(optional, pass.name) != 0; });
  return pipeline;
}

passes::Pass storage_pass(Target target) {
  if (target == Target::cuda) return TIC_PASS(assign_cuda_storage);
  return target == Target::opengl ? TIC_PASS(assign_opengl_storage) : TIC_PASS(assign_gpu_storage);
}

// The buffer stays within what the smallest devices can bind.
passes::Pass large_locals_pass(Target target) {
  int64_t mebibytes = target == Target::cuda ? 256 : target == Target::opengl ? 16 : 64;
  return {"move_large_locals",
          [=](ir::Module& module) { return passes::move_large_locals(module, mebibytes << 20); }};
}

passes::Pass grids_pass(Target target) {
  return passes::make_pass("form_grids",
                           target == Target::cuda ? passes::form_cuda_grids : passes::form_grids);
}

int64_t cut_loop_message(std::vector<Message>& messages, ir::Location location) {
  const std::vector<std::string> text{
      "the driver cut this loop short: before version 25, Mesa's software drivers end all loops once an "
      "invocation has made 65,535 trips in total; use a newer Mesa or another device, or do fewer trips in "
      "each iteration of a parallel loop and in each stretch of serial code"};
  auto found = std::ranges::find_if(
      messages, [&](const Message& each) { return each.location == location && each.text == text; });
  if (found == messages.end())
    found = messages.insert(found, {.kind = Message::Kind::pool, .location = location, .text = text});
  return found - messages.begin();
}

}  // namespace

// clang-format off
Pipeline common_pipeline(Program& program, bool optimize, int64_t checkpoint_mebibytes) {
  return for_level(optimize, {
      TIC_PASS(inline_calls),
      {"lower_library_checks", [&](ir::Module&) { return lower_library_checks(program); }},
      {"lower_index_checks", [&](ir::Module&) { return lower_index_checks(program); }},
      TIC_PASS(suppress_bad_accesses),
      TIC_PASS(lower_random),
      {"differentiate", [=, &program](ir::Module&) { return differentiate_program(program, checkpoint_mebibytes); }},
      TIC_PASS(forward_memory),
      TIC_PASS(simplify),
      optimize ? TIC_PASS(demote_atomics) : TIC_PASS(demote_wide_atomics),
      TIC_PASS(lower_sparse),
      TIC_PASS(form_reductions),
      TIC_PASS(simplify),
      TIC_PASS(forward_memory),
      TIC_PASS(hoist_invariants),
      TIC_PASS(lower_half),
      TIC_PASS(lower_messages),
      TIC_PASS(simplify),
      TIC_PASS(sink_exit_code),
      TIC_PASS(simplify),
  });
}

Pipeline cpu_pipeline(bool optimize) {
  return for_level(optimize, {
      TIC_PASS(assign_cpu_storage),
      TIC_PASS(fuse_loops),
      TIC_PASS(tile_sweeps),
      TIC_PASS(lower_layouts),
      TIC_PASS(share_serial_locals),
      TIC_PASS(simplify),
      TIC_PASS(privatize_scatters),
      TIC_PASS(tile_divergent_loops),
      TIC_PASS(simplify),
      TIC_PASS(form_chunks),
      TIC_PASS(simplify),
      TIC_PASS(outline_chunks),
  });
}

Pipeline cpu_variant_pipeline(int width, bool optimize) {
  return for_level(optimize, {
      passes::vectorize_pass(optimize ? width : 1),
      TIC_PASS(make_copy_updates_plain),
      TIC_PASS(expand_atomics),
      TIC_PASS(simplify),
      TIC_PASS(access_by_lines),
      TIC_PASS(hoist_invariants),
      TIC_PASS(merge_common),
      TIC_PASS(guard_partial_ops),
  });
}

Pipeline gpu_pipeline(Target target, bool optimize) {
  Pipeline pipeline{
      TIC_PASS(move_tables_to_buffer),
      storage_pass(target),
      TIC_PASS(fuse_loops),
      TIC_PASS(lower_layouts),
      TIC_PASS(share_serial_locals),
      large_locals_pass(target),
      TIC_PASS(split_wide_atomics),
      TIC_PASS(expand_atomics),
      TIC_PASS(simplify),
      TIC_PASS(unroll_long_fills),
      TIC_PASS(pair_loop_trips),
      grids_pass(target),
      TIC_PASS(simplify),
      TIC_PASS(split_tasks),
      TIC_PASS(simplify),
      TIC_PASS(add_packed_plans),
      TIC_PASS(pack_task_arguments),
  };
  Pipeline for_ptx{
      TIC_PASS(make_dispatches_direct),
      TIC_PASS(simplify),
      TIC_PASS(hoist_invariants),
      TIC_PASS(merge_common),
      TIC_PASS(guard_partial_ops),
  };
  Pipeline for_shaders{
      TIC_PASS(widen_narrow_integers),
      TIC_PASS(simplify),
      TIC_PASS(expand_double_rounding),
      TIC_PASS(protect_special_floats),
      TIC_PASS(ensure_correct_rounding),
      TIC_PASS(simplify),
      TIC_PASS(pin_float_order),
      TIC_PASS(hoist_invariants),
      TIC_PASS(hide_chained_arguments),
      TIC_PASS(mask_idle_lanes),
      TIC_PASS(pin_loop_results),
      TIC_PASS(flatten_deep_branches),
      TIC_PASS(merge_common),
      TIC_PASS(guard_partial_ops),
  };
  if (target == Target::cuda)
    std::erase_if(pipeline, [](const passes::Pass& pass) { return pass.name == "split_wide_atomics"; });
  // Only these two always have a way to forbid rearranging floats.
  if (target == Target::vulkan || target == Target::opengl)
    std::erase_if(for_shaders, [](const passes::Pass& pass) { return pass.name == "pin_float_order"; });
  std::ranges::copy(target == Target::cuda ? for_ptx : for_shaders, std::back_inserter(pipeline));
  return for_level(optimize, pipeline);
}
// clang-format on

Pipeline closing_pipeline(Program& program, Target target) {
  if (target != Target::vulkan && target != Target::opengl && target != Target::gles) return {};
  auto add_message = [&](ir::Location location) { return cut_loop_message(program.messages, location); };
  return {{"report_cut_loops",
           [=](ir::Module& module) { return passes::report_cut_loops(module, add_message); }}};
}

}  // namespace tic::compiler
