// The state of a running kernel.
//
// Where threads synchronise, loops only spin, so an instruction's position serves as time. Memory is
// stamped with the threads and times that last touched it. A clock holds, for each block, the time
// before which all that block did is visible. Barriers, releases and acquires advance clocks, and an
// access is a race if it meets a stamp that its clock does not cover.
#pragma once
#include "machine/launch.h"
#include "machine/memory.h"

#include <setjmp.h>

#define EVERY_LANE (~(Mask)0)
// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name to declare
#define FOR_EACH_LANE(lane, mask)                                                                            \
    for (Mask left = (mask), lane; left && (lane = __builtin_ctz(left), true); left &= left - 1)
// NOLINTEND(bugprone-macro-parentheses)

enum {
    MAX_CLUSTER = 16,
    MAX_MAILBOXES = 16,
    // A shared address is the block's rank, then an offset that starts after the system's kibibyte.
    RANK_SHIFT = 24,
    SHARED_START = 1024,
};

// From the top: a kind, a block, a thread and a time. Zero is nobody.
typedef uint64_t Stamp;
enum { TIME_BITS = 20, BLOCK_SHIFT = 31, KIND_SHIFT = 62, SEVERAL_THREADS = 2047 };
#define STAMP_CHAIN ((Stamp)1 << KIND_SHIFT)    // readers from several blocks: the rest is a Link's index
#define STAMP_SYNC ((Stamp)2 << KIND_SHIFT)     // the cell is a counter or a mailbox
#define STAMP_CONSTANT ((Stamp)3 << KIND_SHIFT) // read through the non-coherent cache

typedef struct Cell {
    Stamp writer, reader;
} Cell;

typedef struct {
    Stamp reader, rest;
} Link;

typedef uint32_t Time;

// An mbarrier with one arrival, which announces how many bytes are to come.
typedef struct {
    uint32_t address;
    Stamp prepared;
    bool fenced;      // its preparation has been released to the cluster
    int open_after;   // the cluster barriers that a sender must have passed, or 0 before it is known
    int phase;        // how often it has been filled
    int64_t expected; // bytes still to come
    Time sent[MAX_CLUSTER], delivered[MAX_CLUSTER]; // the senders' times: so far, and when last full
} Mailbox;

typedef struct Block Block;
typedef struct Machine Machine;

struct Warp {
    Block *block;
    Machine *machine;
    Lanes *registers;
    Mask *is_set; // for each virtual register
    int first_thread;
    int position; // of the current instruction
    int next;
    Mask present, active, parked;
    int resume[WARP], first_resume; // where parked threads have jumped to
    Mask acquirers;                 // who may use the block's `acquired` clock
    int barriers, cluster_arrivals, cluster_waits;
    bool at_barrier, previous_grid_done;
    Time fenced;
};

struct Block {
    int64_t index;
    int rank;
    Warp *warps;
    int running; // warps
    unsigned char *shared;
    Cell *cells;
    Time *known;    // to every thread
    Time *acquired; // by some threads, since the last barrier
    bool has_acquired;
    int barrier_arrivals, barrier_position;
    Time releasing[2], released[2]; // by the arrivals at an even or odd cluster barrier
    Mailbox mailboxes[MAX_MAILBOXES];
    int mailbox_count;
    Time visited[MAX_CLUSTER]; // when each other block last read its shared memory
};

struct Machine {
    Launch launch;
    int warp_count; // in a block
    Block blocks[MAX_CLUSTER];
    int cluster_arrivals[2], cluster_barriers;
    // Clocks cover the whole grid if the kernel can order its blocks, and else the running cluster.
    int64_t clock_first, clock_length;
    Time **counter_clocks;
    Link *links;
    size_t counter_count, link_count;
    char *message;
    jmp_buf escape;
};

