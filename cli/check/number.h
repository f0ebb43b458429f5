// Numbers in each storage type, and the random data that transforms are tried on.
#pragma once
#include "check/random.h"

static inline int number_bytes(skfft_type type) {
    return type == SKFFT_F64 ? 8 : type == SKFFT_F32 ? 4 : type == SKFFT_I8 ? 1 : 2;
}
static inline bool is_integer(skfft_type type) {
    return type == SKFFT_I8 || type == SKFFT_I16;
}

double read_number(const void *memory, skfft_type type, int64_t index);
void write_number(void *memory, skfft_type type, int64_t index, double value);

// Uniform over [-1, 1), or over the range of an integer type.
void fill_randomly(void *memory, skfft_type type, int64_t count, Random *random);

// Noise is an endless random sequence that takes no time to make: each chunk of it is a window of
// one pool. A device fills gigabytes with a few copies, and the host knows every value.
enum { NOISE_CHUNK = 1 << 20, NOISE_POOL = 2 * NOISE_CHUNK };

const void *noise_pool(skfft_type type);

// Where in the pool the number with this index is.
static inline int64_t noise_place(int64_t index) {
    enum { ALIGNMENT = 64 }; // of a window, in numbers, so that copies run at full speed
    Random random = {(uint64_t)index / NOISE_CHUNK};
    return (int64_t)(random_bits(&random) % (NOISE_CHUNK / ALIGNMENT) * ALIGNMENT) + index % NOISE_CHUNK;
}
