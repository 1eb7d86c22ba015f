// Every buffer is in the common state between commands. Each command moves its own out of that and back,
// which also orders it after those before, whoever recorded them.
#include <algorithm>
#include <deque>
#include <utility>

#include "devices/direct3d/d3d12_texture.h"

namespace tic::rt::direct3d {
namespace {

constexpr size_t max_lists_in_flight = 64;

ID3D12Resource* resource_of(const gpu::Range& range) {
  return from_handle<ID3D12Resource>(range.buffer->handle);
}

D3D12_RESOURCE_STATES state_for(bool is_written) {
  return is_written ? D3D12_RESOURCE_STATE_UNORDERED_ACCESS : D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
}

void bind(ID3D12GraphicsCommandList& list, const gpu::DispatchCommand& command) {
  const auto& pipeline = static_cast<const D3d12Pipeline&>(command.pipeline);
  const auto* table = command.images.empty() ? nullptr : from_handle<const DescriptorTable>(command.bindings);
  if (table) list.SetDescriptorHeaps(1, &table->heap);
  list.SetComputeRootSignature(pipeline.root.Get());
  list.SetPipelineState(pipeline.state.Get());
  UINT parameter = 0;
  for (const gpu::Range& range : command.ranges) {
    const D3D12_GPU_VIRTUAL_ADDRESS address = resource_of(range)->GetGPUVirtualAddress();
    command.task.bindings[parameter].writable ? list.SetComputeRootUnorderedAccessView(parameter, address)
                                              : list.SetComputeRootShaderResourceView(parameter, address);
    ++parameter;
  }
  if (!command.push.empty())
    list.SetComputeRoot32BitConstants(parameter++, static_cast<UINT>(command.push.size() / word_size),
                                      command.push.data(), 0);
  if (table) list.SetComputeRootDescriptorTable(parameter, table->start);
}

class CommandStream final : public gpu::Stream {
 public:
  explicit CommandStream(D3d12Backend& backend) : backend_(backend), device_(*backend.device.Get()) {
    check(device_.CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(fence_.GetAddressOf())),
          "create a fence");
    event_.reset(CreateEventW(nullptr, FALSE, FALSE, nullptr));
    if (!event_) check(E_OUTOFMEMORY, "create an event");
  }
  ~CommandStream() override { abandon(); }

  void barrier() override {}

  void copy(const gpu::Range& from, const gpu::Range& to) override {
    use(resource_of(from), D3D12_RESOURCE_STATE_COPY_SOURCE);
    use(resource_of(to), D3D12_RESOURCE_STATE_COPY_DEST);
    record([&](ID3D12GraphicsCommandList& list) {
      list.CopyBufferRegion(resource_of(to), to.offset, resource_of(from), from.offset, to.size);
    });
  }

  void copy_image(const gpu::Image& image, const gpu::Range& texels, gpu::Direction direction) override {
    const auto& texture = static_cast<const D3d12Texture&>(image);
    const bool to_image = direction == gpu::Direction::to_image;
    if (to_image) copy_rows(texture, texels, true);
    copy_parts(texture, to_image);
    if (!to_image) copy_rows(texture, texels, false);
  }

  void fill(const gpu::Range& to, uint32_t word) override {
    const gpu::Range pattern = all_of(backend_.pattern(word));
    use(resource_of(pattern), D3D12_RESOURCE_STATE_COPY_SOURCE);
    use(resource_of(to), D3D12_RESOURCE_STATE_COPY_DEST);
    record([&](ID3D12GraphicsCommandList& list) {
      for (size_t done = 0; done < to.size; done += pattern.size)
        list.CopyBufferRegion(resource_of(to), to.offset + done, resource_of(pattern), 0,
                              std::min(pattern.size, to.size - done));
    });
  }

  void upload(const gpu::Range&, const void*) override {
    fail(TIC_UNSUPPORTED, "Direct3D 12 takes data only from a buffer");
  }

