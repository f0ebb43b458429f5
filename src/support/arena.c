#include "support/arena.h"

#include "support/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_BYTES = 16 << 10, // small, because thousands of live plans may each keep an arena
    FIRST_CAPACITY = 16,
};

struct Chunk {
    struct Chunk *older;
    max_align_t data[];
};

skfft_status arena_run(Arena *arena, skfft_status (*work)(void *context), void *context) {
    jmp_buf escape;
    jmp_buf *outer = arena->escape;
    arena->escape = &escape;
    if (setjmp(escape)) {
        arena->escape = outer;
        return fail(SKFFT_OUT_OF_MEMORY, "out of host memory while planning; free some and try again");
    }
    skfft_status status = work(context);
    arena->escape = outer;
    return status;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        longjmp(*arena->escape, 1);
    bytes += sizeof(max_align_t) - bytes % sizeof(max_align_t);
    if (bytes > arena->left) {
        size_t capacity = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        struct Chunk *chunk = calloc(1, sizeof *chunk + capacity);
        if (!chunk)
            longjmp(*arena->escape, 1);
        chunk->older = arena->chunks;
        arena->chunks = chunk;
        arena->next = (char *)chunk->data;
        arena->left = capacity;
    }
    arena->next += bytes;
    arena->left -= bytes;
    return arena->next - bytes;
}

void *arena_grow(Arena *arena, void *items, int count, int *capacity, size_t size) {
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : FIRST_CAPACITY;
    void *moved = arena_allocate(arena, *capacity, size);
    return count ? memcpy(moved, items, count * size) : moved;
}

void arena_release(Arena *arena) {
    while (arena->chunks) {
        struct Chunk *older = arena->chunks->older;
        free(arena->chunks);
        arena->chunks = older;
    }
    arena->left = 0;
}
