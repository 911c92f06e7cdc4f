cuda_sources = files('cublas.c', 'cuda_driver.c', 'libcuda.c', 'nvrtc.c', 'symbols.c', 'toolkit.c')
