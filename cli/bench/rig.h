// A device with a stream, a stopwatch and buffers that outlive each problem.
#pragma once
#include "check/layout.h"

typedef struct {
    char *memory;
    int64_t bytes;
} Buffer;

enum { MAX_MARKS = 1024 };

typedef struct {
    skfft_device_info info;
    bool is_gpu;
    void *stream;
    Buffer arrays[ARRAY_COUNT], baseline, work, peer_work, answer;
    Buffer noise[SKFFT_I16 + 1];
    void *events[MAX_MARKS];
    double times[MAX_MARKS];
} Rig;

bool rig_open(Rig *rig, skfft_device device);
bool rig_wait(const Rig *rig);

// Buffers only grow, and lose their contents when they do.
bool rig_reserve(const Rig *rig, Buffer *buffer, int64_t bytes);

// These are ordered on the stream, and stay within the device.
bool rig_set(const Rig *rig, void *memory, int byte, int64_t bytes);
bool rig_copy(const Rig *rig, void *to, const void *from, int64_t bytes);
bool rig_fill_with_noise(Rig *rig, char *memory, skfft_type type, int64_t count);

// The least index at which two arrays of numbers differ by more than the tolerance, or -1.
bool rig_compare(Rig *rig, skfft_type type, const void *a, const void *b, int64_t count, double tolerance,
                 int64_t *first);

// Notes when the stream gets here. The time between a mark and the next is known after a wait.
bool rig_mark(Rig *rig, int mark);
bool rig_elapsed(const Rig *rig, int mark, double *seconds);
