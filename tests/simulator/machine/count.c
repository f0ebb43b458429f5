// Counts of what makes a kernel slow.
#include "machine/machine.h"

#include <inttypes.h>

enum { SECTOR_BYTES = 32, BANKS = 32, BANK_BYTES = 4 };

// Adds the value to a set, and returns whether it is new.
static bool add_new(uint64_t *set, int *count, uint64_t value) {
    for (int i = *count - 1; i >= 0; i--)
        if (set[i] == value)
            return false;
    set[(*count)++] = value;
    return true;
}

void count_sectors(const Warp *warp, const Operand *address, Mask mask) {
    if (!warp->machine->launch.counts)
        return;
    Counts *counts = &warp->machine->launch.counts[warp->position];
    uint64_t sectors[WARP];
    int count = 0;
    FOR_EACH_LANE (lane, mask)
        add_new(sectors, &count, lane_value(warp, address, lane) / SECTOR_BYTES);
    counts->sectors += count;
    counts->global_bytes += __builtin_popcount(mask) * access_bytes(current(warp));
}

// The banks serve 128 bytes at a time: a warp of 4-byte accesses, or half a warp of 8-byte ones.
void count_conflicts(const Warp *warp, const Operand *address, Mask mask) {
    if (!warp->machine->launch.counts)
        return;
    Counts *counts = &warp->machine->launch.counts[warp->position];
    int size = access_bytes(current(warp)) < BANK_BYTES ? BANK_BYTES : access_bytes(current(warp));
    int group = BANKS * BANK_BYTES / size;
    for (int first = 0; first < WARP; first += group) {
        uint64_t items[WARP];
        int count = 0, depth[BANKS] = {0}, deepest = 0;
        FOR_EACH_LANE (lane, mask & (EVERY_LANE >> (WARP - group) << first)) {
            uint64_t item = lane_value(warp, address, lane) / size;
            if (add_new(items, &count, item) && ++depth[item % group] > deepest)
                deepest++;
        }
        counts->wavefronts += deepest;
        counts->conflicts += deepest ? deepest - 1 : 0;
    }
}

static void print(const Counts *counts, FILE *file) {
    fprintf(file, "instructions=%" PRId64 " thread_instructions=%" PRId64, counts->warps, counts->threads);
    fprintf(file, " sectors=%" PRId64 " full_sectors=%" PRId64, counts->sectors,
            counts->global_bytes / SECTOR_BYTES);
    fprintf(file, " wavefronts=%" PRId64 " conflicts=%" PRId64 "\n", counts->wavefronts, counts->conflicts);
}

void launch_print_counts(const Launch *launch, bool by_line, FILE *file) {
    const Kernel *kernel = launch->kernel;
    Counts total = {0};
    for (int i = 0; i < kernel->count; i++) {
        const Counts *counts = &launch->counts[i];
        total.warps += counts->warps;
        total.threads += counts->threads;
        total.global_bytes += counts->global_bytes;
        total.sectors += counts->sectors;
        total.wavefronts += counts->wavefronts;
        total.conflicts += counts->conflicts;
        if (by_line && (counts->sectors || counts->wavefronts)) {
            char text[160];
            kernel_line(kernel, kernel->code[i].line, text, sizeof text);
            fprintf(file, "%6d  %-60s ", kernel->code[i].line, text);
            print(counts, file);
        }
    }
    fprintf(file, "launch: blocks=%" PRId64 " threads=%d cluster=%d shared=%d code=%d ", launch->blocks,
            launch->threads, launch->cluster_blocks, launch->shared_bytes, kernel->count);
    print(&total, file);
}
