// What a classic handle stands for. It is empty after Create, and planned after one good MakePlan.
#pragma once
#include "classic/report.h"
#include "problem/buffer.h"

typedef struct Handle Handle;

// A classic problem in native terms. Axis 0 is always the batch, and the others are transformed.
// A side's strides are all zero if it was given without an embed.
typedef struct {
    skfft_problem problem;
    mufftType type; // 16-bit data counts as single precision
} Transform;

// How a handle plans and runs. Callbacks and several devices each bring a runner of their own,
// which may call on the plain one. Arguments have been checked by the time that they get here.
typedef struct {
    // These write one work size for each of the handle's devices.
    mufftResult (*estimate)(const Handle *handle, const Transform *transform, size_t *work_size);
    // Plans the handle's transform. A failure leaves the handle fit for another try.
    mufftResult (*make)(Handle *handle, size_t *work_size);
    mufftResult (*execute)(const Handle *handle, void *in, void *out, skfft_direction direction);
    // For empty and planned handles alike.
    void (*release)(Handle *handle);
} Runner;

// One native plan on one device.
extern const Runner plain_runner;

struct Handle {
    const Runner *runner;
    void *state; // belongs to a runner other than the plain one

    // Settings
    void *stream;
    void *work_area;
    bool caller_work_area; // executions use work_area, not the plan's own
    bool unpadded;         // real rows are packed in place too
    bool patient;          // a property that is stored and changes nothing

    bool planned;
    Transform transform;
    skfft_plan *plan; // made by the plain runner
    int device_count;
    size_t work_sizes[MAX_MUSA_DESCRIPTOR_GPUS];
};

// These refuse a number that stands for no handle, or for one in the other state. They take no lock.
mufftResult find_handle(mufftHandle number, Handle **handle);
mufftResult find_empty(mufftHandle number, Handle **handle);
mufftResult find_planned(mufftHandle number, Handle **handle);

// Refuses a typed Exec call on a plan of another type.
mufftResult check_type(const Handle *handle, mufftType type);
// Refuses an input or an output that is not aligned to its elements.
mufftResult check_aligned(const Handle *handle, Buffer side, const void *data);
// The native direction for a caller's. Real transforms ignore the caller's.
mufftResult read_direction(const Handle *handle, int given, skfft_direction *direction);
// The handle's stream and work area as a native call. Refuses if a work area is owed.
mufftResult prepare_call(const Handle *handle, skfft_direction direction, skfft_call *call);

// 1000 * major + 100 * minor + patch: Skipper's in libmufft, and cuFFT's in a drop-in.
extern const int classic_version;
