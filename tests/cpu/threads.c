// Threads: which plans get them, that they give the same bits on every run, and forks.
#include "api/expect.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NUMBERS = 1 << 18, FORKS = 10, PATIENCE_SECONDS = 60 };

// Each has a work area, and reads and writes at most NUMBERS floats.
static const char *const PROBLEMS[] = {"c2c 131072 threads=3", "c2c 50021 threads=2",
                                       "r2c 50x60x70 threads=4", "r2r 4096 64 dct2 threads=5"};

typedef struct {
    skfft_plan *plan;
    float *in, *expected;
    atomic_bool stop;
} Fixture;

static bool has_threads(const char *problem) {
    char description[4096];
    skfft_plan *plan = planned(problem);
    skfft_describe(description, sizeof description, plan, false);
    skfft_plan_destroy(plan);
    return strstr(description, " threads\n") || strstr(description, " threads,");
}

static float *transformed(const Fixture *fixture) {
    float *out = calloc(NUMBERS, sizeof *out);
    SUCCEEDS(skfft_execute(fixture->plan, fixture->in, out, NULL));
    return out;
}

static bool repeats_itself(const Fixture *fixture) {
    void *out = transformed(fixture);
    bool is_same = memcmp(out, (void *)fixture->expected, NUMBERS * sizeof(float)) == 0;
    free(out);
    return is_same;
}

static void *keep_running(void *argument) {
    Fixture *fixture = argument;
    while (!fixture->stop)
        EXPECT(repeats_itself(fixture));
    return NULL;
}

// The parent has used its threads, and another is most likely inside the plan as it forks.
static void test_forks(const char *problem, Fixture *fixture) {
    pthread_t other;
    EXPECT(pthread_create(&other, NULL, keep_running, fixture) == 0);
    float *out = calloc(NUMBERS, sizeof *out);
    for (int i = 0; i < FORKS; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(PATIENCE_SECONDS);
            _exit(skfft_execute(fixture->plan, fixture->in, out, NULL) != SKFFT_OK ||
                  memcmp((void *)out, (void *)fixture->expected, NUMBERS * sizeof *out) != 0);
        }
        int status = 1;
        EXPECT_OF(problem, waitpid(child, &status, 0) == child && status == 0);
    }
    free(out);
    fixture->stop = true;
    pthread_join(other, NULL);
}

// Before the process has had any threads, its children keep theirs.
static void test_early_fork(void) {
    skfft_device_info parent;
    SUCCEEDS(skfft_query_device(SKFFT_CPU, &parent));
    pid_t child = fork();
    if (child == 0) {
        skfft_device_info info;
        _exit(skfft_query_device(SKFFT_CPU, &info) != SKFFT_OK || info.processors != parent.processors);
    }
    int status = 1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

int main(void) {
    test_early_fork();
    EXPECT(!has_threads("c2c 4096 threads=8"));
    EXPECT(!has_threads("r2r 64x64 dct2 threads=8"));
    EXPECT(!has_threads("c2c 512x512 threads=1"));
    for (int i = 0; i < COUNT(PROBLEMS); i++) {
        EXPECT_OF(PROBLEMS[i], has_threads(PROBLEMS[i]));
        Fixture fixture = {planned(PROBLEMS[i]), .in = noise(NUMBERS)};
        fixture.expected = transformed(&fixture);
        EXPECT_OF(PROBLEMS[i], repeats_itself(&fixture));
        test_forks(PROBLEMS[i], &fixture);
        skfft_plan_destroy(fixture.plan);
        free(fixture.in);
        free(fixture.expected);
    }
    return 0;
}
