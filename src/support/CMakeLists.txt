target_sources(skfft_core PRIVATE arena.c error.c text.c)
