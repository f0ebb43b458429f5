// Works through a list in child processes. The driver compiles in parallel only across processes,
// and a crash, a hang or a lost CUDA context then costs one item instead of the run.
// The parent must use neither CUDA nor OpenMP threads: they do not survive fork.
#pragma once
#include "options.h"

typedef enum {
    CARRY_ON,
    REPLACE_WORKER, // its device is no longer usable
    STOP_ALL,
} Outcome;

typedef struct {
    int count;
    int workers;     // 0 works in this process
    int timeout;     // seconds for one item
    double deadline; // no item starts after this time; 0 for none
    Outcome (*work)(void *context, int item);
    // In the parent, with the reason in failure(). The item is -1 if the worker failed as it
    // exited, as under a leak checker. May be NULL.
    void (*lost)(void *context, int item);
    void *context;
} Crew;

// Returns the number of items that were started.
int run_crew(const Crew *crew);

// Zeroed memory through which workers report. It lasts as long as the process.
void *allocate_shared(size_t count, size_t size);

// What to do after an item failed on this device.
Outcome after_failure(skfft_device device);
