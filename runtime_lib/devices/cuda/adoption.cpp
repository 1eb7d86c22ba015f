// The calls of <tic/cuda.h>.
#include <tic/cuda.h>

#include "devices/cuda/backend.h"
#include "devices/cuda/memory.h"
#include "gpu/wrapping.h"

using namespace tic::rt;

TicStatus tic_cuda_device_adopt(const TicCudaDeviceDesc* desc, TicDevice** device) {
  return guarded([&] {
    TicDevice*& result = output(device, "device");
    cuda::driver.claim("cuda");
    auto context =
        std::make_unique<cuda::Context>(cuda::open_driver(), read_desc(desc, "TicCudaDeviceDesc").stream);
    const cuda::Gpu chosen = cuda::describe_gpu(*context, context->device());
    choose_device({&chosen.candidate, 1}, "CUDA", nullptr);
    result = new TicDevice{gpu::make_device(std::make_shared<cuda::Backend>(std::move(context), chosen))};
  });
}

TicStatus tic_cuda_buffer_wrap(TicDevice* device, uint64_t address, size_t size, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    if (required(address, "address") % sizeof(uint64_t) != 0)
      fail(TIC_INVALID_ARGUMENT, "the address must be a multiple of 8");
    gpu::adopted<cuda::Backend>(device, "CUDA");
    result = gpu::wrap_buffer(*device, address, size, [] {});
  });
}

TicStatus tic_cuda_array_wrap(TicDevice* device, CUarray_st* array, TicImageShape shape, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    const cuda::Context& context = gpu::adopted<cuda::Backend>(device, "CUDA").context();
    const gpu::Image image{reinterpret_cast<uintptr_t>(required(array, "array")), shape};
    result = gpu::wrap_image(*device, image, [&] { cuda::check_image(context, image); });
  });
}
