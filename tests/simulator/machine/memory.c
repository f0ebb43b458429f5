#include "machine/memory.h"
#include "machine/kernel.h"

#include <stdlib.h>
#include <string.h>

// Linux maps nothing of a process here. The gap keeps an overrun from landing in a neighbour.
static const uint64_t FIRST_ADDRESS = (uint64_t)1 << 45;
enum { GAP = 1 << 21, ALIGNMENT = 256 };

static uint64_t used;
static Allocation **allocations;
static size_t count;

Allocation *memory_allocate(size_t size, const void *owner) {
    Allocation *allocation = zeroed(1, sizeof *allocation);
    allocation->bytes = calloc(2, size);
    if (!allocation->bytes) {
        free(allocation);
        return NULL;
    }
    allocation->written = allocation->bytes + size;
    allocation->size = size;
    allocation->owner = owner;
    // The driver promises 256-byte alignment, so give no more.
    allocation->address = FIRST_ADDRESS + used + GAP + ALIGNMENT;
    used += (size / GAP + 3) * GAP;
    allocations = grown(allocations, count, sizeof(Allocation *));
    return allocations[count++] = allocation;
}

// The number of allocations that start at or before the address.
static size_t count_up_to(uint64_t address) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (allocations[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void memory_free(Allocation *allocation) {
    size_t after = count_up_to(allocation->address);
    memmove(allocations + after - 1, allocations + after, (count-- - after) * sizeof(Allocation *));
    free(allocation->bytes);
    free(allocation);
}

bool is_device_address(uint64_t address) {
    return address - FIRST_ADDRESS < used;
}

Allocation *memory_find(uint64_t address) {
    size_t after = count_up_to(address);
    return after && memory_holds(allocations[after - 1], address, 1) ? allocations[after - 1] : NULL;
}

Allocation *memory_at(size_t index) {
    return index < count ? allocations[index] : NULL;
}
