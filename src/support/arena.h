// Memory that is released all at once. Code that runs under arena_run never sees an allocation fail.
#pragma once
#include "skfft.h"

#include <setjmp.h>

typedef struct {
    struct Chunk *chunks;
    char *next;
    size_t left;
    jmp_buf *escape;
} Arena;

// Calls work(context). If the arena runs out of memory, work is abandoned and that is reported, so
// work must hold nothing else that needs releasing while it allocates.
skfft_status arena_run(Arena *arena, skfft_status (*work)(void *context), void *context);

// Zeroed memory. Only valid under arena_run.
void *arena_allocate(Arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

// Returns the array, moved if need be, with room for item number `count`.
void *arena_grow(Arena *arena, void *items, int count, int *capacity, size_t size);

void arena_release(Arena *arena);
