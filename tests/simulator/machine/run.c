// Starts blocks, takes turns among their warps, and notices when none can move.
#include "machine/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void fault(const Warp *warp, int lane, const char *format, ...) {
    Machine *machine = warp->machine;
    char what[256], text[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    kernel_line(machine->launch.kernel, current(warp)->line, text, sizeof text);
    snprintf(machine->message, MESSAGE_BYTES, "%s\n  in block %" PRId64 ", thread %d, at line %d: %s", what,
             warp->block->index, warp->first_thread + lane, current(warp)->line, text);
    longjmp(machine->escape, 1);
}

// Threads that jump forward sleep until the rest of the warp gets there.
static void park(Warp *warp, Mask mask, int target) {
    FOR_EACH_LANE (lane, mask)
        warp->resume[lane] = target;
    warp->active &= ~mask;
    warp->parked |= mask;
    if (target < warp->first_resume)
        warp->first_resume = target;
}

static void wake(Warp *warp) {
    warp->first_resume = warp->machine->launch.kernel->count;
    FOR_EACH_LANE (lane, warp->parked) {
        if (warp->resume[lane] == warp->next)
            warp->active |= (Mask)1 << lane;
        else if (warp->resume[lane] < warp->first_resume)
            warp->first_resume = warp->resume[lane];
    }
    warp->parked &= ~warp->active;
}

// A warp that spins gives up its turn.
bool branch(Warp *warp, const Instruction *instruction, Mask mask) {
    int target = (int)instruction->operands[0].number;
    if (target > warp->position) {
        park(warp, mask, target);
        return true;
    }
    park(warp, warp->active & ~mask, warp->position + 1);
    bool is_spin = warp->machine->launch.kernel->synchronises;
    warp->next = is_spin ? target : target - 1;
    return !is_spin;
}

bool finish(Warp *warp, const Instruction *instruction, Mask mask) {
    (void)instruction;
    park(warp, mask, warp->machine->launch.kernel->count);
    return true;
}

static inline void require_set(const Warp *warp, const Operand *operand, Mask mask) {
    Mask unset = mask & ~warp->is_set[operand->name];
    if (unset)
        fault(warp, __builtin_ctz(unset), "use of an unset register");
}

static Mask guarded(const Warp *warp, const Instruction *instruction) {
    if (!instruction->guard.name)
        return warp->active;
    require_set(warp, &instruction->guard, warp->active);
    const uint32_t *truths = warp->registers[instruction->guard.slot].u32;
    Mask mask = 0;
    for (int lane = 0; lane < WARP; lane++)
        mask |= (truths[lane] & 1) << lane;
    return warp->active & (instruction->guard_negated ? ~mask : mask);
}

// Runs until the warp has to wait, and returns whether it has ended instead.
static bool run_warp(Warp *warp) {
    const Kernel *kernel = warp->machine->launch.kernel;
    Counts *counts = warp->machine->launch.counts;
    for (;;) {
        if (!warp->active)
            warp->next = warp->first_resume;
        if (warp->next == kernel->count)
            return true;
        if (warp->next == warp->first_resume)
            wake(warp);
        warp->position = warp->next;
        const Instruction *instruction = &kernel->code[warp->position];
        const Meaning *meaning = &instruction->meaning;
        Mask mask = guarded(warp, instruction);
        for (int i = meaning->result_count; i < meaning->operand_count; i++)
            require_set(warp, &instruction->operands[i], mask);
        if (mask && !meaning->execute(warp, instruction, mask))
            return false;
        for (int i = 0; i < meaning->result_count; i++)
            warp->is_set[instruction->operands[i].name] |= mask;
        if (counts) {
            counts[warp->position].warps++;
            counts[warp->position].threads += __builtin_popcount(mask);
        }
        warp->next++;
    }
}

static void start_warp(Warp *warp, Block *block, int first_thread) {
    const Launch *launch = &warp->machine->launch;
    int threads = launch->threads - first_thread;
    *warp = (Warp){.block = block,
                   .machine = warp->machine,
                   .registers = warp->registers,
                   .is_set = warp->is_set,
                   .first_thread = first_thread,
                   .position = -1,
                   .first_resume = launch->kernel->count,
                   .previous_grid_done = !launch->starts_early};
    warp->active = warp->present = threads < WARP ? ((Mask)1 << threads) - 1 : EVERY_LANE;
    memset(warp->is_set, 0, launch->kernel->register_count * sizeof(Mask));
    memset(warp->is_set, 0xff, SPECIAL_REGISTERS * sizeof(Mask));
    for (int lane = 0; lane < WARP; lane++) {
        warp->registers[THREAD_REGISTER].s32[lane] = first_thread + lane;
        warp->registers[BLOCK_REGISTER].u32[lane] = (uint32_t)block->index;
        warp->registers[THREADS_REGISTER].s32[lane] = launch->threads;
        warp->registers[RANK_REGISTER].s32[lane] = block->rank;
        warp->registers[SHARED_REGISTER].s32[lane] = (block->rank << RANK_SHIFT) + SHARED_START;
    }
}

