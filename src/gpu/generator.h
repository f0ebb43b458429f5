// The state of a kernel's generation, and what its parts offer each other.
#pragma once
#include "gpu/schedule.h"
#include "steps/access.h"

typedef struct Site Site;

typedef struct {
    Port port; // first, so that the port's functions find the rest
    const Schedule *schedule;
    Kernel *kernel;
    int argument_capacity;
    const Site *site;       // of the tile that is being generated
    Value corner[MAX_AXES]; // the first index of the part that a shelf holds
    int opened_mailboxes, full_mailboxes;
    // Of the access that is being generated
    const View *view;
    Space space;
    Value ring_offset; // bytes, where the view is a ring
} Generator;

// Addresses in shared memory, of this block or another, fit 32 bits.
static const Range SHARED_RANGE = {0, 1 << 30};

static inline Value shared_base(const Generator *g) {
    return ir_given(g->port.f, OP_SHARED, 0, SHARED_RANGE);
}

static inline Value thread_of(const Generator *g) {
    return ir_given(g->port.f, OP_THREAD, 0, (Range){0, g->kernel->threads - 1});
}

static inline Value rank_of(const Generator *g) {
    return ir_given(g->port.f, OP_RANK, 0, (Range){0, g->kernel->cluster_blocks - 1});
}

// At the cluster's barrier. It may release the block's accesses to its own shared memory.
static inline void arrive(const Generator *g, bool releases) {
    ir_emit(g->port.f, (Node){.op = OP_CLUSTER_ARRIVE, .number = releases});
}

// Starts what only the block's first thread does.
static inline Value if_leader(const Generator *g, Value also) {
    Function *f = g->port.f;
    return ir_if(f, ir_and(f, also, ir_below(f, thread_of(g), 1)));
}

// Arguments and global memory (arguments.c)
void start_generator(Generator *g, Function *f, const Schedule *schedule, Kernel *kernel);
Value buffer_pointer(Generator *g, Buffer buffer, int64_t offset);

// Zero, but the compiler does not know it.
Value hidden_zero(Generator *g);

// A mailbox counts the bytes that the blocks of a cluster send to one of them. They are filled in the order
// in which they are opened (mailbox.c).
void make_mailboxes(const Generator *g, int count);
void open_mailbox(Generator *g, Value expected_bytes); // by the block's first thread
// The same address in the shared memory of the block of that rank.
Value in_block(const Generator *g, Value rank, Value address);
// To an address in the shared memory at `base`, and the first mailbox there that has not been awaited. A real
// has no imaginary part.
void send_value(const Generator *g, Value base, Value address, Complex value);
void await_mailbox(Generator *g);

// Jobs that take turns in one block or cluster, and their shelf (turns.c)
void generate_turns(Generator *g, const Launch *launch, const Value *corner);
Complex load_from_shelf(const Generator *g, const View *view, const Point *point);
void store_on_shelf(const Generator *g, const View *view, const Point *point, Complex value);
// What this block gets of the output of a pass that ships.
Value shipped_bytes(Generator *g, const Pass *pass);

// A point of a pass, by the index of each piece.
typedef struct {
    Value index[MAX_PIECES];
    Value live;
    Value halved_digit; // its value, in the first pass of a real job
} Place;

// A wait for other blocks: if `needed`, until the counter at that address reaches `count`.
typedef struct {
    Value needed, counter;
    int64_t count;
} Wait;

// One thread waits, so a barrier must follow. Without a counter, nothing happens (kernel.c).
void await_counter(Generator *g, const Wait *wait);

// A tile at work.
struct Site {
    const Pass *pass;
    const Tile *tile;
    int turn;                       // how many tiles the block has done before it
    Value origin[MAX_PIECES];       // the first column of each untransformed piece
    Value group_origin[MAX_PIECES]; // likewise, of its group
    Value ring_offset;              // of the group's slot, or NONE
    Wait before_store;              // for the last reader of that slot
};

// The ends of a pass (ends.c)
Value negative_index(Function *f, Value index, int64_t length);
Complex load_at(Generator *g, const Site *site, const End *end, const Place *place);
void store_at(Generator *g, const Site *site, const Place *place, Complex value);

// The stages of a tile (stages.c)
void generate_tile(Generator *g, const Launch *launch, const Site *site);
