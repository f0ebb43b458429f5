target_sources(skfft_core PRIVATE ptx.c ptx_line.c ptx_memory.c)
