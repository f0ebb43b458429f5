// The arrays that a problem reads and writes.
#pragma once
#include "check/dft.h"
#include "check/number.h"

typedef struct {
    int64_t at[SKFFT_MAX_RANK];
} Index;

typedef struct {
    skfft_type type;
    int parts; // 1 if real, 2 if complex, 0 if the problem has no such array
    int rank;
    int64_t shape[SKFFT_MAX_RANK], strides[SKFFT_MAX_RANK];
    int64_t below, span; // elements from the lowest address to index 0, and to past the highest
    const void *values;  // on the host, from the lowest address; or the noise pool
    bool is_noise;
} Array;

typedef enum { IN, OUT, IN_MULTIPLIER, OUT_MULTIPLIER, FILTER, ARRAY_COUNT } Role;

typedef struct {
    skfft_problem problem; // resolved
    Array arrays[ARRAY_COUNT];
    unsigned halved; // the real axis, if there is one
} Layout;

bool layout_create(Layout *layout, const skfft_problem *problem, bool in_place);

static inline bool is_in_place(const Layout *layout) {
    return layout->problem.placement == SKFFT_IN_PLACE;
}
static inline unsigned batch_axes(const Layout *layout) {
    return ((1U << layout->problem.rank) - 1) & ~layout->problem.axes;
}

// Whether anything but a scale factor is fused to the transform.
bool has_fused_steps(const Layout *layout);
bool is_fourier(const Layout *layout);
// The factor that the norm and the scale come to.
long double layout_gain(const Layout *layout);
// The relative L2 error that the library promises not to exceed.
double error_limit(const Layout *layout);
// What is left of n when the primes up to this one are divided out.
int64_t rough_part(int64_t n, int largest_prime);
// What a transform cannot avoid reading and writing.
int64_t bytes_moved(const Layout *layout);

static inline int64_t element_bytes(const Array *array) {
    return array->parts * number_bytes(array->type);
}
static inline int64_t span_bytes(const Array *array) {
    return array->span * element_bytes(array);
}
static inline int64_t bytes_below(const Array *array) {
    return array->below * element_bytes(array);
}
int64_t element_count(const Array *array);
// Whether no two indices share an element. It may say no for exotic strides that happen not to.
bool is_nested(const Array *array);
// In elements, from the lowest address.
int64_t element_place(const Array *array, const Index *index);
Complex read_element(const Array *array, int64_t place);
// Copies the elements along some axes from an index on. Both pointers are to the lowest address.
void copy_elements(char *to, const char *from, const Array *array, Index index, unsigned axes);

// These count over the given axes of a shape, last axis fastest, and leave the other axes alone.
int64_t index_count(const int64_t *shape, unsigned axes);
void set_index(Index *index, const int64_t *shape, unsigned axes, int64_t number);
bool next_index(Index *index, const int64_t *shape, unsigned axes);

// As "[3,0,17]". The text lasts until the next call.
const char *index_text(const Index *index, int rank);
