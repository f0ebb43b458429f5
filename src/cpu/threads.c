#include "cpu/threads.h"

#include "math/integer.h"

#include <sched.h>
#include <stdbool.h>
#include <time.h>

#ifdef _OPENMP
// From omp.h, which not every compiler that checks this file has.
int omp_get_max_threads(void);
int omp_get_thread_num(void);
#endif

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define HAS_HAD_THREADS (!__libc_single_threaded)
#else
#define HAS_HAD_THREADS true
#endif

// OpenMP's threads do not survive a fork, and the child would wait for them for ever. Any library may
// have started them, so only the child of a process that never had threads gets its own.
static bool had_threads, forked;

static LIST_HEAD(, Lock) locks;
static pthread_mutex_t list_mutex = PTHREAD_MUTEX_INITIALIZER;

static void hold_list(void) {
    pthread_mutex_lock(&list_mutex);
}

static void release_list(void) {
    pthread_mutex_unlock(&list_mutex);
}

static void prepare_fork(void) {
    hold_list();
    had_threads = HAS_HAD_THREADS;
}

static void start_child(void) {
    forked |= had_threads;
    for (Lock *lock = LIST_FIRST(&locks); lock; lock = LIST_NEXT(lock, link))
        pthread_mutex_init(&lock->mutex, NULL);
    release_list();
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(prepare_fork, release_list, start_child);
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
    share(context, count * worker / workers, count * (worker + 1) / workers, worker);
}

#ifdef _OPENMP
// Where other work has the cores, a team waits milliseconds for a thread that is not running. So it keeps
// an account of the nanoseconds that it saves against one thread, and in debt it rests for long enough
// to keep such losses small.
enum { MOST_CREDIT = 20000000, REST_PER_DEBT = 20, LONGEST_REST = 1000000000 };
static _Atomic int64_t credit = MOST_CREDIT, rest_until;

// OpenMP's threads spin for longer than this before they sleep, unless they are told not to.
enum { SPIN_NANOSECONDS = 100000 };
static _Atomic int64_t awake_until;

static int64_t nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

// In a virtual machine Linux often wakes a thread on its waker's core, and leaves it there although
// others are idle. This moves the calling thread elsewhere, and binds nothing. Returns whether it was there.
static bool leave_core(int core) {
    cpu_set_t allowed;
    if (sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return false;
    cpu_set_t others = allowed;
    CPU_CLR(core, &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0)
        sched_setaffinity(0, sizeof allowed, &allowed);
    return true;
}

static bool work_as_team(int workers, int64_t count, Share *share, const void *context) {
    int64_t start = nanoseconds();
    if (forked || start < rest_until)
        return false;
    int core = sched_getcpu();
    int64_t quickest = INT64_MAX;
    bool may_be_asleep = start > awake_until;
    bool collided = false;
    // clang-format off
#pragma omp parallel for num_threads(workers) schedule(static) reduction(min: quickest) reduction(|: collided)
    // clang-format on
    for (int worker = 0; worker < workers; worker++) {
        if (omp_get_thread_num() > 0)
            collided |= leave_core(core);
        else if (worker == 0 && may_be_asleep)
            sched_yield(); // to a thread that woke here
        int64_t own_start = nanoseconds();
        work(worker, workers, count, share, context);
        quickest = min64(quickest, nanoseconds() - own_start);
    }
    int64_t end = nanoseconds();
    awake_until = collided ? 0 : end + SPIN_NANOSECONDS;
    int64_t balance = credit + workers * quickest - (end - start);
    credit = max64(0, min64(MOST_CREDIT, balance));
    if (balance < 0)
        rest_until = end + min64(LONGEST_REST, -balance * REST_PER_DEBT);
    return true;
}
#endif

void share_out(int workers, int64_t count, Share *share, const void *context) {
    workers = (int)min64(workers, count);
    if (workers == 1) {
        share(context, 0, count, 0);
        return;
    }
#ifdef _OPENMP
    if (work_as_team(workers, count, share, context))
        return;
#endif
    for (int worker = 0; worker < workers; worker++)
        work(worker, workers, count, share, context);
}
