target_sources(skfft_core PRIVATE cache.c context.c driver.c engine.c launch.c limits.c load.c module.c peers.c
               splice.c toolkit.c turnstile.c wrapper.c)
