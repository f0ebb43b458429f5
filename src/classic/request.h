// The arguments of any planning call, and their translation into a native problem.
#pragma once
#include "classic/handle.h"

typedef struct {
    const void *embed; // NULL: packed, whatever the stride and dist
    long long stride, dist;
} Embedding;

typedef struct {
    int rank;
    const void *n;
    bool wide; // n and the embeds are arrays of long long, not of int
    Embedding in, out;
    long long batch;
    mufftType type;
    const musaDataType *data_types; // in the place of type: those of the input, output and execution
} Request;

// Checks the request and translates it under the handle's settings.
mufftResult translate(const Request *request, const Handle *handle, Transform *transform);

// The placement that gives real rows the padding which the handle asks for.
skfft_placement placement_for(const Handle *handle, skfft_kind kind);
