// The values of a bundle's settings, and the sizes that follow from them.
#pragma once

#include "bundle/bundle.h"

namespace tic::rt {

TicSettingValue value_of(const TicSetting& setting, uint64_t bits);

// Fails, naming the setting, if the bundle has none of that name or it cannot hold the value.
void give_setting(const Bundle& bundle, const TicSettingValue& value, Settings& settings);

// Such as "'width' = 3, 'height' = 4", in the bundle's order. `which` may repeat.
std::string describe_settings(const Bundle& bundle, const Settings& settings,
                              std::span<const uint32_t> which);
// To follow a complaint about a size: " (with 'width' = 3)", or nothing if no setting shapes the target's
// storage. A null target stands for all.
std::string blame_settings(const Bundle& bundle, const Target* target);

// Gives the registers. A requirement that does not hold fails with `status`, and names its settings.
std::vector<uint64_t> compute_sizes(const Bundle& bundle, const Formulas& plan, const Settings& settings,
                                    TicStatus status);

// The same code and kernels, with the fields, nodes and storage that follow from other settings. If a target
// is named, the others are left out.
std::shared_ptr<const Bundle> with_settings(const std::shared_ptr<const Bundle>& bundle, Settings settings,
                                            const char* only_target = nullptr);

}  // namespace tic::rt
