// Where the scheduler's limits come from: the device, then two diagnostic environment variables.
#pragma once
#include "cuda/cache.h"
#include "gpu/limits.h"

// The device's context must be current.
skfft_status limits_of_device(CUdevice device, Cache *cache, Limits *limits, int *capability);

// Lowers the limits as SKFFT_GPU_LIMITS says, and reads SKFFT_GPU_SCHEDULE.
skfft_status limits_from_environment(Limits *limits, int *choice);
