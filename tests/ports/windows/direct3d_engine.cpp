// An engine's own Direct3D device, buffers, textures and command lists. Prints what `tic test` would.
// Usage: direct3d_engine d3d11|d3d12
#define WIDL_EXPLICIT_AGGREGATE_RETURNS
#include <d3d11.h>
#include <d3d12.h>
#include <engine.h>
#include <tic/direct3d.h>
#include <wrl/client.h>

#include <cstdio>
#include <functional>
#include <numeric>
#include <stdexcept>

namespace {

using Microsoft::WRL::ComPtr;
using namespace tic::runtime;

// The width is no multiple of what Direct3D aligns rows to.
constexpr UINT count = 1000, width = 37, height = 5;

#define EXPECT(...)   \
  if (!(__VA_ARGS__)) \
  throw std::runtime_error(std::to_string(__LINE__) + ": " #__VA_ARGS__ ": " + tic_last_error())

template <class Handle, class Make>
Handle made_by(const Make& make) {
  decltype(std::declval<Handle>().get()) handle = nullptr;
  EXPECT(make(&handle) == TIC_OK);
  return Handle(handle);
}

engine::Instance instance_on(const Device& device) {
  auto instance = engine::Instance::create(device, *engine::load_bundle());
  EXPECT(instance);
  return *std::move(instance);
}

bool fails(TicStatus status, TicStatus wanted, const char* cause) {
  return status == wanted && std::string(tic_last_error()).find(cause) != std::string::npos;
}

std::vector<int> counting() {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void use_wrapped_buffer(const Device& device, Buffer& buffer) {
  engine::Instance instance = instance_on(device);
  const std::vector<int> numbers = counting();
  std::vector<int> found(count);
  EXPECT(buffer.write(0, numbers.data(), 4 * count));
  EXPECT(*engine::accumulate(instance, numbers, {buffer, count}, 2).result() == 3 * count * (count - 1) / 2);
  // Two parts of one buffer, of which one is written.
  EXPECT(engine::accumulate(instance, {buffer, 10}, ArrayView<int, 1>(buffer, 10).at_offset(40), 1).result());
  EXPECT(buffer.read(0, found.data(), 4 * count));
  EXPECT(found[9] == 27 && found[19] == 57 + 27 && found[20] == 60);
}

void use_wrapped_texture(const Device& device, Buffer& texture) {
  engine::Instance instance = instance_on(device);
  std::vector<uint32_t> texels(width * height);
  std::iota(texels.begin(), texels.end(), 0xff000000);
  EXPECT(texture.write(0, texels.data(), 4 * texels.size()));
  EXPECT(engine::swap_channels(instance, {texture, width, height}));
  EXPECT(texture.read(0, texels.data(), 4 * texels.size()));
  for (uint32_t k = 0; k < texels.size(); ++k) EXPECT(texels[k] == (0xff000000 | k << 16));
}

void report_a_bad_index(const Device& device) {
  engine::Instance instance = instance_on(device);
  std::vector<int> too_few(3);
  EXPECT(fails(engine::accumulate(instance, counting(), too_few, 1).result().code(), TIC_CHECK_FAILED,
               "out of bounds"));
}

// The embedded bundle, with the first bytes of each shader overwritten and its hashes left out.
void report_a_rejected_shader(const Device& device) {
  std::vector<std::string> contents;
  std::vector<TicFile> files(engine_embedded.files, engine_embedded.files + engine_embedded.file_count);
  for (const TicFile& file : files) {
    std::string& text = contents.emplace_back(static_cast<const char*>(file.data), file.size);
    const size_t hashes = text.find("\"files\":{");
    if (hashes == std::string::npos)
      text.replace(0, 2, "!!");
    else
      text.erase(hashes + 9, text.find('}', hashes) - hashes - 9);
  }
  for (size_t k = 0; k < files.size(); ++k)
    files[k] = {files[k].name, contents[k].data(), contents[k].size()};
  const TicEmbeddedBundle broken{files.data(), files.size()};
  auto instance = engine::Instance::create(device, *Bundle::load(TicBundleDesc{.embedded = &broken}));
  EXPECT(instance);
  EXPECT(fails(engine::count_up(*instance).code(), TIC_SYSTEM_ERROR, "rejects the shader"));
  EXPECT(fails(TIC_OK, TIC_OK, "count_up (engine.tk:"));
}

struct Eleven {
  Eleven() {
    EXPECT(SUCCEEDED(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0,
                                       D3D11_SDK_VERSION, own.GetAddressOf(), nullptr, nullptr)));
    device = made_by<Device>([&](TicDevice** made) { return tic_d3d11_device_adopt(own.Get(), made); });
  }

  void wrap_a_buffer() const {
    D3D11_BUFFER_DESC desc{4 * count, D3D11_USAGE_DEFAULT,
                           D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS};
    ComPtr<ID3D11Buffer> plain, raw;
    own->CreateBuffer(&desc, nullptr, plain.GetAddressOf());
    desc.MiscFlags = D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS;
    own->CreateBuffer(&desc, nullptr, raw.GetAddressOf());
    TicBuffer* none = nullptr;
    EXPECT(fails(tic_d3d11_buffer_wrap(device.get(), plain.Get(), &none), TIC_INVALID_ARGUMENT, "raw views"));
    auto buffer = made_by<Buffer>(
        [&](TicBuffer** made) { return tic_d3d11_buffer_wrap(device.get(), raw.Get(), made); });
    use_wrapped_buffer(device, buffer);
  }

  void wrap_a_texture(bool is_writable, DXGI_FORMAT format, TicFormat named) const {
    const UINT uses = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET |
                      (is_writable ? D3D11_BIND_UNORDERED_ACCESS : 0);
    const D3D11_TEXTURE2D_DESC desc{width, height, 2, 1, format, {1, 0}, D3D11_USAGE_DEFAULT, uses};
    ComPtr<ID3D11Texture2D> texture;
    own->CreateTexture2D(&desc, nullptr, texture.GetAddressOf());
    auto buffer = made_by<Buffer>(
        [&](TicBuffer** made) { return tic_d3d11_texture_wrap(device.get(), texture.Get(), named, made); });
    use_wrapped_texture(device, buffer);
  }

  void read_a_render_target() const {
    const D3D11_TEXTURE2D_DESC desc{width,
                                    height,
                                    1,
                                    1,
                                    DXGI_FORMAT_R8G8B8A8_UNORM,
                                    {1, 0},
                                    D3D11_USAGE_DEFAULT,
                                    D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET};
    ComPtr<ID3D11Texture2D> texture;
    ComPtr<ID3D11RenderTargetView> target, afterwards;
    ComPtr<ID3D11DeviceContext> context;
    own->CreateTexture2D(&desc, nullptr, texture.GetAddressOf());
    own->CreateRenderTargetView(texture.Get(), nullptr, target.GetAddressOf());
    own->GetImmediateContext(context.GetAddressOf());
    const float white[] = {1, 1, 1, 1};
    context->ClearRenderTargetView(target.Get(), white);
    context->OMSetRenderTargets(1, target.GetAddressOf(), nullptr);
    auto buffer = made_by<Buffer>([&](TicBuffer** made) {
      return tic_d3d11_texture_wrap(device.get(), texture.Get(), TIC_FORMAT_NONE, made);
    });
    engine::Instance instance = instance_on(device);
    EXPECT(*engine::redness(instance, {buffer, width, height}).result() == width * height);
    context->OMGetRenderTargets(1, afterwards.GetAddressOf(), nullptr);
    EXPECT(afterwards.Get() == target.Get());
    TicBuffer* none = nullptr;
    EXPECT(fails(tic_d3d11_texture_wrap(Eleven().device.get(), texture.Get(), TIC_FORMAT_NONE, &none),
                 TIC_INVALID_ARGUMENT, "another Direct3D device"));
  }

  ComPtr<ID3D11Device> own;
  Device device;
};

struct Twelve {
  Twelve() {
    const D3D12_COMMAND_QUEUE_DESC desc{D3D12_COMMAND_LIST_TYPE_DIRECT};
    EXPECT(SUCCEEDED(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(own.GetAddressOf()))));
    own->CreateCommandQueue(&desc, IID_PPV_ARGS(queue.GetAddressOf()));
    device = made_by<Device>([&](TicDevice** made) { return tic_d3d12_device_adopt(queue.Get(), made); });
  }

  ComPtr<ID3D12Resource> create(const D3D12_RESOURCE_DESC& desc, D3D12_RESOURCE_STATES state) const {
    const D3D12_HEAP_PROPERTIES heap{D3D12_HEAP_TYPE_DEFAULT};
    ComPtr<ID3D12Resource> resource;
    own->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &desc, state, nullptr,
                                 IID_PPV_ARGS(resource.GetAddressOf()));
    return resource;
  }

