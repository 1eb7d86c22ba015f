// The immediate context as a stream. A dispatch leaves the compute stage's shader and views unbound.
#include <thread>

#include "devices/direct3d/d3d11_backend.h"
#include "devices/direct3d/d3d11_texture.h"

namespace tic::rt::direct3d {
namespace {

ID3D11Buffer* buffer_of(const gpu::Range& range) { return from_handle<ID3D11Buffer>(range.buffer->handle); }

class Event final : public gpu::Fence {
 public:
  explicit Event(D3d11Backend& backend) : backend_(backend) {
    const D3D11_QUERY_DESC desc{D3D11_QUERY_EVENT};
    check(backend.device->CreateQuery(&desc, query_.GetAddressOf()), "create a fence");
  }

  void signal() {
    backend_.context->End(query_.Get());
    is_pending_ = true;
  }

  bool wait(bool blocks) override {
    if (!is_pending_) return true;
    const HRESULT result = backend_.context->GetData(query_.Get(), nullptr, 0, 0);
    // A removed device ends its queries with the work undone.
    check(FAILED(result) ? result : backend_.device->GetDeviceRemovedReason(), "wait for the device");
    is_pending_ = result != S_OK;
    if (is_pending_ && blocks) std::this_thread::yield();
    return !is_pending_;
  }

 private:
  D3d11Backend& backend_;
  ComPtr<ID3D11Query> query_;
  bool is_pending_ = false;
};

// By register.
struct Views {
  std::array<ComPtr<ID3D11ShaderResourceView>, limits.buffer_count + max_images> read;
  std::array<ComPtr<ID3D11UnorderedAccessView>, limits.buffer_count> written;
  std::array<ID3D11SamplerState*, max_images> samplers{};
};

// A texture that is still a render target would read as zeros.
class WithoutRenderTargets {
 public:
  explicit WithoutRenderTargets(ID3D11DeviceContext& context) : context_(context) {
    context.OMGetRenderTargets(count_, colors_[0].GetAddressOf(), depth_.GetAddressOf());
    while (count_ > 0 && !colors_.at(count_ - 1)) --count_;
    set(0, nullptr);
  }
  WithoutRenderTargets(const WithoutRenderTargets&) = delete;
  ~WithoutRenderTargets() { set(count_, depth_.Get()); }

 private:
  void set(UINT count, ID3D11DepthStencilView* depth) {
    if (count_ > 0 || depth_)
      context_.OMSetRenderTargetsAndUnorderedAccessViews(count, colors_[0].GetAddressOf(), depth, 0,
                                                         D3D11_KEEP_UNORDERED_ACCESS_VIEWS, nullptr, nullptr);
  }

  ID3D11DeviceContext& context_;
  UINT count_ = D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT;
  std::array<ComPtr<ID3D11RenderTargetView>, D3D11_SIMULTANEOUS_RENDER_TARGET_COUNT> colors_;
  ComPtr<ID3D11DepthStencilView> depth_;
};

class CommandStream final : public gpu::Stream {
 public:
  explicit CommandStream(D3d11Backend& backend)
      : backend_(backend), device_(*backend.device.Get()), context_(*backend.context.Get()) {
    const D3D11_BUFFER_DESC desc{max_push_size, D3D11_USAGE_DEFAULT, D3D11_BIND_CONSTANT_BUFFER};
    check(device_.CreateBuffer(&desc, nullptr, arguments_.GetAddressOf()), "start");
  }

  void barrier() override {}

  void copy(const gpu::Range& from, const gpu::Range& to) override {
    const D3D11_BOX box = box_of(from.offset, to.size);
    context_.CopySubresourceRegion(buffer_of(to), 0, static_cast<UINT>(to.offset), 0, 0, buffer_of(from), 0,
                                   &box);
  }

  void copy_image(const gpu::Image& image, const gpu::Range& texels, gpu::Direction direction) override {
    static_cast<const D3d11Texture&>(image).copy(device_, context_, texels, direction);
  }

  // A buffer for reading back can have no view to clear.
  void fill(const gpu::Range& to, uint32_t word) override {
    constexpr size_t pattern_size = size_t{1} << 20;
    const std::vector<uint32_t> words(words_in(std::min(to.size, pattern_size)), word);
    const auto pattern = backend_.allocate(words.size() * word_size, gpu::Residence::device);
    upload(all_of(*pattern), words.data());
    for (size_t done = 0; done < to.size; done += pattern->size)
      copy(all_of(*pattern), to.part(done, std::min(pattern->size, to.size - done)));
  }

