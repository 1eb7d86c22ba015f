add_gpu_device(vulkan TARGETS vulkan)
if(TIC_WITH_VULKAN)
  borrow_headers(TIC_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h vulkan vk_video)
endif()
