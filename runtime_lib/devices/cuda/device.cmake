add_gpu_device(cuda TARGETS cuda)
