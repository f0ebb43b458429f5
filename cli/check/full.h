// Holds one problem to every promise that a single thread can observe.
#pragma once
#include "check/layout.h"

// The value of one number of the input, in place of a random one.
typedef double InputRule(const Index *index, int part, Random *random);

// Runs the problem on data, offsets and a work area that are drawn from its text, so that the text
// alone replays it. Every output is compared with the reference; the input, gaps and guard bands
// must survive; a second run must give the same bits, even with a NaN in another member.
// `rule` may be NULL. `error` is the largest relative L2 error that was seen.
bool check_fully(const skfft_problem *problem, InputRule *rule, double *error);