static size_t shared_cells(const Launch *launch) {
    return (launch->shared_bytes >> launch->kernel->shared_shift) + 1;
}

static void start_cluster(Machine *machine, int64_t first_block) {
    machine->clock_first = machine->launch.kernel->orders_blocks ? 0 : first_block;
    machine->cluster_barriers = machine->cluster_arrivals[0] = machine->cluster_arrivals[1] = 0;
    for (int rank = 0; rank < machine->launch.cluster_blocks; rank++) {
        Block *block = &machine->blocks[rank];
        *block = (Block){.index = first_block + rank,
                         .rank = rank,
                         .warps = block->warps,
                         .running = machine->warp_count,
                         .shared = block->shared,
                         .cells = block->cells,
                         .known = block->known,
                         .acquired = block->known + machine->clock_length,
                         .releasing = {MAX_INSTRUCTIONS, MAX_INSTRUCTIONS}};
        memset(block->cells, 0, shared_cells(&machine->launch) * sizeof(Cell));
        memset(block->known, 0, 2 * machine->clock_length * sizeof(Time));
        for (int i = 0; i < machine->warp_count; i++)
            start_warp(&block->warps[i], block, i * WARP);
    }
}

_Noreturn static void report_deadlock(const Warp *warp) {
    if (current(warp)->meaning.execute != branch)
        fault(warp, 0, "divergent barrier: some threads never reach it");
    require_full_mailboxes(warp, "deadlock");
    fault(warp, __builtin_ctz(warp->active),
          "deadlock: the wait depends on a block that may not have started");
}

// Gives each warp a turn, and returns whether any is left.
static bool run_round(Machine *machine) {
    const Warp *stuck = NULL;
    bool moved = false;
    for (Block *block = machine->blocks; block < machine->blocks + machine->launch.cluster_blocks; block++) {
        for (Warp *warp = block->warps; warp < block->warps + machine->warp_count; warp++) {
            if (!warp->present)
                continue;
            int before = warp->position;
            if (run_warp(warp)) {
                warp->present = 0;
                if (--block->running == 0) {
                    require_full_mailboxes(warp, "the block ends too soon");
                    require_no_visitors(warp);
                }
            } else if (!stuck || current(warp)->meaning.execute == branch) {
                stuck = warp;
            }
            moved |= !warp->present || warp->position != before;
        }
    }
    if (stuck && !moved)
        report_deadlock(stuck);
    return stuck != NULL;
}

static int64_t *shuffled(int64_t count, uint64_t seed) {
    int64_t *order = zeroed(count, sizeof *order);
    unsigned short state[3] = {seed >> 32, seed >> 16, seed};
    for (int64_t i = 0; i < count; i++) {
        int64_t other = nrand48(state) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static bool run_grid(Machine *machine, const int64_t *order) {
    if (setjmp(machine->escape))
        return false;
    for (int64_t i = 0; i < machine->launch.blocks / machine->launch.cluster_blocks; i++) {
        start_cluster(machine, order[i] * machine->launch.cluster_blocks);
        while (run_round(machine))
            continue;
    }
    return true;
}

static Machine *machine_create(const Launch *launch) {
    Machine *machine = zeroed(1, sizeof *machine);
    machine->launch = *launch;
    machine->warp_count = (launch->threads + WARP - 1) / WARP;
    machine->clock_length = launch->kernel->orders_blocks ? launch->blocks : launch->cluster_blocks;
    for (Block *block = machine->blocks; block < machine->blocks + launch->cluster_blocks; block++) {
        block->warps = zeroed(machine->warp_count, sizeof(Warp));
        block->shared = zeroed(launch->shared_bytes, 1);
        block->cells = zeroed(shared_cells(launch), sizeof(Cell));
        block->known = zeroed(2 * machine->clock_length, sizeof(Time));
        for (Warp *warp = block->warps; warp < block->warps + machine->warp_count; warp++) {
            warp->machine = machine;
            warp->registers = zeroed(launch->kernel->slot_count, sizeof(Lanes));
            warp->is_set = zeroed(launch->kernel->register_count, sizeof(Mask));
        }
    }
    return machine;
}

static void machine_destroy(Machine *machine) {
    for (Block *block = machine->blocks; block < machine->blocks + machine->launch.cluster_blocks; block++) {
        for (int i = 0; i < machine->warp_count; i++) {
            free(block->warps[i].registers);
            free(block->warps[i].is_set);
        }
        free(block->warps);
        free(block->shared);
        free(block->cells);
        free(block->known);
    }
    for (size_t i = 0; i < machine->counter_count; i++)
        free(machine->counter_clocks[i]);
    free(machine->counter_clocks);
    free(machine->links);
    free(machine);
}

bool launch_run(const Launch *launch, char message[MESSAGE_BYTES]) {
    Machine *machine = machine_create(launch);
    machine->message = message;
    int64_t *order = shuffled(launch->blocks / launch->cluster_blocks, launch->seed);
    bool succeeded = run_grid(machine, order);
    free(order);
    release_pages();
    machine_destroy(machine);
    return succeeded;
}
