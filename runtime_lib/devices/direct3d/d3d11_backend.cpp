#include "devices/direct3d/d3d11_backend.h"

#include "devices/direct3d/d3d11_texture.h"

namespace tic::rt::direct3d {
namespace {

D3D11_BUFFER_DESC buffer_desc(UINT size, gpu::Residence residence) {
  if (residence == gpu::Residence::host) return {size, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ};
  const UINT views = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS;
  return {size, D3D11_USAGE_DEFAULT, views | D3D11_BIND_VERTEX_BUFFER | D3D11_BIND_INDEX_BUFFER, 0,
          D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS | D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS};
}

class Resource final : public gpu::Buffer {
 public:
  Resource(D3d11Backend& backend, size_t size, gpu::Residence residence)
      : Buffer(0, size), context_(backend.context) {
    const D3D11_BUFFER_DESC desc = buffer_desc(static_cast<UINT>(size), residence);
    const HRESULT result = size > UINT32_MAX
                               ? E_OUTOFMEMORY
                               : backend.device->CreateBuffer(&desc, nullptr, buffer_.GetAddressOf());
    // Only the size can be wrong.
    check(result == E_INVALIDARG ? E_OUTOFMEMORY : result, concat("allocate ", size, " bytes"));
    handle = to_handle(buffer_.Get());
  }

  void read(size_t offset, void* data, size_t count) override {
    D3D11_MAPPED_SUBRESOURCE view{};
    check(context_->Map(buffer_.Get(), 0, D3D11_MAP_READ, 0, &view), "read from the device");
    std::memcpy(data, static_cast<const std::byte*>(view.pData) + offset, count);
    context_->Unmap(buffer_.Get(), 0);
  }

 private:
  ComPtr<ID3D11DeviceContext> context_;
  ComPtr<ID3D11Buffer> buffer_;
};

LUID identity_of(ID3D11Device& device) {
  ComPtr<IDXGIDevice> common;
  ComPtr<IDXGIAdapter> adapter;
  DXGI_ADAPTER_DESC desc{};
  if (SUCCEEDED(device.QueryInterface(IID_PPV_ARGS(common.GetAddressOf()))) &&
      SUCCEEDED(common->GetAdapter(adapter.GetAddressOf())))
    adapter->GetDesc(&desc);
  return desc.AdapterLuid;
}

}  // namespace

D3d11Backend::D3d11Backend(ID3D11Device* handle)
    : device(handle), adapter_(adapter_of(identity_of(*handle))) {
  if (device->GetFeatureLevel() < D3D_FEATURE_LEVEL_11_0)
    fail(TIC_NO_DEVICE, "the device lacks feature level 11_0");
  device->GetImmediateContext(context.GetAddressOf());
  describe(*this, adapter_, "d3d11", "Direct3D 11");
  traits.tracks_buffers = true;
}

FormatSupport D3d11Backend::support_of(TicFormat format) const {
  FormatSupport support;
  D3D11_FEATURE_DATA_FORMAT_SUPPORT2 more{view_format(format), 0};
  if (FAILED(device->CheckFormatSupport(more.InFormat, &support.first))) return {};
  if (SUCCEEDED(device->CheckFeatureSupport(D3D11_FEATURE_FORMAT_SUPPORT2, &more, sizeof more)))
    support.second = more.OutFormatSupport2;
  return support;
}

ID3D11SamplerState* D3d11Backend::sampler(const ImageBinding& binding) {
  if (binding.use >= ImageBinding::Use::fetch) return nullptr;
  ComPtr<ID3D11SamplerState>& state = samplers_[static_cast<size_t>(binding.use)];
  const D3D11_TEXTURE_ADDRESS_MODE edges =
      binding.repeats() ? D3D11_TEXTURE_ADDRESS_WRAP : D3D11_TEXTURE_ADDRESS_CLAMP;
  const D3D11_SAMPLER_DESC desc{
      .Filter = binding.is_linear() ? D3D11_FILTER_MIN_MAG_MIP_LINEAR : D3D11_FILTER_MIN_MAG_MIP_POINT,
      .AddressU = edges,
      .AddressV = edges,
      .AddressW = edges,
      .ComparisonFunc = D3D11_COMPARISON_NEVER,
      .MaxLOD = D3D11_FLOAT32_MAX};
  if (!state) check(device->CreateSamplerState(&desc, state.GetAddressOf()), "create a sampler");
  return state.Get();
}

void D3d11Backend::enter(std::string_view, Job job) {
  const std::lock_guard lock(mutex_);
  job();
}

std::unique_ptr<gpu::Buffer> D3d11Backend::allocate(size_t size, gpu::Residence residence) {
  return std::make_unique<Resource>(*this, size, residence);
}

bool D3d11Backend::can_bind(const ImageBinding& binding, const TextureShape& shape, const gpu::Image* image) {
  return support_of(shape.format).allows(binding, shape) &&
         (image ? static_cast<const D3d11Texture*>(image)->allows(binding) : is_within_limits(shape));
}

std::unique_ptr<gpu::Image> D3d11Backend::make_image(const TextureShape& shape) {
  return D3d11Texture::make(*device.Get(), shape, support_of(shape.format).allows_stores());
}

std::unique_ptr<gpu::Code> D3d11Backend::load(const Bundle&, const Target& target) {
  auto make = [this](const Task& task) {
    auto pipeline = std::make_unique<D3d11Pipeline>();
    const std::string code = bytecode_of(task);
    const HRESULT result =
        device->CreateComputeShader(code.data(), code.size(), nullptr, pipeline->shader.GetAddressOf());
    if (result == E_INVALIDARG)
      fail(TIC_SYSTEM_ERROR, "it rejects the bytecode, which must be DXBC for cs_5_0");
    check(result);
    return pipeline;
  };
  return std::make_unique<Shaders<decltype(make)>>(target, make);
}

}  // namespace tic::rt::direct3d
