// Device memory. Its addresses are never reused, and the host cannot dereference them.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WRITTEN = 0xff, REMEMBERED_USES = 32 };

// The bytes from low up to high.
typedef struct {
    uint64_t low, high;
} Span;

// What some work on a stream did with an allocation.
typedef struct {
    Span span;
    bool writes;
    int stream;
    uint32_t time;
} Use;

typedef struct {
    uint64_t address;
    size_t size;
    unsigned char *bytes;
    unsigned char *written; // zero or WRITTEN for each byte
    const void *owner;      // the context
    struct Cell **pages;    // who touched what, during a launch
    Span touched[2];        // by the last launch's reads and writes; whoever looks clears them
    Use uses[REMEMBERED_USES];
    size_t use_count;
} Allocation;

// NULL when the host has no room.
Allocation *memory_allocate(size_t size, const void *owner);
void memory_free(Allocation *allocation);
// Whether the address is in the range that devices use, allocated or not.
bool is_device_address(uint64_t address);
// The allocation that holds the byte, or NULL.
Allocation *memory_find(uint64_t address);
// The live allocations are numbered in order of address. NULL past the last.
Allocation *memory_at(size_t index);

static inline bool memory_holds(const Allocation *allocation, uint64_t address, size_t size) {
    uint64_t offset = address - allocation->address;
    return offset < allocation->size && size <= allocation->size - offset;
}
