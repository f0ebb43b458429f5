// A job under construction. Its sides grow from the DFT outwards, and get their views last.
#pragma once
#include "problem/canonical.h"
#include "steps/engine.h"

typedef struct {
    Arena *arena;
    const Device *device;
    Job job;
    bool inverse;        // the problem is, or this is a filter's way back
    bool is_fourier;     // or else it takes reals only, and the parts of complex data separately
    double gain;         // a factor that the job leaves for the plan's one STEP_SCALE
    Array before, after; // the data on each side; only extents and is_complex are settled
} Draft;

typedef enum {
    DFT_COMPLEX,   // negative exponent
    DFT_FROM_REAL, // negative exponent, to half a spectrum
    DFT_TO_REAL,   // positive exponent, from half a spectrum; the imaginary part is left undefined
} DftKind;

typedef struct {
    DftKind kind;
    int axis;
    int64_t length;
    // Only so many first points are non-zero, or wanted; zero means all. This is a hint, not a limit.
    int64_t inputs, outputs;
} Dft;

static inline bool takes_parts_separately(const Draft *draft) {
    return !draft->is_fourier && draft->before.is_complex;
}

static inline bool moves_index(const Step *step, int axis) {
    return step->axis == axis && (step->kind == STEP_FOLD || step->kind == STEP_PAIR);
}

void add_step(Draft *draft, Side *side, Step step);
void add_limit(Draft *draft, Side *side, int axis, int64_t limit);
// Multiplies index i of the axis by exp(-2 pi i * exponents(i) / order).
void add_twiddle(Draft *draft, Side *side, int axis, int64_t order, Progression exponents);

bool device_handles(const Device *device, int64_t length, skfft_type precision);

// These come before any step. A length that the device does not handle takes the whole job.
void add_dft(Draft *draft, Dft dft);
void add_cosine_or_sine(Draft *draft, int axis, int64_t length, skfft_basis basis, bool orthogonal);

View array_view(const Array *array, Buffer buffer);

// Gives each job its views: the output buffer where that can hold what lies between two jobs, or
// else the temporary. Returns false if an in-place plan of one job turns out to need two.
bool place_data(Draft *drafts, int count, const Canonical *problem, bool in_place);
