// What the API asks of a device. The GPU and the CPU each fill in one Engine.
#pragma once
#include "steps/job.h"
#include "support/text.h"

typedef struct Engine Engine;

// An open device. On a GPU it stands for one CUDA context.
typedef struct {
    const Engine *engine;
    void *state;
    int threads; // the most that a CPU job may use, or 0 for all
} Device;

// One execution.
typedef struct {
    char *buffers[BUFFER_TABLE];
    void *stream;
    bool inverse;
} Run;

// A job, scheduled for a device. Each engine's own task starts with this.
typedef struct {
    size_t scratch_bytes; // exact; BUFFER_SCRATCH is aligned as the work area is
    bool has_shelf; // the jobs that it joins pass their data on in the device, and not through their views
} Task;

// Lets executions on any streams and threads take turns at one work area.
typedef struct Turnstile Turnstile;

struct Engine {
    skfft_status (*open)(Device *device, skfft_device which);
    void (*close)(Device *device);
    skfft_status (*query)(const Device *device, skfft_device_info *info);

    // Whether jobs may transform this length. Lowering turns the others into convolutions.
    bool (*handles)(const Device *device, int64_t length, skfft_type precision);
    // The cheapest length of at least n to convolve at. The device need not be open.
    int64_t (*fast_length)(const Device *device, int64_t n, skfft_type precision);

    // Pure and quick, under arena_run. The task lives in the arena and may point into the job.
    skfft_status (*schedule)(const Device *device, Arena *arena, const Job *job, Task **task);
    // Likewise: one task that does both, or NULL if that is no faster. The first may be joined already.
    // An engine may lack it.
    Task *(*join)(const Device *device, Arena *arena, const Task *first, const Task *second);
    // Compiles kernels and makes tables, for all of a plan's tasks at once.
    skfft_status (*load)(const Device *device, Task **tasks, int count, HostDft *dft);
    // Also for a task that was never loaded, or only partly. Work in flight is not disturbed.
    void (*unload)(const Device *device, Task *task);
    skfft_status (*run)(const Device *device, const Task *task, const Run *run);
    // Under arena_run of the text's arena.
    void (*describe)(const Device *device, const Task *task, Text *text, bool with_code);

    // Safe during a caller's graph capture. Release does not disturb work in flight.
    skfft_status (*allocate)(const Device *device, void **memory, size_t bytes);
    skfft_status (*release)(const Device *device, void *memory);
    // Memory that lives between two points of a stream.
    skfft_status (*borrow)(const Device *device, void **memory, size_t bytes, void *stream);
    skfft_status (*give_back)(const Device *device, void *memory, void *stream);
    skfft_status (*copy)(const Device *device, void *to, const void *from, size_t bytes, void *stream);

    skfft_status (*stream_create)(const Device *device, void **stream);
    skfft_status (*stream_destroy)(const Device *device, void *stream);
    skfft_status (*synchronize)(const Device *device, void *stream);

    // Work put on a stream between enter and leave runs after that of earlier turns. A graph runs
    // outside any turn, so during a capture enter replaces *area with one of as many bytes.
    skfft_status (*turnstile_create)(const Device *device, Turnstile **turnstile);
    void (*turnstile_destroy)(const Device *device, Turnstile *turnstile);
    skfft_status (*enter)(const Device *device, Turnstile *turnstile, void *stream, void **area,
                          size_t bytes);
    skfft_status (*leave)(const Device *device, Turnstile *turnstile, void *stream);
};

extern const Engine cpu_engine, gpu_engine;

// Zero, and no failure, without an NVIDIA driver or device.
skfft_status gpu_count(int *count);
