target_sources(skfft_core PRIVATE canonical.c check.c fields.c format.c layout.c parse.c problem.c resolve.c)