  void wrap_a_buffer() const {
    const auto resource = create({D3D12_RESOURCE_DIMENSION_BUFFER,
                                  0,
                                  4 * count,
                                  1,
                                  1,
                                  1,
                                  DXGI_FORMAT_UNKNOWN,
                                  {1, 0},
                                  D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                  D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS},
                                 D3D12_RESOURCE_STATE_COMMON);
    auto buffer = made_by<Buffer>(
        [&](TicBuffer** made) { return tic_d3d12_buffer_wrap(device.get(), resource.Get(), made); });
    use_wrapped_buffer(device, buffer);
  }

  void wrap_a_texture(bool is_writable, DXGI_FORMAT format, TicFormat named) const {
    const auto flags = is_writable ? D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS : D3D12_RESOURCE_FLAG_NONE;
    constexpr D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;
    const auto resource = create({D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                                  0,
                                  width,
                                  height,
                                  1,
                                  2,
                                  format,
                                  {1, 0},
                                  D3D12_TEXTURE_LAYOUT_UNKNOWN,
                                  flags},
                                 state);
    auto buffer = made_by<Buffer>([&](TicBuffer** made) {
      return tic_d3d12_texture_wrap(device.get(), resource.Get(), named, state, made);
    });
    use_wrapped_texture(device, buffer);
  }

