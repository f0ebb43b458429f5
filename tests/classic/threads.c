// The table of handles, under many threads and when it is full.
#include "case.h"

#include "check/common.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { THREADS = 4, HANDLES = 5000, HANDLE_LIMIT = 1 << 18 };

static mufftHandle handles[THREADS][HANDLES];
static atomic_int destroyed;

// Each thread is given its own row of handles.
static void in_threads(void *(*work)(void *row)) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        SUCCEEDS(pthread_create(&threads[i], NULL, work, handles[i]));
    for (int i = 0; i < THREADS; i++)
        SUCCEEDS(pthread_join(threads[i], NULL));
}

static void *create_row(void *row) {
    for (int i = 0; i < HANDLES; i++) {
        ((mufftHandle *)row)[i] = empty_handle();
        SUCCEEDS(mufftDestroy(empty_handle()));
    }
    return NULL;
}

static void *destroy_every_row(void *row) {
    (void)row;
    for (int i = 0; i < THREADS * HANDLES; i++)
        destroyed += mufftDestroy(handles[i % THREADS][i / THREADS]) == MUFFT_SUCCESS;
    return NULL;
}

static void each_handle_is_issued_and_destroyed_once(void) {
    in_threads(create_row);
    in_threads(destroy_every_row);
    EXPECT(THREADS * HANDLES, destroyed);
}

static const Case travelling = {MUFFT_R2C, {12, 10}, .batch = 2};

static void *plan_and_run(void *row) {
    mufftHandle *plans = row;
    for (int n = 20; n < 26; n++) {
        Case c = {MUFFT_C2C, {n}, .batch = 2};
        check_and_destroy(plan_many(c), c);
    }
    check_and_destroy(plans[0], travelling);
    plans[0] = plan_many(travelling);
    return NULL;
}

static void plans_move_between_threads(void) {
    for (int i = 0; i < THREADS; i++)
        handles[i][0] = plan_many(travelling);
    in_threads(plan_and_run);
    for (int i = 0; i < THREADS; i++)
        check_and_destroy(handles[i][0], travelling);
}

static void a_full_table_refuses_and_recovers(void) {
    mufftHandle *all = allocate(HANDLE_LIMIT, sizeof *all), extra;
    for (int i = 0; i < HANDLE_LIMIT; i++)
        all[i] = empty_handle();
    EXPECT(MUFFT_ALLOC_FAILED, mufftCreate(&extra));
    mufftHandle stale = all[7];
    SUCCEEDS(mufftDestroy(stale));
    all[7] = empty_handle(); // in the very slot
    EXPECT(MUFFT_INVALID_PLAN, mufftSetStream(stale, NULL));
    for (int i = 0; i < HANDLE_LIMIT; i++)
        SUCCEEDS(mufftDestroy(all[i]));
    free(all);
}

int main(int argc, char **argv) {
    void (*const tests[])(void) = {each_handle_is_issued_and_destroyed_once, plans_move_between_threads,
                                   a_full_table_refuses_and_recovers, NULL};
    return run_tests(argc, argv, tests);
}
