// SKFFT_GPU_LIMITS and SKFFT_GPU_SCHEDULE.
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char PROBLEM[] = "c2c 64x64 2";

// Runs the problem with a variable set, and returns its description with code.
static char *describe_with(const char *variable, const char *value) {
    setenv(variable, value, 1);
    Data data = make_data(PROBLEM, 1);
    skfft_plan *plan = make_plan(PROBLEM);
    OK(run(plan, &data, NULL));
    check_output(&data, NULL);
    size_t capacity = skfft_describe(NULL, 0, plan, true) + 1;
    char *text = malloc(capacity);
    EXPECT(text);
    skfft_describe(text, capacity, plan, true);
    skfft_plan_destroy(plan);
    free_data(&data);
    return text;
}

static bool same_plan(const char *variable, const char *first, const char *second) {
    char *a = describe_with(variable, first);
    char *b = describe_with(variable, second);
    bool same = strcmp(a, b) == 0;
    free(a);
    free(b);
    return same;
}

static skfft_status estimate_with(const char *variable, const char *value) {
    skfft_problem problem = gpu_problem(PROBLEM);
    size_t bytes = 0;
    setenv(variable, value, 1);
    skfft_status status = skfft_estimate(&bytes, &problem);
    EXPECT(status == SKFFT_OK || strstr(skfft_error(), variable));
    return status;
}

static void limits(void) {
    static const char NAME[] = "SKFFT_GPU_LIMITS";
    EXPECT(!same_plan(NAME, "", "shared=4096,cluster=1"));
    EXPECT(same_plan(NAME, "shared=4096,cluster=1", " Cluster = 1 , SHARED=4096,\r\n"));
    EXPECT(same_plan(NAME, "", "shared=99999999999,l2=2000000000,processors=9999,cluster=64,target=90"));
    char *oldest = describe_with(NAME, "target=75");
    EXPECT(strstr(oldest, ".target sm_75") && !strstr(oldest, "cluster"));
    free(oldest);
    const char *wrong[] = {"shared",    "shared=",   "shared=48k", "shared=-1", "l2=0",
                           "cluster=3", "target=86", "colour=1",   "=4"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        EXPECT(estimate_with(NAME, wrong[i]) == SKFFT_INVALID_ARGUMENT);
}

static void schedule_choice(void) {
    static const char NAME[] = "SKFFT_GPU_SCHEDULE";
    EXPECT(same_plan(NAME, "", " 0\n"));
    EXPECT(!same_plan(NAME, "0", "1"));
    EXPECT(estimate_with(NAME, "9999") == SKFFT_UNSUPPORTED);
    EXPECT(estimate_with(NAME, "99999999999") == SKFFT_UNSUPPORTED);
    EXPECT(estimate_with(NAME, "-1") == SKFFT_INVALID_ARGUMENT);
    EXPECT(estimate_with(NAME, "best") == SKFFT_INVALID_ARGUMENT);
}

const Test variable_tests[] = {
    {"limits", limits},
    {"schedule_choice", schedule_choice},
    {NULL, NULL},
};