// Running (run.c). A fault ends the launch.
_Noreturn void fault(const Warp *warp, int lane, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
Execute branch, finish;

// Memory (access.c)
Execute load_parameter, load_global, store_global, load_shared, store_shared, prefetch;
// These three are for the current instruction.
void read_shared(Warp *warp, Mask mask, Block *owner);
void write_shared(Warp *warp, Mask mask, Block *owner);
void reserve_shared(Warp *warp, int lane); // as a mailbox
Cell *counter_cell(const Warp *warp, int lane, const Operand *address, void **value);
void release_pages(void);

// Ordering (order.c)
void check_write(const Warp *warp, int lane, const Cell *cell, uint64_t address);
_Noreturn void report_race(const Warp *warp, int lane, uint64_t address, Stamp other, const char *verb);
Stamp add_reader(Machine *machine, Stamp readers, Stamp reader);
void acquire(Warp *warp, Mask mask, int64_t first_block, const Time *times, int64_t count);
void require_whole_warp(const Warp *warp, Mask mask);
Execute block_barrier, add_to_counter, lower_counter, read_counter, await_previous_grid;

// Clusters (cluster.c)
Execute cluster_arrive, cluster_wait, cluster_fence, map_address, load_remote;
Execute mailbox_init, mailbox_expect, mailbox_test, mailbox_send;
// Faults if the block ends while another may still read from it.
void require_no_visitors(const Warp *warp);
// Faults if the block still expects bytes.
void require_full_mailboxes(const Warp *warp, const char *what);

// Counting (count.c), if the launch asks for it, of an instruction whose address is the given operand.
void count_sectors(const Warp *warp, const Operand *address, Mask mask);
void count_conflicts(const Warp *warp, const Operand *address, Mask mask);

static inline const Instruction *current(const Warp *warp) {
    return &warp->machine->launch.kernel->code[warp->position];
}

static inline int access_bytes(const Instruction *instruction) {
    return instruction->meaning.bytes * instruction->meaning.elements;
}

static inline uint64_t lane_value(const Warp *warp, const Operand *operand, int lane) {
    const Lanes *lanes = &warp->registers[operand->slot];
    return operand->bytes == 4 ? (uint32_t)(lanes->u32[lane] + operand->number)
                               : lanes->u64[lane] + operand->number;
}

static inline void set_lane(Warp *warp, const Operand *operand, int lane, uint64_t value) {
    if (operand->bytes == 4)
        warp->registers[operand->slot].u32[lane] = (uint32_t)value;
    else
        warp->registers[operand->slot].u64[lane] = value;
}

// The operand's register, or `spare` filled with its number.
static inline const Lanes *lanes_of(const Warp *warp, const Operand *operand, int bytes, Lanes *spare) {
    if (operand->name)
        return &warp->registers[operand->slot];
    for (int lane = 0; bytes == 4 && lane < WARP; lane++)
        spare->u32[lane] = (uint32_t)operand->number;
    for (int lane = 0; bytes == 8 && lane < WARP; lane++)
        spare->s64[lane] = operand->number;
    return spare;
}

static inline Time now(const Warp *warp) {
    return warp->position + 1;
}

static inline Time time_of(Stamp stamp) {
    return stamp & ((1 << TIME_BITS) - 1);
}

static inline Stamp stamp_of(const Warp *warp, int lane) {
    return (Stamp)warp->block->index << BLOCK_SHIFT | (Stamp)(warp->first_thread + lane) << TIME_BITS |
           now(warp);
}

static inline const Time *clock_of(const Warp *warp, int lane) {
    return warp->acquirers >> lane & 1 ? warp->block->acquired : warp->block->known;
}

// Whether the stamped access is sure to be over. A stamp with a kind never is.
static inline bool is_ordered(const Warp *warp, int lane, Stamp stamp) {
    if (!stamp || (stamp ^ stamp_of(warp, lane)) >> TIME_BITS == 0)
        return true;
    uint64_t block = (stamp >> BLOCK_SHIFT) - warp->machine->clock_first;
    return block < (uint64_t)warp->machine->clock_length && time_of(stamp) < clock_of(warp, lane)[block];
}
