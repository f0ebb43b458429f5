target_sources(skfft_core PRIVATE integer.c root.c)
