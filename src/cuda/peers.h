// What transforms over several GPUs need beyond the Engine: order and copies between contexts.
#pragma once
#include "steps/engine.h"

// The driver's largest pitch, CU_DEVICE_ATTRIBUTE_MAX_PITCH.
enum { MAX_PITCH = INT32_MAX };

// Rows of `width` bytes, in host or device memory.
typedef struct {
    char *to;
    const char *from;
    size_t to_pitch, from_pitch, width, count;
} Rows;

// A stream, and its GPU. A caller's stream has none, and the driver is asked for its context.
typedef struct {
    const Device *device;
    void *stream;
} Queue;

// Lets one GPU reach the other's memory directly, where it can. Elsewhere copies pass through the host.
skfft_status peers_connect(const Device *device, const Device *peer);
// The follower's later work waits for the leader's earlier work.
skfft_status peers_follow(Queue follower, Queue leader);
skfft_status peers_copy(Queue queue, const Rows *rows);
