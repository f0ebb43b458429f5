// The little of the CUDA driver that timing and checking need, opened at run time.
#pragma once
#include "check/common.h"

// Makes the primary context of this CUDA device current.
bool cuda_open(int ordinal);

bool cuda_set(void *memory, int byte, size_t bytes, void *stream);
bool cuda_copy(void *to, const void *from, size_t bytes, void *stream);

// Creates the event if it is NULL.
bool cuda_record(void **event, void *stream);
bool cuda_elapsed(void *start, void *end, double *seconds);

// Lowers *first, in device memory, to the least index at which two arrays of numbers differ both in
// their bits and by more than the tolerance.
bool cuda_compare(skfft_type type, const void *a, const void *b, int64_t count, double tolerance,
                  uint64_t *first, void *stream);
