target_sources(skfft_core PRIVATE access.c butterfly.c)
target_sources(skfft_core PRIVATE cosine.c draft.c lower.c place.c table.c)
