// One problem on a rig: checks and times whatever claims to compute it, however large it is.
#pragma once
#include "bench/rig.h"

enum { MAX_SAMPLES = 48, MAX_REPEATS = 99, MAX_CONTENDERS = 5 };

typedef struct {
    Rig *rig;
    Layout layout;
    char *pointers[ARRAY_COUNT]; // to index 0 of each array
    // Outputs whose right values are known, and the root mean square of all outputs.
    int sample_count;
    Index samples[MAX_SAMPLES];
    Complex wanted[MAX_SAMPLES];
    double typical;
    bool compares_all;         // with the reference too, which may take seconds and gigabytes
    const char *baseline_name; // whose whole output the rig holds, or NULL
} Trial;

typedef struct {
    const char *name;
    bool (*run)(const Trial *trial, void *plan);
    void *plan;
    double error;         // relative L2, over what was compared; NaN if nothing was
    double first_seconds; // planning, if the planner has added it, and the first run
    double seconds;
} Contender;

// The bytes of each of the rig's main buffers that a problem needs.
int64_t trial_bytes(const Layout *layout);
bool trial_begin(Trial *trial, Rig *rig, const skfft_problem *problem);

// Makes Skipper's plan and its work area. The caller destroys contender->plan.
skfft_status trial_plan(const Trial *trial, Contender *contender);
Contender copy_contender(const Trial *trial);

// Compares samples of the output with the reference, and all of it with the baseline. With no
// baseline yet, this contender's first run becomes it.
bool trial_check(Trial *trial, Contender *contender);
// Compares samples, more leniently. Where the result is fully defined, it becomes the baseline.
bool trial_check_peer(Trial *trial, Contender *contender);

// Times the contenders in turns, so that they share any drift in the machine's speed.
bool trial_time(const Trial *trial, Contender **contenders, int count, int repeats);
