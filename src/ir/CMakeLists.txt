target_sources(skfft_core PRIVATE function.c index.c logic.c memory.c real.c)
