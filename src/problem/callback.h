// A caller's device function that stands in for the loads of the input, or the stores of the output.
// Only a GPU runs one. What the buffer holds, and where, is then the function's own business.
#pragma once
#include <stddef.h>

typedef struct {
    const char *name; // in C++, unmangled
    const void *code; // LTO-IR
    size_t code_bytes;
    void *info;          // passed on to the function
    size_t shared_bytes; // set aside for it in each block
} Callback;

// By BUFFER_IN and BUFFER_OUT. Either may be NULL.
typedef struct {
    const Callback *of[2];
} Callbacks;