  void record_frames() const {
    std::string printed;
    const auto print = [](void* user, const char* line) { *static_cast<std::string*>(user) += line; };
    auto instance = engine::Instance::create(device, *engine::load_bundle(),
                                             TicInstanceDesc{.print = print, .print_user = &printed});
    auto totals = Buffer::create(device, 4 * count);
    ComPtr<ID3D12Fence> fence;
    own->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(fence.GetAddressOf()));
    for (int frame = 1; frame <= 3; ++frame) {
      ComPtr<ID3D12CommandAllocator> memory;
      ComPtr<ID3D12GraphicsCommandList> commands;
      own->CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT, IID_PPV_ARGS(memory.GetAddressOf()));
      own->CreateCommandList(0, D3D12_COMMAND_LIST_TYPE_DIRECT, memory.Get(), nullptr,
                             IID_PPV_ARGS(commands.GetAddressOf()));
      EXPECT(tic_d3d12_begin(instance->get(), commands.Get(), frame) == TIC_OK);
      const int first = 1000000;
      EXPECT(tic_d3d12_write_buffer(instance->get(), totals->get(), 0, &first, sizeof first) == TIC_OK);
      const auto total = engine::accumulate(*instance, counting(), {*totals, count}, 1);
      const auto counted = engine::count_up(*instance);
      EXPECT(tic_d3d12_end(instance->get()) == TIC_OK);
      EXPECT(total && counted && !counted.result());
      commands->Close();
      ID3D12CommandList* list = commands.Get();
      queue->ExecuteCommandLists(1, &list);
      queue->Signal(fence.Get(), frame);
      while (fence->GetCompletedValue() < UINT64(frame)) Sleep(1);
      EXPECT(tic_d3d12_retire(instance->get(), frame) == TIC_OK);
      EXPECT(*total.result() == first + frame * int(count * (count - 1) / 2) && *counted.result() == frame);
    }
    EXPECT(printed == "10 chosen20 chosen30 chosen");
  }

  ComPtr<ID3D12Device> own;
  ComPtr<ID3D12CommandQueue> queue;
  Device device;
};

bool all_pass = true;

void run(const char* name, const std::function<void()>& test) {
  try {
    test();
    std::printf("  pass  %s\n", name);
  } catch (const std::exception& error) {
    std::printf("  FAIL  %s\n%s\n", name, error.what());
    all_pass = false;
  }
}

template <class Engine>
void run_all(const Engine& engine) {
  run("buffer", [&] { engine.wrap_a_buffer(); });
  run("copied_texture", [&] { engine.wrap_a_texture(false, DXGI_FORMAT_R8G8B8A8_UNORM, TIC_FORMAT_NONE); });
  run("bound_texture", [&] { engine.wrap_a_texture(true, DXGI_FORMAT_R8G8B8A8_UNORM, TIC_FORMAT_NONE); });
  run("typeless_texture",
      [&] { engine.wrap_a_texture(true, DXGI_FORMAT_R8G8B8A8_TYPELESS, TIC_FORMAT_RGBA8); });
  run("bad_index", [&] { report_a_bad_index(engine.device); });
  run("rejected_shader", [&] { report_a_rejected_shader(engine.device); });
  if constexpr (requires { engine.read_a_render_target(); })
    run("render_target", [&] { engine.read_a_render_target(); });
  if constexpr (requires { engine.record_frames(); }) run("recording", [&] { engine.record_frames(); });
}

}  // namespace

int main(int, char** arguments) {
  arguments[1] == std::string("d3d11") ? run_all(Eleven()) : run_all(Twelve());
  return all_pass ? 0 : 1;
}
