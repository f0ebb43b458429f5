// The text form of a problem: TYPE LENGTHS [BATCH] [WORD...], as docs/problem-text.md describes it.
#pragma once
#include "skfft.h"

// Reads the words. Whether the problem makes sense is for problem_resolve to say.
skfft_status problem_parse(const char *text, skfft_problem *problem);

// Takes any problem, valid or not, and returns the length as snprintf does.
size_t problem_format(char *text, size_t capacity, const skfft_problem *problem);
