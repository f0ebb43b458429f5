// Runs a classic plan and compares it with the reference, laid out by the documented address formula.
#pragma once
#include "expect.h"

typedef struct {
    int embed[3];
    int stride, dist; // with no stride, the embed is passed as NULL
    int skew;         // elements from the allocation to the pointer that is passed
} Embedding;

typedef struct {
    mufftType type;
    int n[3]; // as many as the rank
    int batch;
    Embedding in, out;
    bool in_place;
    bool unpadded;       // packed real rows are not padded in place
    skfft_type storage;  // for 16-bit data
    int direction;       // of a complex transform; default: forward
    bool untyped;        // run with XtExec
    musaStream_t stream; // the one that the plan has been given
} Case;

int rank_of(const Case *c);
bool has_real_input(const Case *c);
bool has_real_output(const Case *c);

mufftHandle plan_many(Case c);
// Plans an empty handle with XtMakePlanMany, and returns the work size.
size_t make_xt_plan(mufftHandle plan, Case c);

// Also checks that nothing else was written, the input included.
void check_run(mufftHandle plan, Case c);
void check_and_destroy(mufftHandle plan, Case c);
