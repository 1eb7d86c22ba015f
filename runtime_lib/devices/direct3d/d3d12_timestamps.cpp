// Each reading of the queue's clock is resolved at once, into memory that the host has mapped.
#include "devices/direct3d/d3d12_backend.h"

namespace tic::rt::direct3d {
namespace {

constexpr UINT slots_in_a_page = 256;

class Queries final : public gpu::Timestamps {
 public:
  Queries(D3d12Backend& backend, std::function<ID3D12GraphicsCommandList&()> commands, UINT64 frequency)
      : backend_(backend), commands_(std::move(commands)), frequency_(static_cast<double>(frequency)) {}

  void write(size_t slot) override {
    while (slot >= pages_.size() * slots_in_a_page) add_page();
    const Page& page = pages_[slot / slots_in_a_page];
    const UINT index = slot % slots_in_a_page;
    commands_().EndQuery(page.queries.Get(), D3D12_QUERY_TYPE_TIMESTAMP, index);
    commands_().ResolveQueryData(page.queries.Get(), D3D12_QUERY_TYPE_TIMESTAMP, index, 1,
                                 from_handle<ID3D12Resource>(page.readings->handle), index * sizeof(UINT64));
  }

  double seconds_between(size_t first, size_t second) override {
    return static_cast<double>(reading(second) - reading(first)) / frequency_;
  }

 private:
  struct Page {
    ComPtr<ID3D12QueryHeap> queries;
    std::unique_ptr<gpu::Buffer> readings;
  };

  void add_page() {
    const D3D12_QUERY_HEAP_DESC desc{D3D12_QUERY_HEAP_TYPE_TIMESTAMP, slots_in_a_page};
    Page page{nullptr, backend_.allocate(slots_in_a_page * sizeof(UINT64), gpu::Residence::host)};
    check(backend_.device->CreateQueryHeap(&desc, IID_PPV_ARGS(page.queries.GetAddressOf())),
          "read the clock");
    pages_.push_back(std::move(page));
  }

  UINT64 reading(size_t slot) const {
    return load<UINT64>(pages_[slot / slots_in_a_page].readings->mapped +
                        slot % slots_in_a_page * sizeof(UINT64));
  }

  D3d12Backend& backend_;
  std::function<ID3D12GraphicsCommandList&()> commands_;
  double frequency_;
  std::vector<Page> pages_;
};

}  // namespace

std::unique_ptr<gpu::Timestamps> make_timestamps(D3d12Backend& backend,
                                                 std::function<ID3D12GraphicsCommandList&()> commands) {
  UINT64 frequency = 0;
  if (FAILED(backend.queue->GetTimestampFrequency(&frequency)) || frequency == 0) return nullptr;
  return std::make_unique<Queries>(backend, std::move(commands), frequency);
}

}  // namespace tic::rt::direct3d
