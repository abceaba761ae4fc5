librett_add_gpu_sources(librett kernels.cu)
