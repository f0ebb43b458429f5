#include "cuda/cache.h"

#include "support/error.h"

#include <stdlib.h>
#include <string.h>

// Past either bound the cache shrinks to half of it, so that one wait for the device pays for many
// frees. The bytes hold two of the largest ordinary work areas; the count, a few hundred plans.
static const size_t MAX_IDLE_BYTES = (size_t)128 << 20;
enum { MAX_IDLE_COUNT = 512 };

void cache_init(Cache *cache) {
    *cache = (Cache){.lock = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&cache->used);
    TAILQ_INIT(&cache->idle);
}

static void enter_idle(Cache *cache, Resource *resource) {
    bool reusable = resource->kind == RESOURCE_MODULE || resource->kind == RESOURCE_TABLE;
    if (reusable && resource->bytes <= MAX_IDLE_BYTES / 2)
        TAILQ_INSERT_TAIL(&cache->idle, resource, link);
    else
        TAILQ_INSERT_HEAD(&cache->idle, resource, link);
    cache->idle_bytes += resource->bytes;
    cache->idle_count++;
}

static void leave_idle(Cache *cache, Resource *resource) {
    TAILQ_REMOVE(&cache->idle, resource, link);
    cache->idle_bytes -= resource->bytes;
    cache->idle_count--;
}

static Resource *find(const struct ResourceList *list, ResourceKind kind, const void *key, size_t key_bytes) {
    Resource *resource = NULL;
    TAILQ_FOREACH(resource, list, link) {
        if (resource->kind == kind && resource->key_bytes == key_bytes &&
            memcmp(resource->key, key, key_bytes) == 0)
            break;
    }
    return resource;
}

static Resource *find_idle_or_make(Cache *cache, ResourceKind kind, const void *key, size_t key_bytes) {
    Resource *resource = find(&cache->idle, kind, key, key_bytes);
    if (resource) {
        leave_idle(cache, resource);
        return resource;
    }
    resource = malloc(sizeof *resource + key_bytes);
    if (!resource)
        return NULL;
    *resource = (Resource){
        .filling = PTHREAD_MUTEX_INITIALIZER, .cache = cache, .kind = kind, .key_bytes = key_bytes};
    memcpy(resource->key, key, key_bytes);
    return resource;
}

skfft_status cache_take(Cache *cache, ResourceKind kind, const void *key, size_t key_bytes,
                        Resource **resource) {
    pthread_mutex_lock(&cache->lock);
    Resource *found = find(&cache->used, kind, key, key_bytes);
    if (!found)
        found = find_idle_or_make(cache, kind, key, key_bytes);
    if (found && found->users++ == 0)
        TAILQ_INSERT_HEAD(&cache->used, found, link);
    pthread_mutex_unlock(&cache->lock);
    *resource = found;
    return found ? SKFFT_OK : out_of_host_memory();
}

void cache_drop(Resource *resource) {
    if (!resource)
        return;
    Cache *cache = resource->cache;
    pthread_mutex_lock(&cache->lock);
    if (--resource->users == 0) {
        TAILQ_REMOVE(&cache->used, resource, link);
        enter_idle(cache, resource);
    }
    pthread_mutex_unlock(&cache->lock);
}

// Takes the next resource to evict out of the cache, or returns NULL if it is within these bounds.
static Resource *take_excess(Cache *cache, size_t bytes, int count) {
    pthread_mutex_lock(&cache->lock);
    Resource *resource = NULL;
    if (cache->idle_bytes > bytes || cache->idle_count > count) {
        resource = TAILQ_FIRST(&cache->idle);
        leave_idle(cache, resource);
    }
    pthread_mutex_unlock(&cache->lock);
    return resource;
}

bool cache_forget(Cache *cache) {
    pthread_mutex_lock(&cache->lock);
    bool unused = TAILQ_EMPTY(&cache->used);
    pthread_mutex_unlock(&cache->lock);
    for (Resource *resource = NULL; unused && (resource = take_excess(cache, 0, 0));)
        free(resource);
    return unused;
}

static CUresult free_object(const Resource *resource) {
    if (resource->module)
        return driver.cuModuleUnload(resource->module);
    if (resource->event)
        return driver.cuEventDestroy_v2(resource->event);
    return resource->memory ? driver.cuMemFree_v2(resource->memory) : CUDA_SUCCESS;
}

static void shrink(Cache *cache, size_t bytes, int count) {
    Resource *resource = NULL;
    while ((resource = take_excess(cache, bytes, count)) && free_object(resource) == CUDA_SUCCESS)
        free(resource);
    if (resource) { // what the driver failed to free goes back, for the next time
        pthread_mutex_lock(&cache->lock);
        enter_idle(cache, resource);
        pthread_mutex_unlock(&cache->lock);
    }
}

bool cache_is_overfull(Cache *cache) {
    pthread_mutex_lock(&cache->lock);
    bool overfull = cache->idle_bytes > MAX_IDLE_BYTES || cache->idle_count > MAX_IDLE_COUNT;
    pthread_mutex_unlock(&cache->lock);
    return overfull;
}

void cache_trim(Cache *cache) {
    if (cache_is_overfull(cache))
        shrink(cache, MAX_IDLE_BYTES / 2, MAX_IDLE_COUNT / 2);
}

static CUresult ask_driver(CUdeviceptr *memory, size_t bytes, const CUstream *order) {
    return order ? driver.cuMemAllocAsync(memory, bytes, *order) : driver.cuMemAlloc_v2(memory, bytes);
}

skfft_status cache_allocate(Cache *cache, CUdeviceptr *memory, size_t bytes, const CUstream *order) {
    CUresult result = ask_driver(memory, bytes, order);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        shrink(cache, 0, 0);
        result = ask_driver(memory, bytes, order);
    }
    if (result != CUDA_SUCCESS)
        *memory = 0;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return fail(SKFFT_OUT_OF_MEMORY, "the GPU has no room for %zu more bytes: free some memory", bytes);
    return driver_status(result, order ? "cuMemAllocAsync" : "cuMemAlloc");
}

skfft_status cache_give_memory(Resource *resource, size_t bytes) {
    if (resource->memory)
        return SKFFT_OK;
    TRY(cache_allocate(resource->cache, &resource->memory, bytes, NULL));
    resource->bytes = bytes;
    return SKFFT_OK;
}

skfft_status cache_lend(Cache *cache, void **memory, size_t bytes) {
    CUdeviceptr address = 0;
    Resource *resource = NULL;
    TRY(cache_allocate(cache, &address, bytes, NULL));
    if (cache_take(cache, RESOURCE_MEMORY, &address, sizeof address, &resource) != SKFFT_OK) {
        driver.cuMemFree_v2(address);
        return out_of_host_memory();
    }
    if (resource->memory) // an earlier loan of this address, which its borrower gave to cudaFree
        cache_drop(resource);
    resource->memory = address;
    resource->bytes = bytes;
    *memory = device_pointer(address);
    return SKFFT_OK;
}

bool cache_take_back(Cache *cache, const void *memory) {
    CUdeviceptr address = (uintptr_t)memory;
    pthread_mutex_lock(&cache->lock);
    Resource *lent = find(&cache->used, RESOURCE_MEMORY, &address, sizeof address);
    bool known = lent || find(&cache->idle, RESOURCE_MEMORY, &address, sizeof address);
    pthread_mutex_unlock(&cache->lock);
    cache_drop(lent);
    return known;
}
