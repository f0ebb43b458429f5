// Prints a function as one PTX entry.
#pragma once
#include "gpu/program.h"
#include "ir/ir.h"

// The compiler is asked to leave room in the registers for `resident` blocks on a multiprocessor.
const char *print_ptx(Function *f, const Kernel *kernel, int target, int resident);
