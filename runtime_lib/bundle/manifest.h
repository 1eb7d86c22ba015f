// The steps of load_bundle. Each checks its part of the manifest against the parts before it.
#pragma once

#include "bundle/bundle.h"
#include "bundle/json.h"

namespace tic::rt {

// Edits a manifest of format 1 into one of format 2. Nothing else knows of format 1.
void upgrade_format_1(const Json& manifest, Bundle& bundle);

// Refuses a top level or a target's section that a later compiler has given something new.
void require_known_features(const Json& json, const char* known = nullptr);

// Settings, kernels, messages and fields, but for their shapes: what is the same in every instance.
void read_interface(const Json& manifest, Bundle& bundle);

// All the rest, which follows from the bundle's `values`. It can be read again into another Bundle.
void read_sized_parts(const Json& manifest, Bundle& bundle, const char* only_target);

// The message of a failure to read those parts. With other settings than the defaults, it is no sign of
// damage.
std::string explain_refusal(const Error& error, const Bundle& bundle);

// Runs the `sizes` of a top level or of a target's section.
Sizes read_sizes(const Json& owner, const Bundle& bundle, TicStatus status_of_refusal);
// A number, or a register of `sizes`. A register may also be 0, whatever `least` is.
size_t read_size(const Json& json, Sizes& sizes, size_t least = 0, size_t most = Json::max_size);
// Of `size` bytes that start at a word.
Address read_address(const Json& json, size_t size, Target& target);

void read_nodes(const Json& manifest, Bundle& bundle);
NodeTables read_tables(const Json& json, const Node& node, Target& target);
void read_storage(const Json& json, const Bundle& bundle, Target& target);
void read_targets(const Json& targets, Bundle& bundle, const char* only_target);
std::string_view file_named(const Json& json, const Bundle& bundle);

// Fills in the setup and the argument size of `code`.
void read_setup(const Json& json, const Kernel& kernel, const Bundle& bundle, const Target& target,
                KernelCode& code);
// Fills in the plan, tasks and sites of `code`, whose argument size is known.
void read_plan(const Json& json, size_t array_count, Target& target, KernelCode& code);

// Parts of a step, in any kind of plan.
Computation read_computation(const Json& step);
uint8_t read_value_size(const Json& json, int64_t least);

}  // namespace tic::rt
