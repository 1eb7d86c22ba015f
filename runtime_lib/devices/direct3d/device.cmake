add_gpu_device(direct3d WINDOWS TARGETS d3d11 d3d12)
