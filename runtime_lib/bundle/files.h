// Whole files. A failure is an Error. The command line uses these too.
#pragma once

#include <tic/runtime.h>

#include <filesystem>

namespace tic::rt {

// On Windows a plain string would be read in the local code page.
std::filesystem::path utf8_path(std::string_view text);

// Fails with `status`, and calls the file `name`.
std::string read_file(const std::filesystem::path& path, std::string_view name, TicStatus status);

// Where a bundle's file is. A build that was stopped may have left some in a subfolder, on the way to their
// places.
std::filesystem::path bundle_file(const std::filesystem::path& folder, std::string_view name);

// Leaves either the old file or all of the new one, even if the power fails.
void replace_file(std::string_view path, std::string_view contents);

}  // namespace tic::rt
