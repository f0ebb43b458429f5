// Owns the driver objects of one context, shares them by key, and puts off freeing them.
//
// Nothing tells us when the last kernel that uses an object ends: it may be on a stream that is gone,
// or in a graph. The driver's own frees wait for the whole context, which is safe but rude. So an
// unused object stays here, where the next plan may find it, until there are too many.
#pragma once
#include "cuda/driver.h"
#include "support/error.h"

#include <pthread.h>
#include <sys/queue.h>

typedef enum {
    RESOURCE_MODULE,     // keyed by its PTX
    RESOURCE_TABLE,      // by its recipe
    RESOURCE_EVENT,      // by its owner's address
    RESOURCE_GRAPH_AREA, // by its owner, capture and stream
    RESOURCE_MEMORY,     // a work area or a caller's array, by its address
} ResourceKind;

typedef struct Cache Cache;

typedef struct Resource {
    // Whoever finds a resource empty fills it in, holding this lock.
    pthread_mutex_t filling;
    bool filled;
    CUdeviceptr memory;
    size_t bytes;
    CUevent event;
    CUmodule module;
    CUfunction function;
    int shared_bytes; // the most that the function may be launched with

    // The cache's own.
    TAILQ_ENTRY(Resource) link;
    Cache *cache;
    int users;
    ResourceKind kind;
    size_t key_bytes;
    char key[];
} Resource;

TAILQ_HEAD(ResourceList, Resource);

struct Cache {
    pthread_mutex_t lock;     // never held during a driver call
    struct ResourceList used; // in no order
    struct ResourceList idle; // in the order of eviction
    size_t idle_bytes;
    int idle_count;
};

// These make no driver call.
void cache_init(Cache *cache);
skfft_status cache_take(Cache *cache, ResourceKind kind, const void *key, size_t key_bytes,
                        Resource **resource);
void cache_drop(Resource *resource);
// Takes back what cache_lend gave, and says whether it was that.
bool cache_take_back(Cache *cache, const void *memory);
bool cache_is_overfull(Cache *cache);
// For a context that is gone. Refuses while any resource is in use.
bool cache_forget(Cache *cache);

// These need the context current and capture relaxed.
void cache_trim(Cache *cache);
// In the order of a stream, if one is pointed to. Frees all that is unused before it gives up.
skfft_status cache_allocate(Cache *cache, CUdeviceptr *memory, size_t bytes, const CUstream *order);
skfft_status cache_give_memory(Resource *resource, size_t bytes); // unless it has some
skfft_status cache_lend(Cache *cache, void **memory, size_t bytes);

static inline skfft_status out_of_host_memory(void) {
    fail(SKFFT_OUT_OF_MEMORY, "out of host memory; free some and try again");
    return SKFFT_OUT_OF_MEMORY;
}
