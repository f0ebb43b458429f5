// Skipper's native API: describe a problem, plan it once, execute it many times.
#ifndef SKFFT_H
#define SKFFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef SKFFT_API
#define SKFFT_API __attribute__((visibility("default")))
#endif

#define SKFFT_VERSION_MAJOR 0
#define SKFFT_VERSION_MINOR 1
#define SKFFT_VERSION_PATCH 0
#define SKFFT_MAX_RANK 8

typedef enum {
    SKFFT_OK,
    SKFFT_INVALID_ARGUMENT,
    SKFFT_INVALID_SIZE,
    SKFFT_UNSUPPORTED,
    SKFFT_OUT_OF_MEMORY,
    SKFFT_NO_DEVICE,
    SKFFT_DEVICE_FAILED,
} skfft_status;

// Why this thread's last failed call failed, and what to do about it.
SKFFT_API const char *skfft_error(void);

// Devices

// SKFFT_GPU + i is CUDA device i. The default is the caller's current GPU, or the CPU when there
// is no NVIDIA device or the environment has SKFFT_DEVICE=cpu.
typedef int skfft_device;
enum { SKFFT_DEFAULT_DEVICE, SKFFT_CPU, SKFFT_GPU };

typedef struct {
    skfft_device device; // never the default: what it stands for
    int gpu_count;       // in this machine
    int processors;      // multiprocessors or threads
    size_t memory;       // bytes
    char name[128];
} skfft_device_info;

SKFFT_API skfft_status skfft_query_device(skfft_device device, skfft_device_info *info);

// A stream is a CUstream or cudaStream_t, and NULL is the default one. The CPU ignores streams.
SKFFT_API skfft_status skfft_stream_create(skfft_device device, void **stream);
SKFFT_API skfft_status skfft_stream_destroy(skfft_device device, void *stream);
SKFFT_API skfft_status skfft_synchronize(skfft_device device, void *stream);
SKFFT_API skfft_status skfft_allocate(skfft_device device, void **memory, size_t bytes);
SKFFT_API skfft_status skfft_free(skfft_device device, void *memory);
// Copies between host and device memory in any direction, ordered on the stream.
SKFFT_API skfft_status skfft_copy(skfft_device device, void *to, const void *from, size_t bytes,
                                  void *stream);

// Problems. In every field, zero means the default.

// What the two sides hold. A real transform's complex side has n/2 + 1 values on its real axis.
typedef enum { SKFFT_C2C, SKFFT_R2C, SKFFT_C2R, SKFFT_R2R } skfft_kind;

// How one real number, or one part of a complex number, is stored. Integers are for input only.
typedef enum {
    SKFFT_DEFAULT_TYPE,
    SKFFT_F32,
    SKFFT_F64,
    SKFFT_F16,
    SKFFT_BF16,
    SKFFT_I8,
    SKFFT_I16,
} skfft_type;

// The default is inverse for C2R and forward for the other kinds.
typedef enum { SKFFT_FORWARD = -1, SKFFT_DEFAULT_DIRECTION, SKFFT_INVERSE } skfft_direction;

// NumPy's norms, which name the direction that is divided by n. The default scales neither.
typedef enum { SKFFT_NORM_NONE, SKFFT_NORM_BACKWARD, SKFFT_NORM_ORTHO, SKFFT_NORM_FORWARD } skfft_norm;

// What the plan is made fast for. In place, default strides pad the rows of a real side to the
// size of the complex side's. With SKFFT_EITHER_PLACE they do so only in calls that are in place.
typedef enum { SKFFT_OUT_OF_PLACE, SKFFT_IN_PLACE, SKFFT_EITHER_PLACE } skfft_placement;

// The transform along one axis. Cosine and sine transforms follow SciPy.
typedef enum {
    SKFFT_FOURIER,
    SKFFT_DCT1,
    SKFFT_DCT2,
    SKFFT_DCT3,
    SKFFT_DCT4,
    SKFFT_DST1,
    SKFFT_DST2,
    SKFFT_DST3,
    SKFFT_DST4,
} skfft_basis;

typedef enum { SKFFT_VALUE, SKFFT_MAGNITUDE, SKFFT_POWER } skfft_result;
typedef enum { SKFFT_NO_MULTIPLIER, SKFFT_REAL_MULTIPLIER, SKFFT_COMPLEX_MULTIPLIER } skfft_multiplier;
typedef enum { SKFFT_NO_FILTER, SKFFT_CONVOLVE, SKFFT_CORRELATE } skfft_filter;

// The input or the output. Strides count elements of that side and may be negative.
typedef struct {
    skfft_type type;                 // f32 for the input; the output follows a floating-point input
    int64_t strides[SKFFT_MAX_RANK]; // all zero: packed, last axis fastest
    int64_t shape[SKFFT_MAX_RANK];   // what the buffer holds: the rest is zero padding, or cropped
    unsigned centred;                // axes with index 0 at shape/2: ifftshift in, fftshift out
    skfft_multiplier multiplier;     // multiply by an array in the arithmetic's precision
    int64_t multiplier_strides[SKFFT_MAX_RANK]; // indexed as the buffer is; zero broadcasts
} skfft_side;

