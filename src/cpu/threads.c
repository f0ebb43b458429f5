#include "cpu/threads.h"

#include <stdbool.h>

#ifdef _OPENMP
// From omp.h, which not every compiler that checks this file has.
int omp_get_max_threads(void);
#endif

// OpenMP's threads do not survive a fork, and the child would wait for them for ever.
static bool forked;

static LIST_HEAD(, Lock) locks;
static pthread_mutex_t list_mutex = PTHREAD_MUTEX_INITIALIZER;

static void hold_list(void) {
    pthread_mutex_lock(&list_mutex);
}

static void release_list(void) {
    pthread_mutex_unlock(&list_mutex);
}

static void start_child(void) {
    forked = true;
    for (Lock *lock = LIST_FIRST(&locks); lock; lock = LIST_NEXT(lock, link))
        pthread_mutex_init(&lock->mutex, NULL);
    release_list();
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(hold_list, release_list, start_child);
}

void lock_open(Lock *lock) {
    pthread_mutex_init(&lock->mutex, NULL);
    hold_list();
    LIST_INSERT_HEAD(&locks, lock, link);
    release_list();
}

void lock_close(Lock *lock) {
    hold_list();
    LIST_REMOVE(lock, link);
    release_list();
    pthread_mutex_destroy(&lock->mutex);
}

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
