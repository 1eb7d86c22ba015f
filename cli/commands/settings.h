// --setting and --resize: reads each value as its setting's type.
#pragma once

#include <tic/runtime.hpp>
#include <vector>

#include "cli/commands/command_line.h"

namespace tic::cli {

// The values' names last as long as the bundle.
std::vector<TicSettingValue> parse_settings(const runtime::Bundle& bundle,
                                            const std::vector<Assignment>& words);

// The bundle, with these as its defaults.
runtime::Bundle with_settings(const runtime::Bundle& bundle, const std::vector<Assignment>& words);

std::string format_setting(const TicSettingValue& value);

}  // namespace tic::cli
