// Every problem has a schedule, and planning fits a small thread's stack.
#include "../api/expect.h"
#include "check/draw.h"

#include <pthread.h>

enum { STACK_BYTES = 256 << 10, LARGEST_FACTOR = 130, RANDOM_PROBLEMS = 200 };

static void expect_schedule(const skfft_problem *problem) {
    char text[1024];
    skfft_format(text, sizeof text, problem);
    size_t bytes = 0;
    EXPECT_OF(text, skfft_estimate(&bytes, problem) == SKFFT_OK);
}

// A factor that is first has no twiddles, and one in a convolution needs the most registers.
static void test_factors(void) {
    static const char *const WAYS[] = {"c2c",          "z2z",          "d2z",         "z2d",
                                       "c2c convolve", "z2z convolve", "d2d convolve"};
    for (int way = 0; way < COUNT(WAYS); way++)
        for (int n = 2; n <= LARGEST_FACTOR; n++)
            for (int length = n; length <= n * n; length *= n) {
                char text[64];
                snprintf(text, sizeof text, "%.3s %d 5%s", WAYS[way], length, WAYS[way] + 3);
                skfft_problem problem = parsed(text);
                expect_schedule(&problem);
            }
}

static void *test_all(void *unused) {
    static const char *const DEEP[] = {"r2r 3x4x10x2x8x5x2x2 convolve", "c2c 67x71x73x79 convolve",
                                       "r2r 1000003 dct4", "c2c 3721 convolve", "r2c 4299816960 inplace"};
    for (int i = 0; i < COUNT(DEEP); i++) {
        skfft_problem problem = parsed(DEEP[i]);
        problem.caller_work_area = true;
        skfft_plan *plan = NULL;
        EXPECT_OF(DEEP[i], skfft_plan_create(&plan, &problem) == SKFFT_OK);
        skfft_plan_destroy(plan);
    }
    test_factors();
    Random random = {1};
    for (int i = 0; i < RANDOM_PROBLEMS; i++) {
        skfft_problem problem = random_problem(&random, INT64_C(1) << (10 + i % 24), i % 2);
        expect_schedule(&problem);
    }
    return unused;
}

int main(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    EXPECT(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, STACK_BYTES));
    EXPECT(!pthread_create(&thread, &attributes, test_all, NULL) && !pthread_join(thread, NULL));
}
