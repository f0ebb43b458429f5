// What the simulator's own tests share.
#pragma once
#include "simulator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define SUCCEEDS(call) EXPECT((call) == CUDA_SUCCESS)
#define FAULTS(call, words) EXPECT((call) != CUDA_SUCCESS && strstr(simulator_fault(), words))

static inline void expect(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: expected %s\n", line, text);
        exit(1);
    }
}

static inline CUresult load_kernel(const char *ptx, CUmodule *module, CUfunction *function) {
    CUresult result = cuModuleLoadDataEx(module, ptx, 0, NULL, NULL);
    return result == CUDA_SUCCESS ? cuModuleGetFunction(function, *module, "test") : result;
}
