// What the classic tests share. They use only the public headers, so they run on any device.
#pragma once
#include <mufft.h>
#include <musa_runtime.h>

#define INTS(...) ((int[]){__VA_ARGS__})
#define LONGS(...) ((long long[]){__VA_ARGS__})

#define EXPECT(expected, call) expect_equal(expected, call, #call, __FILE__, __LINE__)
#define SUCCEEDS(call) EXPECT(0, call)
#define HOLDS(condition) EXPECT(true, condition)
void expect_equal(long long expected, long long actual, const char *text, const char *file, int line);
int failure_count(void);

// Runs the tests and gives the exit status. With the argument "gpu", skips if there is none.
int run_tests(int argc, char **argv, void (*const tests[])(void));

void *device_copy(const void *host, size_t bytes);
mufftHandle empty_handle(void);
mufftHandle handle_without_work_area(void);
// Device memory full of rubbish, or NULL for no bytes.
void *dirty_area(size_t bytes);