  void dispatch(const gpu::DispatchCommand& command) override {
    require_distinct(command, true);
    const gpu::Range counts = command.indirect.buffer ? copy_counts(command.indirect) : gpu::Range{};
    const std::vector<Binding>& bindings = command.task.bindings;
    for (size_t k = 0; k < bindings.size(); ++k)
      use(resource_of(command.ranges[k]), state_for(bindings[k].writable));
    for (size_t k = 0; k < command.images.size(); ++k) {
      const auto& texture = static_cast<const D3d12Texture&>(*command.images[k].image);
      use(texture.resource.Get(), state_for(command.task.images[k].is_storage()), texture.resting_state);
    }
    if (counts.buffer) use(resource_of(counts), D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT);
    record([&](ID3D12GraphicsCommandList& list) {
      bind(list, command);
      if (!counts.buffer) return list.Dispatch(command.groups, 1, 1);
      list.ExecuteIndirect(backend_.indirect_dispatch.Get(), 1, resource_of(counts), 0, nullptr, 0);
    });
  }

  void submit(gpu::Fence* fence) override {
    if (open_.list) {
      check(open_.list->Close(), "record commands");
      ID3D12CommandList* list = open_.list.Get();
      backend_.queue->ExecuteCommandLists(1, &list);
      in_flight_.push_back(std::exchange(open_, {}));
    }
    check(backend_.queue->Signal(fence_.Get(), submitted_ + 1), "submit commands");
    ++submitted_;
    if (!in_flight_.empty() && in_flight_.back().number == 0) in_flight_.back().number = submitted_;
    if (fence) static_cast<Submission*>(fence)->number = submitted_;
  }

  bool abandon() noexcept override {
    if (open_.list) open_.list->Close();
    open_ = {};
    transitions_.clear();
    await(submitted_);
    return true;
  }

  std::unique_ptr<gpu::Fence> make_fence() override { return std::make_unique<Submission>(*this); }
  std::unique_ptr<gpu::BindingPool> make_binding_pool() override { return make_descriptor_pool(device_); }
  std::unique_ptr<gpu::Timestamps> make_timestamps(size_t) override {
    return direct3d::make_timestamps(backend_, [this]() -> ID3D12GraphicsCommandList& { return commands(); });
  }
  void divert(void* commands) override { diverted_ = static_cast<ID3D12GraphicsCommandList*>(commands); }

 private:
  struct List {
    ComPtr<ID3D12CommandAllocator> memory;
    ComPtr<ID3D12GraphicsCommandList> list;
    uint64_t number = 0;
  };

  struct Submission final : gpu::Fence {
    explicit Submission(CommandStream& stream) : stream(stream) {}

    bool wait(bool blocks) override {
      if (blocks) stream.await(number);
      const bool has_ended = stream.fence_->GetCompletedValue() >= number;
      // A removed device passes every fence.
      check(stream.device_.GetDeviceRemovedReason(), "wait for the device");
      return has_ended;
    }

    CommandStream& stream;
    uint64_t number = 0;
  };

  void await(uint64_t number) const {
    if (fence_->GetCompletedValue() < number && SUCCEEDED(fence_->SetEventOnCompletion(number, event_.get())))
      WaitForSingleObject(event_.get(), INFINITE);
  }

  ID3D12GraphicsCommandList& commands() {
    if (diverted_) return *diverted_;
    if (open_.list) return *open_.list.Get();
    if (in_flight_.size() >= max_lists_in_flight) await(in_flight_.front().number);
    List next;
    if (!in_flight_.empty() && fence_->GetCompletedValue() >= in_flight_.front().number) {
      next = {in_flight_.front().memory, in_flight_.front().list};
      in_flight_.pop_front();
      check(next.memory->Reset(), "record commands");
      check(next.list->Reset(next.memory.Get(), nullptr), "record commands");
    } else {
      const D3D12_COMMAND_LIST_TYPE type = backend_.queue->GetDesc().Type;
      check(device_.CreateCommandAllocator(type, IID_PPV_ARGS(next.memory.GetAddressOf())),
            "record commands");
      check(device_.CreateCommandList(0, type, next.memory.Get(), nullptr,
                                      IID_PPV_ARGS(next.list.GetAddressOf())),
            "record commands");
    }
    open_ = next;
    return *open_.list.Get();
  }

