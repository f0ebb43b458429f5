// Shared libraries that may or may not be on the machine.
#pragma once
#include "check/common.h"

typedef struct {
    const char *name;
    void *pointer; // to the function pointer to set
} Symbol;

// Opens the first of the files, a NULL-terminated list, that exists. Its symbols are the names
// after the prefix.
bool load_library(const char *const *files, const char *prefix, const Symbol *symbols, int count);
