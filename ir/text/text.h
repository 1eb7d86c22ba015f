// The IR's text form, described in docs/architecture.md. Parsing what was printed gives the same module,
// less its source locations, most of its interface to the host and the placement of its fields.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "ir/ir.h"

namespace tic::ir {

std::string to_string(const Module& module);
std::string to_string(const Region& code);

// Throws SourceError, located in `text`. The module is not verified.
std::unique_ptr<Module> parse_module(std::string_view text);

// Calls `visit` with the name of each number that a line `set NAME NUMBER` gives, and with the number itself.
void for_each_option(auto& module, auto visit) {
  visit("checks_bounds", module.options.checks_bounds);
  visit("watches_races", module.options.watches_races);
  visit("names_lines", module.options.names_lines);
  visit("optimizes", module.options.optimizes);
  visit("fast_math", module.options.fast_math);
  visit("exact", module.options.exact);
  visit("wants_images", module.options.wants_images);
  visit("hashes_state", module.options.hashes_state);
  visit("has_gradients", module.options.has_gradients);
  visit("checkpoint_mebibytes", module.options.checkpoint_mebibytes);
  visit("tree_bytes", module.target.tree_bytes);
  visit("shared_buffer_bytes", module.target.shared_buffer_bytes);
  visit("small_buffer_bytes", module.target.small_buffer_bytes);
  visit("small_buffers", module.target.small_buffers);
  visit("locals_buffer_bytes", module.target.locals_buffer_bytes);
  visit("binding_limit", module.target.binding_limit);
  visit("has_cpu_caches", module.target.has_cpu_caches);
  visit("whole_element_bytes", module.target.whole_element_bytes);
  visit("margin_bytes", module.target.margin_bytes);
  visit("dispatch_work", module.target.dispatch_work);
  visit("min_groups", module.target.min_groups);
  visit("max_trips", module.target.max_trips);
  visit("dispatches_indirectly", module.target.dispatches_indirectly);
  visit("read_set", module.target.read_set);
  visit("write_set", module.target.write_set);
  visit("argument_set", module.target.argument_set);
  visit("max_group_size", module.target.max_group_size);
  visit("shared_bytes", module.target.shared_bytes);
  visit("shared_atomic_bits", module.target.shared_atomic_bits);
  visit("lanes", module.target.vectors.lanes);
  visit("registers", module.target.vectors.registers);
  visit("masked_bytes", module.target.vectors.masked_bytes);
  visit("masked_store_cost", module.target.vectors.masked_store_cost);
  visit("gathers", module.target.vectors.gathers);
  visit("converts_halves", module.target.vectors.converts_halves);
  visit("subgroup_bits", module.target.subgroup_bits);
  visit("atomic_fadd_bits", module.target.atomic_fadd_bits);
  visit("stores_narrow", module.target.stores_narrow);
  visit("has_images", module.target.has_images);
  visit("packs_texels", module.target.packs_texels);
  visit("optional_features", module.target.optional_features);
  visit("keeps_nans", module.target.keeps_nans);
  visit("saturates_floats", module.target.saturates_floats);
  visit("rounds_halves", module.target.rounds_halves);
  visit("flushes_subnormals", module.target.flushes_subnormals);
}

// Spellings, in the order of their enumerators.
inline constexpr std::array<std::string_view, 2> companion_names = {"gradient_of", "tangent_of"};
inline constexpr std::array<std::string_view, 5> pending_size_names = {"field", "node", "capacity", "levels",
                                                                       "layers"};
inline constexpr std::array<std::string_view, 3> float_mode_names = {"fusable", "precise", "fast"};
inline constexpr std::array<std::string_view, 4> function_kind_names = {"helper", "kernel", "plan", "task"};
inline constexpr std::array<std::string_view, 3> inlining_names = {"", "noinline", "cold"};
inline constexpr std::array<std::string_view, 4> quantization_names = {"natural", "integer", "fixed", "real"};
inline constexpr std::array<std::string_view, 3> node_part_names = {"child", "place", "split"};
inline constexpr std::array<std::string_view, 15> field_role_names = {
    "user",   "node",   "seed", "random_counter", "fault",   "result",    "log",   "frame",
    "tables", "copies", "pool", "structure",      "scratch", "temporary", "shares"};
inline constexpr std::array<std::string_view, 4> node_kind_names = {"dense", "pointer", "bitmasked",
                                                                    "dynamic"};

}  // namespace tic::ir
