// Shares loops between threads. Without OpenMP, and in the child of a threaded process, there is one.
#pragma once
#include <pthread.h>
#include <stdint.h>
#include <sys/queue.h>

int available_threads(void);

// Does the items from `first` up to `end`, as worker number `worker`.
typedef void Share(const void *context, int64_t first, int64_t end, int worker);

// Each worker's share depends only on `count` and `workers`, however many threads there really are.
void share_out(int workers, int64_t count, Share *share, const void *context);

// A mutex that is free in the child of a fork, where the thread that held it does not exist.
typedef struct Lock {
    pthread_mutex_t mutex;
    LIST_ENTRY(Lock) link;
} Lock;

void lock_open(Lock *lock);
void lock_close(Lock *lock);
