target_sources(skfft_core PRIVATE describe.c device.c execute.c plan.c problem.c variant.c)
