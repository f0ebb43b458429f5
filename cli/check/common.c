#include "check/common.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int reference_threads = 1;

static char reason[TEXT_CAPACITY];

const char *failure(void) {
    return reason;
}

void set_failure(const char *format, ...) {
    char text[sizeof reason]; // an argument may be the previous reason
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    snprintf(reason, sizeof reason, "%s", text);
}

bool succeeded(skfft_status status) {
    return status == SKFFT_OK || FAIL("%s", skfft_error());
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fprintf(stderr, "skfft: out of host memory\n");
        exit(EXIT_FAILURE);
    }
    return memory;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

static int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double quantile(double *values, int count, double fraction) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[lround(fraction * (count - 1))];
}
