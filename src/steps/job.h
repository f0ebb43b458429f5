// A job is what a device runs: one DFT over some axes, with pointwise steps on the way in and out.
// Every problem lowers to a short list of jobs, the same way for both devices.
#pragma once
#include "problem/buffer.h"
#include "problem/callback.h"
#include "steps/table.h"

enum {
    MAX_AXES = SKFFT_MAX_RANK + 1, // lowering may treat real and imaginary parts as a batch
    MAX_STEPS = 40,                // a few for each axis
};

// An array with the job's axes. Reading a real one gives a zero imaginary part; writing drops it.
typedef struct {
    Buffer buffer;
    Table table;    // for BUFFER_TABLE
    int64_t offset; // bytes from the buffer's pointer to index 0
    skfft_type type;
    bool is_complex;
    int64_t stride[MAX_AXES]; // in elements
    const Callback *callback; // does each access, so the array cannot hold anything between passes
} View;

// i -> scale * i + offset
typedef struct {
    int64_t scale, offset;
} Affine;

// Steps are listed from the DFT outwards. An index passes through them in that order on both sides;
// so does a stored value, and a loaded value comes the other way. Below, i is the index on `axis`.
// The kinds that move or drop an index come first, and then those that only read it.
typedef enum {
    STEP_LIMIT,     // unless 0 <= i < at, a load gives zero and a store is dropped
    STEP_FOLD,      // i becomes first(i) if i < at; else second(i), and the value is times `factor`
    STEP_PAIR,      // two reals: re at first(i), im at second(i). Where they meet, only re is stored
    STEP_WEIGH,     // where i == at, the value is times `factor`
    STEP_REAL,      // likewise, and its imaginary part is dropped. Only in a chirp convolution
    STEP_MULTIPLY,  // by `view` at the same index
    STEP_SCALE,     // by `factor`, or by `inverse_factor` when the call is inverse
    STEP_CONJUGATE, // always
    STEP_DIRECTION, // conjugate when the call is inverse: on both sides, that inverts a DFT
    STEP_POWER,     // re^2 + im^2
    STEP_MAGNITUDE, // its square root
} StepKind;

typedef struct {
    StepKind kind;
    int axis;
    int64_t at;
    Affine first, second;
    double factor, inverse_factor;
    View view;
} Step;

typedef struct {
    View view;
    int step_count;
    const Step *steps;
} Side;

// No job scales. A real job takes only the real part of its signal, and its spectrum has indices up
// to length/2 on the real axis.
typedef enum {
    JOB_FORWARD,  // signal to spectrum, negative exponent
    JOB_BACKWARD, // spectrum to signal, positive exponent; always real
    JOB_CONVOLVE, // forward, times `filter` at each index of the spectrum, backward
} JobKind;

typedef struct {
    JobKind kind;
    skfft_type precision; // of the arithmetic: f32 or f64
    int rank;             // axes run from the largest output stride to the smallest
    int64_t length[MAX_AXES];
    int64_t output_extent[MAX_AXES]; // of the output's view, which the steps may make another than the length
    unsigned transformed;            // a bit for each axis; with none, the job is a copy through its steps
    int real_axis;                   // or -1 in a complex job
    // The two views may be the same memory. Then each line along the real axis or the axis of a chirp
    // convolution, or each element of another job, overlaps only its namesake on the other side.
    bool in_place;
    // Bit n: it may run as one with the n jobs before it, on parts of the data that are whole along all their
    // transformed axes. Its output then overwrites no input but that of the same part.
    unsigned merges;
    Side in, out, filter;
} Job;

static inline int element_bytes(const View *view) {
    return type_bytes(view->type) * (view->is_complex ? 2 : 1);
}