  void upload(const gpu::Range& to, const void* data) override {
    const D3D11_BOX box = box_of(to.offset, to.size);
    context_.UpdateSubresource(buffer_of(to), 0, &box, data, 0, 0);
  }

  void dispatch(const gpu::DispatchCommand& command) override {
    require_distinct(command, false);
    const Views views = views_for(command);
    std::array<std::byte, max_push_size> arguments{};
    std::ranges::copy(command.push, arguments.begin());
    if (!command.push.empty())
      context_.UpdateSubresource(arguments_.Get(), 0, nullptr, arguments.data(), 0, 0);
    std::optional<WithoutRenderTargets> pause;
    if (!command.images.empty()) pause.emplace(context_);
    ID3D11Buffer* counts = command.indirect.buffer ? copy_counts(command.indirect) : nullptr;
    bind(command, static_cast<const D3d11Pipeline&>(command.pipeline).shader.Get(), views, arguments_.Get());
    counts ? context_.DispatchIndirect(counts, 0) : context_.Dispatch(command.groups, 1, 1);
    // What is still bound for writing could not be read by the next shader, or drawn from.
    bind(command, nullptr, {}, nullptr);
  }

  void submit(gpu::Fence* fence) override {
    if (fence) static_cast<Event*>(fence)->signal();
    context_.Flush();
  }

  bool abandon() noexcept override { return true; }
  std::unique_ptr<gpu::Fence> make_fence() override { return std::make_unique<Event>(backend_); }

 private:
  static UINT words_in(size_t bytes) { return static_cast<UINT>(bytes / word_size); }

  Views views_for(const gpu::DispatchCommand& command) {
    Views views;
    size_t slot = 0;
    for (const gpu::Range& range : command.ranges) {
      D3D11_UNORDERED_ACCESS_VIEW_DESC written{DXGI_FORMAT_R32_TYPELESS, D3D11_UAV_DIMENSION_BUFFER};
      D3D11_SHADER_RESOURCE_VIEW_DESC read{DXGI_FORMAT_R32_TYPELESS, D3D11_SRV_DIMENSION_BUFFEREX};
      written.Buffer = {0, words_in(range.size), D3D11_BUFFER_UAV_FLAG_RAW};
      read.BufferEx = {0, words_in(range.size), D3D11_BUFFEREX_SRV_FLAG_RAW};
      check(
          command.task.bindings[slot].writable
              ? device_.CreateUnorderedAccessView(buffer_of(range), &written,
                                                  views.written.at(slot).GetAddressOf())
              : device_.CreateShaderResourceView(buffer_of(range), &read, views.read.at(slot).GetAddressOf()),
          "bind a buffer");
      ++slot;
    }
    for (size_t k = 0; k < command.images.size(); ++k, ++slot) {
      const ImageBinding& binding = command.task.images[k];
      const auto& texture = static_cast<const D3d11Texture&>(*command.images[k].image);
      if (binding.is_storage())
        views.written.at(slot) = texture.storage_view(device_, binding, command.images[k].level);
      else
        views.read.at(slot) = texture.read_view(device_, binding);
      views.samplers.at(k) = backend_.sampler(binding);
    }
    return views;
  }

  void bind(const gpu::DispatchCommand& command, ID3D11ComputeShader* shader, const Views& views,
            ID3D11Buffer* arguments) {
    const auto images = static_cast<UINT>(command.images.size());
    context_.CSSetShader(shader, nullptr, 0);
    context_.CSSetUnorderedAccessViews(0, limits.buffer_count, views.written[0].GetAddressOf(), nullptr);
    context_.CSSetShaderResources(0, limits.buffer_count + images, views.read[0].GetAddressOf());
    if (images > 0) context_.CSSetSamplers(0, images, views.samplers.data());
    context_.CSSetConstantBuffers(0, 1, &arguments);
  }

  // A buffer cannot give the counts while the shader writes to it.
  ID3D11Buffer* copy_counts(const gpu::Range& from) {
    if (!counts_) counts_ = backend_.allocate(from.size, gpu::Residence::device);
    copy(from, all_of(*counts_));
    return buffer_of(all_of(*counts_));
  }

  D3d11Backend& backend_;
  ID3D11Device& device_;
  ID3D11DeviceContext& context_;
  ComPtr<ID3D11Buffer> arguments_;
  std::unique_ptr<gpu::Buffer> counts_;
};

}  // namespace

std::unique_ptr<gpu::Stream> D3d11Backend::open_stream() { return std::make_unique<CommandStream>(*this); }

}  // namespace tic::rt::direct3d
