// What every part of the command needs: failure messages, memory, a clock and a share of the cores.
#pragma once
#include <skfft.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { TEXT_CAPACITY = 2048 }; // holds the text of any problem

// A function that returns false has left its reason here.
const char *failure(void);
void set_failure(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define FAIL(...) (set_failure(__VA_ARGS__), false)
bool succeeded(skfft_status status);

// Zeroed. Out of memory, the process ends with a message.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

double seconds_now(void);

// Sorts the values. The fraction is 0 for the least, 0.5 for the median and 1 for the greatest.
double quantile(double *values, int count, double fraction);

// The threads that this process computes references with.
extern int reference_threads;

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}
static inline int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}
static inline bool has_axis(unsigned axes, int axis) {
    return axes >> axis & 1;
}
