#include "devices/direct3d/d3d12_texture.h"

#include <deque>

#include "gpu/wrapping.h"

namespace tic::rt::direct3d {
namespace {

constexpr UINT tables_in_a_heap = 32;

class DescriptorPool final : public gpu::BindingPool {
 public:
  explicit DescriptorPool(ID3D12Device& device)
      : device_(device),
        step_(device.GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV)) {}

  uint64_t bind(const Task& task, const gpu::Pipeline&, std::span<const gpu::Range>,
                std::span<const gpu::BoundImage> images) override {
    if (images.empty()) return 0;
    if (used_ == tables_.size()) add_heap();
    const DescriptorTable& table = tables_[used_];
    D3D12_CPU_DESCRIPTOR_HANDLE place = table.heap->GetCPUDescriptorHandleForHeapStart();
    place.ptr += used_++ % tables_in_a_heap * max_images * step_;
    for (size_t k = 0; k < images.size(); ++k, place.ptr += step_) describe(task.images[k], images[k], place);
    return to_handle(&table);
  }

  void reset() override { used_ = 0; }

 private:
  void add_heap() {
    const D3D12_DESCRIPTOR_HEAP_DESC desc{D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV,
                                          tables_in_a_heap * max_images,
                                          D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE};
    ComPtr<ID3D12DescriptorHeap>& heap = heaps_.emplace_back();
    check(device_.CreateDescriptorHeap(&desc, IID_PPV_ARGS(heap.GetAddressOf())), "bind an image");
    for (UINT64 k = 0; k < tables_in_a_heap; ++k)
      tables_.push_back(
          {heap.Get(), {heap->GetGPUDescriptorHandleForHeapStart().ptr + k * max_images * step_}});
  }

  void describe(const ImageBinding& binding, const gpu::BoundImage& bound,
                D3D12_CPU_DESCRIPTOR_HANDLE place) {
    const TextureShape& shape = bound.image->shape;
    auto* resource = from_handle<ID3D12Resource>(bound.image->handle);
    if (binding.is_storage()) {
      D3D12_UNORDERED_ACCESS_VIEW_DESC desc{view_format(shape.format),
                                            view_dimension<D3D12_UAV_DIMENSION>(shape, binding)};
      // The other kinds start with the level, and then have zeros.
      desc.Texture2DArray = {bound.level, 0, binding.has_layers ? shape.layers : 0, 0};
      if (shape.rank() == 3) desc.Texture3D.WSize = gpu::part_of(shape, bound.level, 0).depth;
      return device_.CreateUnorderedAccessView(resource, nullptr, &desc, place);
    }
    D3D12_SHADER_RESOURCE_VIEW_DESC desc{view_format(shape.format),
                                         view_dimension<D3D12_SRV_DIMENSION>(shape, binding),
                                         D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
    // The other kinds start with the levels, and then have zeros.
    desc.Texture2DArray = {
        0, binding.has_levels ? shape.levels : 1, 0, binding.has_layers ? shape.layers : 0, 0, 0};
    device_.CreateShaderResourceView(resource, &desc, place);
  }

  ID3D12Device& device_;
  const size_t step_;
  std::vector<ComPtr<ID3D12DescriptorHeap>> heaps_;
  std::deque<DescriptorTable> tables_;
  size_t used_ = 0;
};

}  // namespace

std::unique_ptr<D3d12Texture> D3d12Texture::wrap(D3d12Backend& backend, ID3D12Resource& texture,
                                                 TicFormat format, D3D12_RESOURCE_STATES state) {
  const D3D12_RESOURCE_DESC desc = texture.GetDesc();
  if (desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER)
    fail(TIC_INVALID_ARGUMENT, "the resource is not a texture");
  TextureShape shape{
      {format_of(desc.Format, format, desc.SampleDesc.Count), static_cast<uint32_t>(desc.Width)},
      desc.MipLevels};
  if (desc.Dimension != D3D12_RESOURCE_DIMENSION_TEXTURE1D) shape.height = desc.Height;
  (desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D ? shape.depth : shape.layers) = desc.DepthOrArraySize;
  gpu::check_shape(shape);
  return std::make_unique<D3d12Texture>(backend, texture, shape, state);
}

std::unique_ptr<D3d12Texture> D3d12Texture::make(D3d12Backend& backend, const TextureShape& shape,
                                                 bool is_storable) {
  constexpr D3D12_HEAP_PROPERTIES heap{D3D12_HEAP_TYPE_DEFAULT};
  const D3D12_RESOURCE_DESC desc{
      .Dimension = static_cast<D3D12_RESOURCE_DIMENSION>(D3D12_RESOURCE_DIMENSION_BUFFER + shape.rank()),
      .Width = shape.width,
      .Height = std::max(shape.height, 1u),
      .DepthOrArraySize = static_cast<UINT16>(std::max(shape.depth, shape.layers)),
      .MipLevels = static_cast<UINT16>(shape.levels),
      .Format = view_format(shape.format),
      .SampleDesc = {1, 0},
      .Flags = is_storable ? D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS : D3D12_RESOURCE_FLAG_NONE};
  ComPtr<ID3D12Resource> texture;
  check(
      backend.device->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &desc, D3D12_RESOURCE_STATE_COMMON,
                                              nullptr, IID_PPV_ARGS(texture.GetAddressOf())),
      "make an image");
  return std::make_unique<D3d12Texture>(backend, *texture.Get(), shape, D3D12_RESOURCE_STATE_COMMON);
}

D3d12Texture::D3d12Texture(D3d12Backend& backend, ID3D12Resource& texture, const TextureShape& shape,
                           D3D12_RESOURCE_STATES state)
    : Image(to_handle(&texture), shape),
      resource(&texture),
      resting_state(state),
      footprints(size_t{shape.levels} * shape.layers),
      backend_(backend) {
  const D3D12_RESOURCE_DESC desc = texture.GetDesc();
  backend.device->GetCopyableFootprints(&desc, 0, static_cast<UINT>(footprints.size()), 0, footprints.data(),
                                        nullptr, nullptr, &rows_size_);
}

bool D3d12Texture::allows(const ImageBinding& binding) const {
  const D3D12_RESOURCE_DESC desc = resource->GetDesc();
  if (binding.is_storage()) return (desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS) != 0;
  return (desc.Flags & D3D12_RESOURCE_FLAG_DENY_SHADER_RESOURCE) == 0;
}

const gpu::Buffer& D3d12Texture::rows() const {
  const std::lock_guard lock(rows_mutex_);
  if (!rows_)
    rows_ =
        backend_.allocate(round_up(rows_size_, D3D12_TEXTURE_DATA_PITCH_ALIGNMENT), gpu::Residence::device);
  return *rows_;
}

std::unique_ptr<gpu::BindingPool> make_descriptor_pool(ID3D12Device& device) {
  return std::make_unique<DescriptorPool>(device);
}

}  // namespace tic::rt::direct3d
