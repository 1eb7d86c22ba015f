// Reads a bundle into memory, so that the code that runs is the code that was hashed.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "bundle/files.h"
#include "bundle/manifest.h"

namespace tic::rt {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t latest_format = 2;
constexpr const char* manifest_name = "manifest.json";

std::string read_file(const char* folder, const std::string& name) {
  return rt::read_file(bundle_file(utf8_path(folder), name), name, TIC_BAD_BUNDLE);
}

uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

void check_hash(std::string_view name, std::string_view contents, uint64_t expected) {
  if (hash_of(contents) == expected) return;
  std::string with_line_feeds(contents);
  std::erase(with_line_feeds, '\r');
  if (hash_of(with_line_feeds) == expected)
    fail(TIC_BAD_BUNDLE, name,
         " has had its line ends changed, as Git can do; mark the bundle's files as binary");
  fail(TIC_BAD_BUNDLE, name, " does not match its hash in manifest.json; build the bundle again");
}

// The hash covers all that follows its own digits. A tool that edits a manifest leaves it out.
void check_manifest(const Json& manifest, std::string_view text) {
  if (!manifest.has("hash")) return;
  const uint64_t expected = manifest["hash"].hash();
  const std::string digits = manifest["hash"].text();
  check_hash(manifest_name, text.substr(std::min(text.find(digits) + digits.size(), text.size())), expected);
}

void require_whole(bool is_whole) {
  if (!is_whole) fail(TIC_INVALID_ARGUMENT, "it has a null pointer");
}

void take_functions(const TicFunction* functions, size_t count, Bundle& bundle) {
  require_whole(functions || count == 0);
  for (const TicFunction& function : std::span(functions, count)) {
    require_whole(function.symbol && function.address);
    bundle.functions[function.symbol] = function.address;
  }
}

void take_embedded(const TicEmbeddedBundle& embedded, Bundle& bundle) {
  require_whole(embedded.files);
  for (const TicFile& file : std::span(embedded.files, embedded.file_count)) {
    require_whole(file.name && file.data);
    bundle.files[file.name] = {static_cast<const char*>(file.data), file.size};
  }
  take_functions(embedded.functions, embedded.function_count, bundle);
  if (!bundle.files.contains(manifest_name)) fail(TIC_BAD_BUNDLE, "it has no ", manifest_name);
}

// A bundle in memory, which has no folder, needs only the files that hold code.
void read_files(const Json& files, const char* folder, Bundle& bundle) {
  for (const Json& hash : files.members()) {
    const std::string& name = hash.key();
    const fs::path path = utf8_path(name).lexically_normal();
    if (path.empty() || path.has_root_path() || *path.begin() == "..") hash.reject("is outside the bundle");
    if (folder) bundle.files[name] = bundle.arena.make<std::string>() = read_file(folder, name);
    const auto file = bundle.files.find(name);
    if (file != bundle.files.end()) check_hash(name, file->second, hash.hash());
  }
}

void check_interface(const Bundle& bundle, const TicInterface& expected) {
  if ((!expected.kernels && expected.kernel_count > 0) || (!expected.fields && expected.field_count > 0))
    fail(TIC_INVALID_ARGUMENT, "TicBundleDesc::expected has a null list");
  for (const TicSymbol& kernel : std::span(expected.kernels, expected.kernel_count))
    match_kernel(bundle, kernel);
  for (const TicSymbol& field : std::span(expected.fields, expected.field_count)) match_field(bundle, field);
}

std::shared_ptr<const Bundle> read_bundle(const TicBundleDesc& desc) {
  auto bundle = std::make_shared<Bundle>();
  if (!desc.path) take_embedded(*desc.embedded, *bundle);
  take_functions(desc.functions, desc.function_count, *bundle);
  const std::string text =
      desc.path ? read_file(desc.path, manifest_name) : std::string(bundle->files[manifest_name]);
  std::unique_ptr<const Json> document = Json::parse(text);
  const Json& manifest = *document;
  bundle->format_version = manifest["format_version"].size(UINT32_MAX);
  if (bundle->format_version < 1 || bundle->format_version > latest_format) {
    fail(TIC_BAD_BUNDLE, "its format_version is ", bundle->format_version,
         ", but this runtime reads versions up to ", latest_format,
         "; use a compiler and a runtime of the same release");
  }
  check_manifest(manifest, text);
  if (bundle->format_version == 1) upgrade_format_1(manifest, *bundle);
  require_known_features(manifest, "codes");
  if (desc.function_count > 0 && manifest["targets"].has("c") &&
      !bundle->functions.contains(manifest["targets"]["c"]["mark"].text()))
    fail(TIC_BAD_BUNDLE,
         "the C that is linked into this program is of another build; compile its c/kernels.c again");
  bundle->name = bundle->arena.keep(manifest["name"].text());
  bundle->compiler = bundle->arena.keep(manifest["compiler"].text());
  bundle->fast_math = manifest["options"]["fast_math"].boolean();
  bundle->optimize = manifest["options"]["optimize"].boolean();
  bundle->debug = manifest["options"]["debug"].boolean();
  bundle->unchecked =
      manifest["options"].has("unchecked") ? manifest["options"]["unchecked"].boolean() : !bundle->debug;
  read_files(manifest["files"], desc.path, *bundle);
  read_interface(manifest, *bundle);
  read_sized_parts(manifest, *bundle, nullptr);
  if (desc.expected) check_interface(*bundle, *desc.expected);
  if (bundle->setting_count > 0) bundle->manifest = std::move(document);
  return bundle;
}

}  // namespace

void require_known_features(const Json& json, const char* known) {
  for (const Json& feature : json.optional_list("features")) {
    if (known && feature.is(known)) continue;
    fail(TIC_UNSUPPORTED, "this runtime lacks the feature '", feature.text(),
         "'; use a runtime of the compiler's release");
  }
}

std::shared_ptr<const Bundle> load_bundle(const TicBundleDesc& desc) {
  if (!desc.path && !desc.embedded) fail(TIC_INVALID_ARGUMENT, "'path' is null, and so is 'embedded'");
  try {
    return read_bundle(desc);
  } catch (const Error& error) {
    fail(error.status, "cannot load ", desc.path ? concat("bundle '", desc.path, "'") : "the embedded bundle",
         ": ", error.message);
  }
}

}  // namespace tic::rt
