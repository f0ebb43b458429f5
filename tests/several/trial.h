// Runs one transform on several devices, through Skipper or the vendor's library, and checks the result.
#pragma once
#include "mufft.h"
#include "skfft.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_DEVICES = 16, SKIPPED = 77 };
enum { INPUT, OUTPUT, NATURAL, SHUFFLED, INPUT_SHUFFLED }; // the formats

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
void expect(bool holds, const char *text, const char *file, int line);

// clang-format off
#define LIBRARY_FUNCTIONS(X) \
    X(Create) X(Destroy) X(MakePlanMany) \
    X(XtSetGPUs) X(XtMalloc) X(XtFree) X(XtMemcpy) X(XtQueryPlan) X(XtExecDescriptor)
// clang-format on
#define LIBRARY_POINTER(name) __typeof__(mufft##name) *name; // NOLINT(bugprone-macro-parentheses)
typedef struct {
    LIBRARY_FUNCTIONS(LIBRARY_POINTER)
} Library;

extern const Library skipper;

typedef struct {
    mufftType type;
    int n[3];
    int batch;
    int format; // of the input; INPUT means out of place
    int direction;
} Case;

// Every kind of spread, type and starting format. The list ends with a batch of 0.
extern const Case CASES[];

typedef struct {
    mufftResult planned; // nothing else is filled in after a refusal
    int format;
    size_t sizes[MOST_DEVICES];
    mufftXt1dFactors factors;
    double error;        // of what XtMemcpy brings to the host, over the promised error
    bool parts_in_order; // the devices hold it as the format says
    bool unshuffles;     // a copy between devices gives the natural order
} Outcome;

// The native device for a number in a list.
skfft_device device_of(int ordinal);
Outcome run_case(const Library *library, const Case *test, int count, int *ordinals);
void print_outcome(const char *who, const Case *test, int count, const Outcome *outcome);
