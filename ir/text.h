// The IR's text form, described in docs/architecture.md. Parsing what was printed gives the same module,
// less its source locations and the placement of its fields.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "ir/ir.h"

namespace tic::ir {

std::string to_string(const Module& module);

// Throws SourceError, located in `text`. The module is not verified.
std::unique_ptr<Module> parse_module(std::string_view text);

// Spellings, in the order of their enumerators.
inline constexpr std::pair<std::string_view, int Settings::*> setting_names[] = {
    {"checks_bounds", &Settings::checks_bounds},
    {"subgroup_bits", &Settings::subgroup_bits},
    {"atomic_fadd_bits", &Settings::atomic_fadd_bits},
    {"binding_limit", &Settings::binding_limit}};
inline constexpr std::array<std::string_view, 3> float_mode_names = {"fusable", "precise", "fast"};
inline constexpr std::array<std::string_view, 4> function_kind_names = {"helper", "kernel", "plan", "task"};
inline constexpr std::array<std::string_view, 3> node_part_names = {"child", "place", "split"};
inline constexpr std::array<std::string_view, 13> field_role_names = {
    "user",  "node",   "seed",   "random_counter", "fault",     "result", "log",
    "frame", "tables", "copies", "pool",           "structure", "scratch"};
inline constexpr std::array<std::string_view, 4> node_kind_names = {"dense", "pointer", "bitmasked",
                                                                    "dynamic"};

}  // namespace tic::ir
