// Threads plan, run and destroy at once, and share one plan and its work area.
#include "expect.h"

#include <pthread.h>

enum { THREADS = 4, ROUNDS = 10, INPUTS = 12 * 10, OUTPUTS = 5 * 7 };

// Two jobs with the work area between them. One thread, because sanitizers cannot see into OpenMP.
static const char PROBLEM[] = "r2r 12x10 dct2 out.shape=5,7 threads=1";

typedef struct {
    int number;
    const skfft_plan *shared;
    const float *input;
} Worker;

static void run_on(const skfft_plan *plan, void *stream, const float *in, float *out, float *result) {
    SUCCEEDS(skfft_execute(plan, in, out, &(skfft_call){.stream = stream}));
    SUCCEEDS(skfft_copy(SKFFT_DEFAULT_DEVICE, result, out, sizeof(float[OUTPUTS]), stream));
    SUCCEEDS(skfft_synchronize(SKFFT_DEFAULT_DEVICE, stream));
}

static void *work(void *argument) {
    const Worker *worker = argument;
    void *stream = NULL;
    SUCCEEDS(skfft_stream_create(SKFFT_DEFAULT_DEVICE, &stream));
    float *in = on_device(worker->input, sizeof(float[INPUTS]));
    float *out = on_device(NULL, sizeof(float[OUTPUTS]));
    char mistake[32];
    snprintf(mistake, sizeof mistake, "thread%d", worker->number);
    for (int round = 0; round < ROUNDS; round++) {
        skfft_problem unread;
        EXPECT(skfft_parse(mistake, &unread) == SKFFT_INVALID_ARGUMENT);
        float alone[OUTPUTS];
        float sharing[OUTPUTS];
        skfft_plan *own = planned(PROBLEM);
        run_on(own, stream, in, out, alone);
        skfft_plan_destroy(own);
        for (int repeat = 0; repeat < ROUNDS; repeat++) {
            run_on(worker->shared, stream, in, out, sharing);
            EXPECT(agree(sharing, alone, OUTPUTS));
        }
        EXPECT(strstr(skfft_error(), mistake));
    }
    free_on_device(in);
    free_on_device(out);
    SUCCEEDS(skfft_stream_destroy(SKFFT_DEFAULT_DEVICE, stream));
    return NULL;
}

int main(void) {
    keep_jobs_apart(true);
    skfft_plan *shared = planned(PROBLEM);
    EXPECT(skfft_work_size(shared) > 0);
    float *inputs = noise(THREADS * INPUTS);
    Worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){i, shared, inputs + i * INPUTS};
        EXPECT(pthread_create(&threads[i], NULL, work, &workers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_join(threads[i], NULL) == 0);
    skfft_plan_destroy(shared);
    free(inputs);
}
