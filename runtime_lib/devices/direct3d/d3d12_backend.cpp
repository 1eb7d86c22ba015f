#include "devices/direct3d/d3d12_backend.h"

#include "devices/direct3d/d3d12_texture.h"

namespace tic::rt::direct3d {
namespace {

constexpr size_t pattern_size = size_t{1} << 20;

class Resource final : public gpu::Buffer {
 public:
  Resource(ID3D12Device& device, size_t size, gpu::Residence residence) : Buffer(0, size) {
    // Unlike the heaps for uploads and read-backs, a custom one may be copied both ways.
    constexpr D3D12_HEAP_PROPERTIES on_host{D3D12_HEAP_TYPE_CUSTOM, D3D12_CPU_PAGE_PROPERTY_WRITE_BACK,
                                            D3D12_MEMORY_POOL_L0};
    constexpr D3D12_HEAP_PROPERTIES on_device{D3D12_HEAP_TYPE_DEFAULT};
    const bool is_host = residence == gpu::Residence::host;
    const D3D12_RESOURCE_DESC desc{
        .Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
        .Width = size,
        .Height = 1,
        .DepthOrArraySize = 1,
        .MipLevels = 1,
        .SampleDesc = {1, 0},
        .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
        .Flags = is_host ? D3D12_RESOURCE_FLAG_NONE : D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS};
    const HRESULT result = device.CreateCommittedResource(
        is_host ? &on_host : &on_device, D3D12_HEAP_FLAG_NONE, &desc, D3D12_RESOURCE_STATE_COMMON, nullptr,
        IID_PPV_ARGS(resource_.GetAddressOf()));
    // Only the size can be wrong.
    check(result == E_INVALIDARG ? E_OUTOFMEMORY : result, concat("allocate ", size, " bytes"));
    handle = to_handle(resource_.Get());
    if (is_host) check(resource_->Map(0, nullptr, reinterpret_cast<void**>(&mapped)), "map a buffer");
  }

