// Loads a saved state, after giving it the right hash.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdlib>
#include <cstring>

#include "cli/data/bundle.h"
#include "cli/data/files.h"
#include "target.h"

namespace tic::fuzz {
namespace {

using cli::require;
using cli::value_of;

// A state's settings may ask for any amount.
constexpr TicAllocator small_heap{[](void*, size_t size, size_t alignment) {
                                    return size <= 1 << 22 ? std::aligned_alloc(alignment, size) : nullptr;
                                  },
                                  [](void*, void* memory, size_t, size_t) { std::free(memory); }};

struct Sample {
  std::string values() {
    std::string all;
    for (const TicField* field : instance.fields()) {
      std::string bytes(field->size, '\0');
      require(instance.read_field(field, bytes.data(), bytes.size()));
      all += bytes;
    }
    return all;
  }

  runtime::Bundle bundle = cli::load_bundle(bundle_folder("sample"));
  runtime::Device device = value_of(runtime::Device::create({.threads = 1, .allocator = small_heap}));
  runtime::Instance instance =
      value_of(runtime::Instance::create(device, bundle, {.print = [](void*, const char*) {}}));
};

// From no active cell to a full pool.
Texts seeds() {
  Sample sample;
  const cli::TemporaryFolder folder;
  const std::string path = folder.path() / "state";
  Texts states;
  for (const int at : {-4, -3, 5, 27, 26}) {
    require(sample.instance.save(path));
    states.push_back(cli::read_file(path));
    require(sample.instance.call<uint32_t>(value_of(sample.bundle.find_kernel("mark")), at, 7));
  }
  return states;
}

std::string path_holding(std::string_view bytes) {
  static const int file = memfd_create("state", 0);
  expect(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
         "the input can be written");
  return "/proc/self/fd/" + std::to_string(file);
}

bool accepts(std::string_view input) {
  constexpr size_t hashed_from = 24;
  std::string state(input);
  if (state.size() >= hashed_from) {
    const uint64_t hash = XXH64(&state[hashed_from], state.size() - hashed_from, 0);
    std::memcpy(&state[hashed_from - sizeof hash], &hash, sizeof hash);
  }
  static Sample sample;
  const std::string before = sample.values();
  const runtime::Status status = sample.instance.load(path_holding(state));
  const std::string after = sample.values();
  if (status) return true;
  expect(status.code() == TIC_BAD_STATE || status.code() == TIC_POOL_FULL ||
             status.code() == TIC_OUT_OF_MEMORY || status.code() == TIC_UNSUPPORTED,
         "the status blames the file");
  expect(after == before, "a refused state changes nothing");
  return false;
}

}  // namespace

const Target state_target{"state", seeds, accepts, nullptr};

}  // namespace tic::fuzz
