cuda_sources = files('cuda_driver.c', 'libcuda.c', 'nvrtc.c', 'symbols.c')
