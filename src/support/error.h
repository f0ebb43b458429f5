// Failures are a status for the program and a sentence for its author.
#pragma once
#include "skfft.h"

// Records the sentence that skfft_error returns on this thread, and returns the status.
skfft_status fail(skfft_status status, const char *format, ...) __attribute__((cold, format(printf, 2, 3)));

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        skfft_status tried = (call);                                                                         \
        if (tried != SKFFT_OK)                                                                               \
            return tried;                                                                                    \
    } while (0)
