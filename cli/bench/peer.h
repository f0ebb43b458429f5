// The libraries that Skipper is timed against. Each is opened at run time, if it is there.
#pragma once
#include "bench/trial.h"

typedef struct {
    int64_t n, in, out; // a length and its strides
} Dimension;

// A problem as the peers take it: one batch of transforms, called in a loop if the batch axes do
// not merge into one.
typedef struct {
    const Layout *layout;
    int rank;
    Dimension transformed[SKFFT_MAX_RANK], batch, loop;
} Many;

typedef struct {
    const char *name;
    bool for_gpu;
    bool (*open)(int threads);
    // NULL if the peer cannot do it. With no trial the plan is only compiled, and cannot run.
    void *(*plan)(const Many *many, const Trial *trial);
    // Gives a plan its stream and work area, outside the time that planning is charged. May be NULL.
    bool (*bind)(void *plan, Rig *rig);
    bool (*run)(void *plan, void *in, void *out);
    void (*destroy)(void *plan);
} Peer;

extern const Peer cufft_peer, fftw_peer, mkl_peer;

enum { CUFFT, FFTW, MKL, PEER_COUNT };
extern const Peer *const peers[PEER_COUNT];

// False if the problem is beyond the peer. The trial is NULL to compile ahead.
bool peer_plan(const Peer *peer, const Layout *layout, const Trial *trial, Contender *contender);
void peer_destroy(Contender *contender);
