// Loads a manifest and, since the rest of the runtime trusts what the loader passed, uses every field.
#include <cstdlib>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/data/bundle.h"
#include "cli/data/files.h"
#include "target.h"

namespace tic::fuzz {
namespace {

using nlohmann::json;

constexpr size_t most_bytes = 1 << 18;

struct Sample {
  Sample() {
    const std::filesystem::path folder = bundle_folder("sample");
    manifest = json::parse(cli::read_file(folder / "manifest.json"));
    for (const auto& file : manifest["files"].items())
      contents[file.key()] = cli::read_file(folder / file.key());
    for (const auto& [name, bytes] : contents) files.push_back({name.c_str(), bytes.data(), bytes.size()});
    // The real code would not fit a changed layout.
    for (const json& kernel : manifest["targets"]["cpu"]["kernels"])
      for (const json& symbol : kernel["symbols"])
        functions.push_back({symbol.get_ref<const std::string&>().c_str(), [](const void*) {}});
  }

  json manifest;
  std::map<std::string, std::string> contents;
  std::vector<TicFile> files;
  std::vector<TicFunction> functions;
};

const Sample& sample() {
  static const Sample made;
  return made;
}

// One for each target, to be short, and without the hash of itself, which is optional.
Texts seeds() {
  Texts texts;
  for (const auto& target : sample().manifest["targets"].items()) {
    json manifest = sample().manifest;
    manifest.erase("hash");
    manifest["files"] = {{"vulkan/1.spv", manifest["files"].at("vulkan/1.spv")}};
    manifest["targets"] = {{target.key(), target.value()}};
    texts.push_back(manifest.dump());
  }
  // And one of format 1, whose shaders have the same names as the sample's.
  json old = json::parse(cli::read_file(TIC_FUZZ_FORMAT_1));
  old.erase("hash");
  old["files"] = json::object();
  old["targets"] = {{"vulkan", old["targets"]["vulkan"]}};
  texts.push_back(old.dump());
  return texts;
}

// On the heap, where the sanitizer sees an access past a buffer's end.
constexpr TicAllocator small_heap{[](void*, size_t size, size_t alignment) {
                                    return size <= most_bytes ? std::aligned_alloc(alignment, size) : nullptr;
                                  },
                                  [](void*, void* memory, size_t, size_t) { std::free(memory); }};

// Any call may fail.
void use(const runtime::Bundle& bundle) {
  static const auto device = cli::value_of(runtime::Device::create({.threads = 1, .allocator = small_heap}));
  auto instance = runtime::Instance::create(device, bundle, {.print = [](void*, const char*) {}});
  if (!instance) return;
  for (const TicSetting* setting : bundle.settings())
    (void)instance->resize({runtime::setting(setting->name, 5)});
  for (const TicField* field : instance->fields()) {
    if (field->size > most_bytes) continue;
    std::vector<std::byte> bytes(field->size, std::byte{1});
    (void)instance->write_field(field, bytes.data(), bytes.size());
    (void)instance->write_region(field, field->origin, field->shape, bytes.data(), bytes.size());
    (void)instance->read_field(field, bytes.data(), bytes.size());
  }
  for (const TicKernel* kernel : bundle.kernels())
    if (instance->launch(kernel) || instance->launch(kernel, 1, 2)) (void)instance->wait();
}

bool accepts(std::string_view input) {
  std::vector<TicFile> files = sample().files;
  files.push_back({"manifest.json", input.empty() ? "" : input.data(), input.size()});
  const TicEmbeddedBundle embedded{files.data(), files.size(), sample().functions.data(),
                                   sample().functions.size()};
  const auto bundle = runtime::Bundle::load(TicBundleDesc{.embedded = &embedded});
  expect(bundle.ok() || bundle.code() == TIC_BAD_BUNDLE || bundle.code() == TIC_UNSUPPORTED,
         "a manifest is refused as faulty, or for a feature");
  if (bundle) use(*bundle);
  return bundle.ok();
}

struct Place {
  json* parent;
  json::iterator at;
};

void list_places(json& value, std::vector<Place>& places, int depth = 0) {
  if (!value.is_structured() || depth > 32) return;
  for (auto at = value.begin(); at != value.end(); ++at) {
    places.push_back({&value, at});
    list_places(*at, places, depth + 1);
  }
}

json changed_number(uint64_t number, Random& random) {
  const uint64_t power = uint64_t{1} << random() % 64;
  const uint64_t choices[] = {0, 1, number + 1, number - 1, number * 2, number + 4, power, power - 1};
  return static_cast<int64_t>(pick(choices, random));
}

std::string mutate(std::string_view input, Random& random) {
  json manifest = json::parse(input, nullptr, false);
  std::vector<Place> places;
  list_places(manifest, places);
  if (places.empty()) return std::string(input);
  const auto [parent, at] = pick(places, random);
  const auto choice = random() % 8;
  if (choice == 0) {
    parent->erase(at);
  } else if (choice == 1 && parent->is_array()) {
    parent->push_back(json(*at));
  } else if (choice > 2 && at->is_number_integer()) {
    *at = changed_number(*at, random);
  } else {
    // Mostly a value of the same name, such as another field's type.
    if (choice > 2 && parent->is_object())
      std::erase_if(places, [key = at.key(), value = &*at](const Place& other) {
        return &*other.at != value && (!other.parent->is_object() || other.at.key() != key);
      });
    *at = json(*pick(places, random).at);
  }
  return manifest.dump();
}

}  // namespace

const Target manifest_target{"manifest", seeds, accepts, mutate};

}  // namespace tic::fuzz
