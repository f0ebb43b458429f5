// Each command returns the process's exit status.
#pragma once
#include "options.h"

int info_command(const Options *options);
int plan_command(const Options *options);
int verify_command(const Options *options);
int bench_command(const Options *options);
int draw_command(const Options *options);
// Takes the program's own words, which end with NULL, and returns only if it cannot be started.
int run_command(char **words);

// Prints the last failure and returns the status.
int complain(int status);

// The plan in words. The caller frees it.
char *plan_text(const skfft_plan *plan, bool with_code);
