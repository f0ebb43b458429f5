// The state of a handle that XtSetGPUs has given several devices.
#pragma once
#include "classic/several/stage.h"
#include "classic/several/team.h"

#include <pthread.h>

// What one device runs. Its work area starts with room for its data, and the rest serves its plans.
typedef struct {
    skfft_plan *plans[STAGE_COUNT];
    void *twiddles[2][2]; // by direction, then by side
    void *own_area, *area;
} Part;

typedef struct {
    Team team;
    Spread spread;
    Part parts[MAX_PARTS];
    pthread_mutex_t lock; // keeps the work of two calls from interleaving on the team's streams
} Several;

// NULL for a handle on one device.
Several *several_of(const Handle *handle);
// The bytes at the start of a part's work area that hold data between stages.
size_t several_staging_bytes(const Spread *spread, int part);

// Refuses a descriptor that is not for these devices, or has no room for data in that format.
mufftResult several_check_descriptor(const Several *several, const char *name, const musaLibXtDesc *given,
                                     int format);
