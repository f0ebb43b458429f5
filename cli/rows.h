// The problems that a command works through: from its words, a suite file or a seed.
#pragma once
#include "options.h"

enum { CLASS_CAPACITY = 32 };

typedef struct {
    int number; // from 1, counted before any filter
    char class[CLASS_CAPACITY];
    skfft_problem problem;
} Row;

typedef struct {
    Row *rows;
    int count;
} Rows;

// The caller frees rows->rows, even after a failure.
bool read_rows(Rows *rows, const Options *options);

// Without its device. The text lasts until the next call.
const char *problem_text(const skfft_problem *problem);
