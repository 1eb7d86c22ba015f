add_library(tic_passes STATIC
  pass.cpp registry.cpp analysis/handovers.cpp analysis/path_sets.cpp analysis/place.cpp
  optimize/common.cpp optimize/dead_code.cpp
  optimize/demote_atomics.cpp optimize/fold.cpp optimize/fold_expression.cpp optimize/forward_memory.cpp
  optimize/hoist.cpp optimize/promote_locals.cpp optimize/reductions.cpp optimize/simplify.cpp
  lower/examined_appends.cpp lower/sums.cpp
  optimize/unroll.cpp lower/assign_storage.cpp lower/atomics.cpp lower/check_parallel.cpp lower/groups.cpp
  lower/half.cpp lower/inline.cpp lower/layouts.cpp lower/locals.cpp lower/messages.cpp lower/narrow.cpp
  lower/partial_ops.cpp lower/random.cpp lower/references.cpp lower/small_indexing.cpp lower/support.cpp
  cpu/access_groups.cpp cpu/chunks.cpp cpu/lane_guards.cpp cpu/lane_shapes.cpp cpu/outline.cpp cpu/private_copies.cpp
  cpu/vectorize.cpp cpu/widener.cpp gpu/flatten.cpp gpu/grids.cpp gpu/idle_lanes.cpp gpu/plan_analysis.cpp
  gpu/special_floats.cpp gpu/split.cpp gpu/tables.cpp gpu/task_arguments.cpp gpu/direct_dispatch.cpp
  gpu/loop_results.cpp gpu/packed_arrays.cpp gpu/paired_trips.cpp gpu/wide_atomics.cpp lower/bounds.cpp lower/check_textures.cpp
  gpu/argument_chains.cpp gpu/double_rounding.cpp analysis/footprint.cpp analysis/iterations.cpp
  gpu/correct_rounding.cpp gpu/float_bits.cpp gpu/float_order.cpp
  optimize/fuse_loops.cpp optimize/sink_exits.cpp cpu/lane_tiles.cpp cpu/latency.cpp
  cpu/lane_atomics.cpp cpu/lines.cpp cpu/split_vectors.cpp cpu/sweeps.cpp cpu/time_tiles.cpp
  gpu/costs.cpp gpu/cut_loops.cpp gpu/large_locals.cpp gpu/long_fills.cpp gpu/slices.cpp gpu/trip_counts.cpp
  sparse/accesses.cpp sparse/cell_loops.cpp sparse/deactivation.cpp sparse/domains.cpp
  sparse/lower.cpp sparse/pools.cpp sparse/tree.cpp sparse/tree_copies.cpp
  gradients/activity.cpp gradients/adjoints.cpp gradients/companions.cpp gradients/copies.cpp gradients/differentiate.cpp
  gradients/loop_reversal.cpp gradients/nonlinear_reductions.cpp gradients/normalize.cpp gradients/races.cpp
  gradients/reverse.cpp gradients/rules.cpp gradients/schedule.cpp gradients/scratch.cpp gradients/shadows.cpp gradients/stand_ins.cpp
  gradients/slice.cpp gradients/sweep.cpp gradients/tangents.cpp gradients/touches.cpp gradients/undo.cpp
  gradients/bit_casts.cpp gradients/channels.cpp gradients/custom.cpp gradients/flows.cpp gradients/inputs.cpp
  gradients/meetings.cpp gradients/outputs.cpp gradients/reach.cpp gradients/repeated_values.cpp gradients/ties.cpp)
target_link_libraries(tic_passes PUBLIC tic_ir)
target_precompile_headers(tic_passes REUSE_FROM tic_ir)