  // For the next command.
  void use(ID3D12Resource* resource, D3D12_RESOURCE_STATES state,
           D3D12_RESOURCE_STATES resting = D3D12_RESOURCE_STATE_COMMON) {
    auto is_same = [&](const D3D12_RESOURCE_BARRIER& each) { return each.Transition.pResource == resource; };
    if (std::ranges::any_of(transitions_, is_same)) return;
    if (state != resting)
      transitions_.emplace_back().Transition = {resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, resting,
                                                state};
    else if (state == D3D12_RESOURCE_STATE_UNORDERED_ACCESS)
      transitions_.push_back({.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV, .UAV = {resource}});
  }

  void record(const auto& command) {
    ID3D12GraphicsCommandList& list = commands();
    const auto count = static_cast<UINT>(transitions_.size());
    if (count > 0) list.ResourceBarrier(count, transitions_.data());
    command(list);
    for (D3D12_RESOURCE_BARRIER& each : transitions_)
      std::swap(each.Transition.StateBefore, each.Transition.StateAfter);
    if (count > 0) list.ResourceBarrier(count, transitions_.data());
    transitions_.clear();
  }

  // A buffer cannot give the counts while the shader writes to it.
  gpu::Range copy_counts(const gpu::Range& from) {
    if (!counts_) counts_ = backend_.allocate(from.size, gpu::Residence::device);
    copy(from, all_of(*counts_));
    return all_of(*counts_);
  }

  void copy_parts(const D3d12Texture& texture, bool to_image) {
    auto* image = from_handle<ID3D12Resource>(texture.handle);
    ID3D12Resource* rows = resource_of(all_of(texture.rows()));
    use(image, to_image ? D3D12_RESOURCE_STATE_COPY_DEST : D3D12_RESOURCE_STATE_COPY_SOURCE,
        texture.resting_state);
    use(rows, to_image ? D3D12_RESOURCE_STATE_COPY_SOURCE : D3D12_RESOURCE_STATE_COPY_DEST);
    record([&](ID3D12GraphicsCommandList& list) {
      for (UINT part = 0; part < texture.footprints.size(); ++part) {
        D3D12_TEXTURE_COPY_LOCATION own{image, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
        D3D12_TEXTURE_COPY_LOCATION placed{rows, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
        own.SubresourceIndex = part;
        placed.PlacedFootprint = texture.footprints[part];
        list.CopyTextureRegion(to_image ? &own : &placed, 0, 0, 0, to_image ? &placed : &own, nullptr);
      }
    });
  }

  void copy_rows(const D3d12Texture& texture, const gpu::Range& texels, bool to_image) {
    ID3D12Resource *packed = resource_of(texels), *rows = resource_of(all_of(texture.rows()));
    use(to_image ? packed : rows, D3D12_RESOURCE_STATE_COPY_SOURCE);
    use(to_image ? rows : packed, D3D12_RESOURCE_STATE_COPY_DEST);
    const size_t texel = texel_size(texture.shape.format), row = texel * texture.shape.width;
    record([&](ID3D12GraphicsCommandList& list) {
      gpu::for_each_part(texture.shape, [&](const gpu::ImagePart& part) {
        const auto& [start, layout] = texture.footprints[part.level + part.layer * texture.shape.levels];
        const size_t together = layout.RowPitch == row && part.level == 0 ? part.height : 1;
        for (size_t z = 0; z < part.depth; ++z) {
          for (size_t y = 0; y < part.height; y += together) {
            const size_t own = texels.offset + part.offset + (z * texture.shape.height + y) * row;
            const size_t placed = start + (z * part.height + y) * layout.RowPitch,
                         size = together * part.width * texel;
            to_image ? list.CopyBufferRegion(rows, placed, packed, own, size)
                     : list.CopyBufferRegion(packed, own, rows, placed, size);
          }
        }
      });
    });
  }

  D3d12Backend& backend_;
  ID3D12Device& device_;
  ComPtr<ID3D12Fence> fence_;
  std::unique_ptr<void, decltype(&CloseHandle)> event_{nullptr, CloseHandle};
  uint64_t submitted_ = 0;
  List open_;
  std::deque<List> in_flight_;
  ID3D12GraphicsCommandList* diverted_ = nullptr;
  std::vector<D3D12_RESOURCE_BARRIER> transitions_;
  std::unique_ptr<gpu::Buffer> counts_;
};

}  // namespace

std::unique_ptr<gpu::Stream> D3d12Backend::open_stream() { return std::make_unique<CommandStream>(*this); }

}  // namespace tic::rt::direct3d