 private:
  ComPtr<ID3D12Resource> resource_;
};

D3D12_STATIC_SAMPLER_DESC sampler_for(const ImageBinding& binding, UINT number) {
  const D3D12_TEXTURE_ADDRESS_MODE edges =
      binding.repeats() ? D3D12_TEXTURE_ADDRESS_MODE_WRAP : D3D12_TEXTURE_ADDRESS_MODE_CLAMP;
  return {.Filter = binding.is_linear() ? D3D12_FILTER_MIN_MAG_MIP_LINEAR : D3D12_FILTER_MIN_MAG_MIP_POINT,
          .AddressU = edges,
          .AddressV = edges,
          .AddressW = edges,
          .ComparisonFunc = D3D12_COMPARISON_FUNC_NEVER,
          .MaxLOD = D3D12_FLOAT32_MAX,
          .ShaderRegister = number};
}

ComPtr<ID3D12RootSignature> make_root(ID3D12Device& device, const Task& task) {
  std::vector<D3D12_ROOT_PARAMETER> parameters;
  for (const Binding& binding : task.bindings) {
    D3D12_ROOT_PARAMETER& parameter = parameters.emplace_back();
    parameter.ParameterType =
        binding.writable ? D3D12_ROOT_PARAMETER_TYPE_UAV : D3D12_ROOT_PARAMETER_TYPE_SRV;
    parameter.Descriptor = {binding.slot.number, 0};
  }
  if (task.push_size > 0) {
    D3D12_ROOT_PARAMETER& parameter = parameters.emplace_back();
    parameter.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
    parameter.Constants = {0, 0, static_cast<UINT>(round_up(task.push_size, 4 * word_size) / word_size)};
  }
  std::vector<D3D12_DESCRIPTOR_RANGE> images;
  std::vector<D3D12_STATIC_SAMPLER_DESC> samplers;
  for (const ImageBinding& image : task.images) {
    const auto number = static_cast<UINT>(&image - task.images.data());
    const auto type = image.is_storage() ? D3D12_DESCRIPTOR_RANGE_TYPE_UAV : D3D12_DESCRIPTOR_RANGE_TYPE_SRV;
    if (images.empty() || images.back().RangeType != type)
      images.push_back({type, 0, static_cast<UINT>(task.bindings.size()) + number, 0, number});
    ++images.back().NumDescriptors;
    if (image.use < ImageBinding::Use::fetch) samplers.push_back(sampler_for(image, number));
  }
  if (!images.empty()) {
    D3D12_ROOT_PARAMETER& parameter = parameters.emplace_back();
    parameter.ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
    parameter.DescriptorTable = {static_cast<UINT>(images.size()), images.data()};
  }
  const D3D12_ROOT_SIGNATURE_DESC desc{static_cast<UINT>(parameters.size()), parameters.data(),
                                       static_cast<UINT>(samplers.size()), samplers.data()};
  ComPtr<ID3DBlob> bytes;
  ComPtr<ID3D12RootSignature> root;
  check(TIC_FIND("d3d12.dll", D3D12SerializeRootSignature)(&desc, D3D_ROOT_SIGNATURE_VERSION_1,
                                                           bytes.GetAddressOf(), nullptr));
  check(device.CreateRootSignature(0, bytes->GetBufferPointer(), bytes->GetBufferSize(),
                                   IID_PPV_ARGS(root.GetAddressOf())));
  return root;
}

std::unique_ptr<gpu::Pipeline> make_pipeline(ID3D12Device& device, const Task& task) {
  auto pipeline = std::make_unique<D3d12Pipeline>();
  pipeline->root = make_root(device, task);
  const std::string code = bytecode_of(task);
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{pipeline->root.Get(), {code.data(), code.size()}};
  const HRESULT result =
      device.CreateComputePipelineState(&desc, IID_PPV_ARGS(pipeline->state.GetAddressOf()));
  if (result == E_INVALIDARG) fail(TIC_SYSTEM_ERROR, "it rejects the bytecode");
  check(result);
  return pipeline;
}

}  // namespace

D3d12Backend::D3d12Backend(ID3D12CommandQueue* handle) : queue(handle) {
  if (queue->GetDesc().Type == D3D12_COMMAND_LIST_TYPE_COPY)
    fail(TIC_INVALID_ARGUMENT, "a copy queue cannot run kernels");
  check(queue->GetDevice(IID_PPV_ARGS(device.GetAddressOf())), "start");
  const D3D12_INDIRECT_ARGUMENT_DESC counts{D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH};
  const D3D12_COMMAND_SIGNATURE_DESC desc{sizeof(D3D12_DISPATCH_ARGUMENTS), 1, &counts};
  check(device->CreateCommandSignature(&desc, nullptr, IID_PPV_ARGS(indirect_dispatch.GetAddressOf())),
        "start");
  adapter_ = adapter_of(device->GetAdapterLuid());
  describe(*this, adapter_, "d3d12", "Direct3D 12");
  traits.records = true;
  traits.longest_upload = 0;
}

const gpu::Buffer& D3d12Backend::pattern(uint32_t word) {
  const std::lock_guard lock(patterns_mutex_);
  std::unique_ptr<gpu::Buffer>& buffer = patterns_[word];
  if (buffer) return *buffer;
  buffer = allocate(word == 0 ? pattern_size : word_size, gpu::Residence::host);
  for (size_t offset = 0; offset < buffer->size; offset += word_size) store(buffer->mapped + offset, word);
  return *buffer;
}

std::unique_ptr<gpu::Buffer> D3d12Backend::allocate(size_t size, gpu::Residence residence) {
  return std::make_unique<Resource>(*device.Get(), size, residence);
}

FormatSupport D3d12Backend::support_of(TicFormat format) const {
  D3D12_FEATURE_DATA_FORMAT_SUPPORT support{view_format(format)};
  if (FAILED(device->CheckFeatureSupport(D3D12_FEATURE_FORMAT_SUPPORT, &support, sizeof support))) return {};
  return {static_cast<UINT>(support.Support1), static_cast<UINT>(support.Support2)};
}

bool D3d12Backend::can_bind(const ImageBinding& binding, const TextureShape& shape, const gpu::Image* image) {
  return support_of(shape.format).allows(binding, shape) &&
         (image ? static_cast<const D3d12Texture*>(image)->allows(binding) : is_within_limits(shape));
}

std::unique_ptr<gpu::Image> D3d12Backend::make_image(const TextureShape& shape) {
  return D3d12Texture::make(*this, shape, support_of(shape.format).allows_stores());
}

std::unique_ptr<gpu::Code> D3d12Backend::load(const Bundle&, const Target& target) {
  auto make = [this](const Task& task) { return make_pipeline(*device.Get(), task); };
  return std::make_unique<Shaders<decltype(make)>>(target, make);
}

}  // namespace tic::rt::direct3d
