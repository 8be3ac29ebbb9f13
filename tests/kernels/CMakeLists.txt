spinseek_tests(spinseek_kernels spinseek_cpu spinseek_gpu)
target_sources(kernels_tests PRIVATE ../cpu/fixtures.cpp)