typedef struct {
    skfft_kind kind;
    int rank;                      // default: up to the last non-zero length
    int64_t shape[SKFFT_MAX_RANK]; // of the whole signal, real or complex
    unsigned axes;                 // bit i transforms axis i; default: all. The others are batches
    unsigned real_axis;            // one bit of axes, halved in real transforms; default: the last
    skfft_direction direction;
    skfft_placement placement;
    skfft_side in, out; // arithmetic is f64 if either side is, and f32 otherwise
    skfft_norm norm;
    double scale;        // a further factor on the output
    skfft_result result; // taken last, after the scale and the output's multiplier
    skfft_basis basis[SKFFT_MAX_RANK];
    // Transform, multiply by a filter's spectrum (or its conjugate), transform back and divide by
    // n. The kind is C2C, or R2R with a half spectrum as R2C writes it.
    skfft_filter filter;
    int64_t filter_strides[SKFFT_MAX_RANK]; // zero broadcasts; all zero: one packed, shared filter
    skfft_device device;
    int threads;           // on the CPU; default: as many as pay
    bool caller_work_area; // the plan allocates none: every call brings its own
    bool real_input;       // C2C and C2R: the input holds reals, and its imaginary parts are zero
} skfft_problem;

// Checks a problem and fills in every default but the device, so that it shows how both buffers are
// laid out. SKFFT_EITHER_PLACE becomes the placement that in_place names; the others ignore it.
SKFFT_API skfft_status skfft_resolve_sized(skfft_problem *problem, bool in_place, size_t problem_size);

// The text form, such as "r2c 1080x1920 64 inplace". Formatting returns the length, as snprintf does.
SKFFT_API skfft_status skfft_parse_sized(const char *text, skfft_problem *problem, size_t problem_size);
SKFFT_API size_t skfft_format_sized(char *text, size_t capacity, const skfft_problem *problem,
                                    size_t problem_size);

// The length of at least n that transforms fastest, or 0 if n is out of range.
SKFFT_API int64_t skfft_next_fast_length(int64_t n, skfft_kind kind);

// Plans. A plan never changes, and may run from many threads at once.

typedef struct skfft_plan skfft_plan;

// What may differ from one execution to the next, beside the data.
typedef struct {
    void *stream;
    void *work_area;           // default: the plan's own, whose users the library puts in order
    skfft_direction direction; // default: the problem's. Only C2C plans can run the other way
    const void *in_multiplier, *out_multiplier, *filter;
} skfft_call;

SKFFT_API skfft_status skfft_plan_create_sized(skfft_plan **plan, const skfft_problem *problem,
                                               size_t problem_size);
SKFFT_API void skfft_plan_destroy(skfft_plan *plan);

// Equal pointers mean in place. The call may be NULL. On a GPU this returns before the work is done.
SKFFT_API skfft_status skfft_execute_sized(const skfft_plan *plan, const void *in, void *out,
                                           const skfft_call *call, size_t call_size);

// The bytes of work area that a plan needs, and the same without making the plan.
SKFFT_API size_t skfft_work_size(const skfft_plan *plan);
SKFFT_API skfft_status skfft_estimate_sized(size_t *work_size, const skfft_problem *problem,
                                            size_t problem_size);

// Writes the schedule in words, with the kernels' PTX on request. Returns the length, as snprintf does.
SKFFT_API size_t skfft_describe(char *text, size_t capacity, const skfft_plan *plan, bool with_code);

// Structs travel with their size, so that they can grow without breaking compiled programs.
static inline skfft_status skfft_resolve(skfft_problem *problem, bool in_place) {
    return skfft_resolve_sized(problem, in_place, sizeof *problem);
}
static inline skfft_status skfft_parse(const char *text, skfft_problem *problem) {
    return skfft_parse_sized(text, problem, sizeof *problem);
}
static inline size_t skfft_format(char *text, size_t capacity, const skfft_problem *problem) {
    return skfft_format_sized(text, capacity, problem, sizeof *problem);
}
static inline skfft_status skfft_plan_create(skfft_plan **plan, const skfft_problem *problem) {
    return skfft_plan_create_sized(plan, problem, sizeof *problem);
}
static inline skfft_status skfft_estimate(size_t *work_size, const skfft_problem *problem) {
    return skfft_estimate_sized(work_size, problem, sizeof *problem);
}
static inline skfft_status skfft_execute(const skfft_plan *plan, const void *in, void *out,
                                         const skfft_call *call) {
    return skfft_execute_sized(plan, in, out, call, sizeof *call);
}

#ifdef __cplusplus
}
#endif
#endif
