target_sources(skfft_core PRIVATE access.c butterfly.c)
