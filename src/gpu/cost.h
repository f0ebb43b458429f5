// The cost model: how long a kernel takes, given what it demands.
#pragma once
#include "gpu/demand.h"

// Blocks on one multiprocessor, or 0 if the kernel does not fit.
int resident_blocks(const Demand *demand, const Limits *limits);
// The most shared memory that a block can have without lowering that.
int shared_allowance(const Demand *demand, const Limits *limits);
double kernel_nanoseconds(const Demand *demand, const Limits *limits);
// Whether some block size would make a sketched kernel faster than that.
bool may_beat(Demand sketch, const Limits *limits, double nanoseconds);
// Of a whole call, whose kernels take that long on the device.
double call_nanoseconds(double on_device, int launches, size_t scratch_bytes, const Limits *limits);
// Its inverse: the time on the device that makes a call last `of_call`, or 0 if every call is longer.
double device_nanoseconds(double of_call, int launches, size_t scratch_bytes, const Limits *limits);
// No such number of the job's passes, in so many kernels, is faster on the device.
double least_nanoseconds(const Job *job, const Limits *limits, int passes, int kernels, double spilled_bytes);
// The job is too small to keep every multiprocessor busy with ordinary tiles.
bool is_small(const Job *job, const Limits *limits);
