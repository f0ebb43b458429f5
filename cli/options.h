// The command line, parsed.
#pragma once
#include "check/common.h"

enum { EXIT_USAGE = 2, EXIT_NO_DEVICE = 3 };

typedef enum { INFO = 1, PLAN = 2, VERIFY = 4, BENCH = 8, DRAW = 16 } Command;

typedef struct {
    char **words; // what is not an option
    int word_count;
    skfft_device device;
    const char *suite, *classes, *tsv;
    int64_t from, seconds, timeout, jobs, threads;
    int64_t random, seed, points, lengths;
    int64_t candidates, repeats;
    bool ptx, fused, full, quiet, no_peer, plan_times, errors;
} Options;

bool parse_options(Options *options, Command command, int argc, char **argv);
void print_options(Command command);

int core_count(void);
