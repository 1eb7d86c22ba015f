// Runs a bundle's SPIR-V from its manifest alone.
// Usage: without_runtime smoothing.tic [SAMPLES]
#include <iostream>

#include "plan.h"

namespace {

using Json = nlohmann::json;
namespace fs = std::filesystem;

HostBuffer make_zeroed(Gpu& gpu, size_t size) {
  const HostBuffer buffer =
      gpu.make_buffer(size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  std::memset(buffer.bytes, 0, size);
  return buffer;
}

template <class T>
T& at(const HostBuffer& buffer, size_t offset) {
  return *reinterpret_cast<T*>(buffer.bytes + offset);
}

// An address is a buffer's index and an offset.
template <class T>
T& at(const std::vector<HostBuffer>& buffers, const Json& address) {
  return at<T>(buffers.at(address["buffer"]), address["offset"]);
}

void run(const fs::path& folder, int32_t count) {
  const Json manifest = Json::parse(std::ifstream(folder / "manifest.json"));
  if (manifest.at("format_version") != 2) throw std::runtime_error("this is another format of bundle");
  const Json &target = manifest["targets"].at("vulkan"), &kernel = manifest["kernels"][0];
  const Json& code = target["kernels"][0];
  if (!code["capabilities"].empty()) throw std::runtime_error("this example enables no feature");
  if (!manifest["settings"].empty() || code.contains("setup"))
    throw std::runtime_error("this example computes no sizes");

  Gpu gpu;
  std::vector<HostBuffer> buffers;
  for (const Json& size : target["buffers"]) buffers.push_back(make_zeroed(gpu, size));
  for (const Json& data : target["initial"]) {
    const fs::path file = folder / data["file"].get<std::string>();
    std::ifstream(file, std::ios::binary).read(&at<char>(buffers, data), file_size(file));
  }
  const HostBuffer samples = make_zeroed(gpu, count * sizeof(float));
  at<float>(samples, 0) = 256;

  std::vector<ComputeShader> tasks;
  for (const Json& task : target["tasks"]) {
    std::vector<VkBuffer> bound;
    for (const Json& binding : task["bindings"])
      bound.push_back(binding.contains("array") ? samples.handle : buffers[binding["buffer"]].handle);
    tasks.emplace_back(gpu, folder / task["code"].get<std::string>(), bound, task["push_size"]);
  }

  // An array's place in the block holds its extents.
  const std::map<std::string, int32_t> values{{"samples", count}, {"rounds", 4}};
  std::vector<unsigned char> arguments(kernel["argument_size"].get<size_t>());
  for (const Json& parameter : kernel["parameters"])
    std::memcpy(&arguments.at(parameter["offset"]), &values.at(parameter["name"]), sizeof(int32_t));

  VkCommandBuffer commands = Gpu::begin(gpu.make_commands());
  PlanRecorder{commands, buffers, tasks, arguments}.record(code["plan"]);
  gpu.submit(commands);

  if (const uint32_t fault = at<uint32_t>(buffers, target["control"]["fault"]))
    throw std::runtime_error("check failed: " +
                             manifest["messages"][fault - 1]["condition"].get<std::string>());
  std::cout << "peak " << at<float>(buffers, target["control"]["result"]) << ", last sample "
            << at<float>(samples, (count - 1) * sizeof(float)) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(argc > 1 ? argv[1] : "smoothing.tic", argc > 2 ? std::max(std::stoi(argv[2]), 1) : 1000);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
