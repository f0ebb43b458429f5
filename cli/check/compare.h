// Compares a whole output with the reference.
#pragma once
#include "check/layout.h"

// Whether the relative L2 error and the worst single error are within the promise. The layout holds
// the input's values, and `output` is on the host, from its lowest address. `largest_error` is raised
// to the L2 error, whatever the verdict.
bool matches_reference(const Layout *layout, const void *output, double *largest_error);
