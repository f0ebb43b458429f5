// What orders accesses within a block and across the grid, and the report when nothing does.
#include "machine/machine.h"

#include <inttypes.h>
#include <string.h>

static Stamp kind_of(Stamp stamp) {
    return stamp >> KIND_SHIFT << KIND_SHIFT;
}

void report_race(const Warp *warp, int lane, uint64_t address, Stamp other, const char *verb) {
    int thread = (int)(other >> TIME_BITS) & SEVERAL_THREADS;
    char who[32] = "several threads";
    if (thread != SEVERAL_THREADS)
        snprintf(who, sizeof who, "thread %d", thread);
    const char *role = kind_of(other) == STAMP_SYNC       ? " as a counter or mailbox"
                       : kind_of(other) == STAMP_CONSTANT ? " as a constant"
                                                          : "";
    fault(warp, lane, "race: %s %#" PRIx64 " is %s%s by %s of block %" PRIu64 " at line %d",
          is_device_address(address) ? "global address" : "shared byte", address, verb, role, who,
          (other - kind_of(other)) >> BLOCK_SHIFT,
          warp->machine->launch.kernel->code[time_of(other) - 1].line);
}

void check_write(const Warp *warp, int lane, const Cell *cell, uint64_t address) {
    if (!is_ordered(warp, lane, cell->writer))
        report_race(warp, lane, address, cell->writer, "written");
    for (Stamp rest = cell->reader; rest;) {
        Link link = kind_of(rest) == STAMP_CHAIN ? warp->machine->links[rest - STAMP_CHAIN] : (Link){rest, 0};
        if (!is_ordered(warp, lane, link.reader))
            report_race(warp, lane, address, link.reader, "read");
        rest = link.rest;
    }
}

// Readers from one block merge into one stamp, with the latest time.
Stamp add_reader(Machine *machine, Stamp readers, Stamp reader) {
    if (kind_of(readers) == STAMP_CONSTANT)
        return readers;
    Stamp *newest =
        kind_of(readers) == STAMP_CHAIN ? &machine->links[readers - STAMP_CHAIN].reader : &readers;
    if ((*newest ^ reader) >> BLOCK_SHIFT == 0) {
        Stamp several = (*newest ^ reader) >> TIME_BITS ? (Stamp)SEVERAL_THREADS << TIME_BITS : 0;
        *newest = (time_of(*newest) > time_of(reader) ? *newest : reader) | several;
        return readers;
    }
    machine->links = grown(machine->links, machine->link_count, sizeof(Link));
    machine->links[machine->link_count] = (Link){reader, readers};
    return STAMP_CHAIN | machine->link_count++;
}

static void advance_clock(Time *clock, const Time *times, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        clock[i] = clock[i] > times[i] ? clock[i] : times[i];
}

void acquire(Warp *warp, Mask mask, int64_t first_block, const Time *times, int64_t count) {
    advance_clock(warp->block->acquired + (first_block - warp->machine->clock_first), times, count);
    warp->block->has_acquired = true;
    warp->acquirers |= mask;
}

void require_whole_warp(const Warp *warp, Mask mask) {
    if (mask != warp->present)
        fault(warp, __builtin_ctz(warp->present & ~mask), "divergent barrier: this thread skips it");
}

// What any thread had done or acquired before the barrier, all know after it.
static void complete_barrier(Warp *warp) {
    const Machine *machine = warp->machine;
    Block *block = warp->block;
    int64_t own = block->index - machine->clock_first;
    block->known[own] = block->acquired[own] = now(warp);
    if (block->has_acquired)
        memcpy(block->known, block->acquired, machine->clock_length * sizeof(Time));
    block->has_acquired = false;
    for (int i = 0; i < machine->warp_count; i++)
        block->warps[i].acquirers = 0;
}

bool block_barrier(Warp *warp, const Instruction *instruction, Mask mask) {
    (void)instruction;
    Block *block = warp->block;
    int warp_count = warp->machine->warp_count;
    if (!warp->at_barrier) {
        require_whole_warp(warp, mask);
        if (block->barrier_arrivals % warp_count && block->barrier_position != warp->position)
            fault(warp, 0, "divergent barrier: other threads are at line %d",
                  warp->machine->launch.kernel->code[block->barrier_position].line);
        block->barrier_position = warp->position;
        warp->barriers++;
        if (++block->barrier_arrivals % warp_count == 0)
            complete_barrier(warp);
    }
    warp->at_barrier = block->barrier_arrivals < warp->barriers * warp_count;
    return !warp->at_barrier;
}

typedef struct {
    uint32_t *value;
    Time *clock; // all that has been released through it
} Counter;

// A counter's cell keeps the number of its clock in place of a reader.
static Counter find_counter(Warp *warp, int lane, const Operand *operand) {
    Machine *machine = warp->machine;
    void *value;
    Cell *cell = counter_cell(warp, lane, operand, &value);
    if (kind_of(cell->writer) != STAMP_SYNC) {
        check_write(warp, lane, cell, lane_value(warp, operand, lane));
        *cell = (Cell){STAMP_SYNC | stamp_of(warp, lane), machine->counter_count};
        machine->counter_clocks = grown(machine->counter_clocks, machine->counter_count, sizeof(Time *));
        machine->counter_clocks[machine->counter_count++] = zeroed(machine->clock_length, sizeof(Time));
    }
    return (Counter){value, machine->counter_clocks[cell->reader]};
}

bool add_to_counter(Warp *warp, const Instruction *instruction, Mask mask) {
    const Operand *operands = instruction->operands + instruction->meaning.result_count;
    FOR_EACH_LANE (lane, mask) {
        Counter counter = find_counter(warp, lane, &operands[0]);
        uint32_t old = *counter.value;
        *counter.value += lane_value(warp, &operands[1], lane);
        if (instruction->meaning.result_count)
            set_lane(warp, &instruction->operands[0], lane, old);
        if (instruction->meaning.flags & RELEASES)
            advance_clock(counter.clock, clock_of(warp, lane), warp->machine->clock_length);
    }
    return true;
}

bool lower_counter(Warp *warp, const Instruction *instruction, Mask mask) {
    FOR_EACH_LANE (lane, mask) {
        uint64_t *value = (uint64_t *)find_counter(warp, lane, &instruction->operands[0]).value;
        uint64_t bound = lane_value(warp, &instruction->operands[1], lane);
        *value = *value < bound ? *value : bound;
    }
    return true;
}

bool read_counter(Warp *warp, const Instruction *instruction, Mask mask) {
    FOR_EACH_LANE (lane, mask) {
        Counter counter = find_counter(warp, lane, &instruction->operands[1]);
        set_lane(warp, &instruction->operands[0], lane, *counter.value);
        if (instruction->meaning.flags & ACQUIRES)
            acquire(warp, (Mask)1 << lane, warp->machine->clock_first, counter.clock,
                    warp->machine->clock_length);
    }
    return true;
}

bool await_previous_grid(Warp *warp, const Instruction *instruction, Mask mask) {
    (void)instruction;
    warp->previous_grid_done |= mask == warp->present;
    return true;
}
