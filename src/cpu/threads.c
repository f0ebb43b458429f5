#include "cpu/threads.h"

#include <stdbool.h>

#ifdef _OPENMP
#include <pthread.h>

// From omp.h, which not every compiler that checks this file has.
int omp_get_max_threads(void);

// OpenMP's threads do not survive a fork, and the child would wait for them for ever.
static bool forked;

static void note_fork(void) {
    forked = true;
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, note_fork);
}
#endif

int available_threads(void) {
#ifdef _OPENMP
    if (!forked)
        return omp_get_max_threads();
#endif
    return 1;
}

static void work(int worker, int workers, int64_t count, Share *share, const void *context) {
    int64_t first = count * worker / workers;
    int64_t end = count * (worker + 1) / workers;
    if (first < end)
        share(context, first, end, worker);
}

void share_out(int workers, int64_t count, Share *share, const void *context) {
    if (workers == 1) {
        share(context, 0, count, 0);
        return;
    }
#ifdef _OPENMP
    if (!forked) {
#pragma omp parallel for num_threads(workers) schedule(static)
        for (int worker = 0; worker < workers; worker++)
            work(worker, workers, count, share, context);
        return;
    }
#endif
    for (int worker = 0; worker < workers; worker++)
        work(worker, workers, count, share, context);
}
