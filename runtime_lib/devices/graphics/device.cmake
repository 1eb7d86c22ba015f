add_gpu_device(graphics)
