// A whole kernel: which tile each block takes, and for passes that share it, who waits for whom.
#include "gpu/generator.h"
#include "gpu/ptx.h"
#include "math/integer.h"

// Enough for nine kernels in ten.
static const double NODES_AN_INSTRUCTION = 2.7;

// Tiles that read the same part of a factor that L2 cannot keep are nearest of all.
static int64_t nearest_stride(const Generator *g, const Pass *pass, int piece) {
    if (shares_large_factor(&g->schedule->limits, pass, piece))
        return 0;
    return min64(pass->load.stride[piece], pass->store.stride[piece]);
}

// Adds to each origin its digit of `number`, times its step. Tiles that are near in memory, by the
// strides of `pass`, get near numbers, so that they run together and share sectors and pages.
static void spread(const Generator *g, const Pass *pass, Value number, const int64_t *count,
                   const int64_t *step, Value *origin) {
    Function *f = g->port.f;
    bool taken[MAX_PIECES] = {false};
    for (int n = 0; n < pass->split.piece_count; n++) {
        int next = 0;
        for (int i = 1; i < pass->split.piece_count; i++)
            if (taken[next] || (!taken[i] && nearest_stride(g, pass, i) < nearest_stride(g, pass, next)))
                next = i;
        taken[next] = true;
        origin[next] = ir_term(f, ir_remainder(f, number, count[next]), step[next], origin[next]);
        number = ir_quotient(f, number, count[next]);
    }
}

// Tile number `index` of a group.
static Site locate(const Generator *g, const Launch *launch, int p, Value group, Value index) {
    Function *f = g->port.f;
    const Relay *relay = &launch->relay;
    const Pass *pass = &launch->passes[p];
    Site site = {.pass = pass, .tile = &launch->tiles[p]};
    int64_t groups[MAX_PIECES] = {0};
    int64_t tiles[MAX_PIECES] = {0};
    int64_t width[MAX_PIECES] = {0};
    for (int i = 0; i < pass->split.piece_count; i++) {
        width[i] = tile_width(site.tile, i);
        groups[i] = ceil_div(pass->extent[i], relay->width[i]);
        tiles[i] = transforms(pass, i) ? 1 : ceil_div(min64(relay->width[i], pass->extent[i]), width[i]);
    }
    spread(g, launch->passes, group, groups, relay->width, site.group_origin);
    for (int i = 0; i < pass->split.piece_count; i++)
        site.origin[i] = site.group_origin[i];
    spread(g, pass, index, tiles, width, site.origin);
    if (relay->slots)
        site.ring_offset = ir_affine(f, ir_remainder(f, group, relay->slots), relay->slot_bytes, 0);
    return site;
}

static void generate_lone_blocks(Generator *g, const Launch *launch) {
    Function *f = g->port.f;
    Kernel *kernel = g->kernel;
    kernel->blocks = launch->relay.groups * kernel->cluster_blocks;
    Value block = ir_given(f, OP_BLOCK, 0, (Range){0, kernel->blocks - 1});
    Value group = ir_quotient(f, block, kernel->cluster_blocks);
    // Every other kernel starts where the last one finished, since that data is still in L2.
    if ((launch - g->schedule->launches) % 2) {
        Value last = g->port.variable(&g->port, launch->relay.groups - 1);
        group = ir_within(f, ir_term(f, group, -1, last), launch->relay.groups);
    }
    Site site = locate(g, launch, 0, group, ir_integer(f, 0));
    if (site.pass->shelf)
        generate_turns(g, launch, site.group_origin);
    else
        generate_tile(g, launch, &site);
}

// Relays

// The counter of a pass's finished tiles in a group.
static Value counter_of(Generator *g, const Launch *launch, Value group, int pass) {
    Value first = buffer_pointer(g, BUFFER_SCRATCH, 0);
    Value number = ir_affine(g->port.f, group, launch->pass_count, 1 + pass);
    return ir_term(g->port.f, number, sizeof(uint32_t), first);
}

// Blocks may start in any order, so they number themselves.
static Value draw_ticket(Generator *g) {
    Function *f = g->port.f;
    Access access = {.space = SPACE_SHARED};
    Value shared = shared_base(g);
    Value leader = if_leader(g, YES);
    Value counter = buffer_pointer(g, BUFFER_SCRATCH, 0);
    Value drawn =
        ir_emit(f, (Node){.op = OP_TICKET, .type = TYPE_INT, .operand = {counter}, .range = {0, INT32_MAX}});
    ir_store(f, access, shared, YES, (Complex){drawn, NONE});
    ir_end(f, leader);
    ir_effect(f, OP_BARRIER, NONE, NONE);
    return ir_within(f, ir_load(f, access, shared, YES).re, g->kernel->blocks);
}

static Wait wait_for(Generator *g, const Launch *launch, Value needed, Value group, int pass) {
    return (Wait){needed, counter_of(g, launch, group, pass), launch->relay.tiles[pass]};
}

void await_counter(Generator *g, const Wait *wait) {
    if (!wait->counter)
        return;
    Function *f = g->port.f;
    Value leader = if_leader(g, wait->needed);
    ir_effect(f, OP_AWAIT, wait->counter, ir_integer(f, wait->count));
    ir_end(f, leader);
}

static void generate_leg(Generator *g, const Launch *launch, int p, Value group, Value index) {
    Function *f = g->port.f;
    const Relay *relay = &launch->relay;
    int last = launch->pass_count - 1;
    Site site = locate(g, launch, p, group, index);
    if (p > 0) {
        Wait wait = wait_for(g, launch, YES, group, p - 1);
        await_counter(g, &wait);
        ir_effect(f, OP_BARRIER, NONE, NONE);
    } else if (relay->slots) {
        Value is_reused = ir_not(f, ir_below(f, group, relay->slots));
        site.before_store = wait_for(g, launch, is_reused, ir_affine(f, group, 1, -relay->slots), last);
    }
    generate_tile(g, launch, &site);
    if (p < last || relay->slots) {
        ir_effect(f, OP_BARRIER, NONE, NONE);
        Value leader = if_leader(g, YES);
        ir_effect(f, OP_SIGNAL, counter_of(g, launch, group, p), NONE);
        ir_end(f, leader);
    }
}

static Value is_within(Function *f, Value a, int64_t bound) {
    Value not_negative = ir_not(f, ir_below(f, a, 0));
    return ir_and(f, not_negative, ir_below(f, a, bound));
}

static void generate_relay(Generator *g, const Launch *launch) {
    Function *f = g->port.f;
    const Relay *relay = &launch->relay;
    int64_t seats = 0;
    for (int p = 0; p < launch->pass_count; p++)
        seats += relay_share(relay, p);
    int64_t slices = relay->groups * relay->slices;
    g->kernel->blocks = seats * (slices + relay->lag * (launch->pass_count - 1));
    Value ticket = draw_ticket(g);
    Value round = ir_quotient(f, ticket, seats);
    Value seat = ir_remainder(f, ticket, seats);
    for (int p = 0; p < launch->pass_count; p++) {
        int64_t share = relay_share(relay, p);
        Value slice = ir_affine(f, round, 1, -relay->lag * p);
        Value is_seated = is_within(f, seat, share);
        Value seated = ir_if(f, ir_and(f, is_seated, is_within(f, slice, slices)));
        slice = ir_within(f, slice, slices);
        Value own_seat = ir_within(f, seat, share);
        Value index = ir_term(f, ir_remainder(f, slice, relay->slices), share, own_seat);
        Value has_tile = ir_if(f, ir_below(f, index, relay->tiles[p]));
        index = ir_within(f, index, relay->tiles[p]);
        generate_leg(g, launch, p, ir_quotient(f, slice, relay->slices), index);
        ir_end(f, has_tile);
        ir_end(f, seated);
        seat = ir_affine(f, seat, 1, -share);
    }
}

// A memset would do, but it cannot overlap the kernels on either side, and so costs several microseconds.
// The code is the same for every relay.
static void generate_clearing(Generator *g, const Launch *launch) {
    Function *f = g->port.f;
    g->kernel->threads = COUNTER_ALIGNMENT / sizeof(uint32_t);
    g->kernel->blocks = (int64_t)relay_counter_bytes(launch) / COUNTER_ALIGNMENT;
    Value block = ir_given(f, OP_BLOCK, 0, (Range){0, INT32_MAX});
    Value own = ir_term(f, block, COUNTER_ALIGNMENT, buffer_pointer(g, BUFFER_SCRATCH, 0));
    own = ir_term(f, thread_of(g), sizeof(uint32_t), own);
    ir_store(f, (Access){.space = SPACE_GLOBAL}, own, YES, (Complex){ir_integer(f, 0), NONE});
}

// That saves a microsecond or two. A long kernel gains more from having the caller's factors as constants.
static bool starts_early(const Limits *limits, const Launch *launch) {
    for (const Pass *pass = launch->passes; pass < launch->passes + launch->pass_count; pass++) {
        const View *factors[MAX_FACTORS];
        for (int i = list_factors(pass, factors); i-- > 0;)
            if (factors[i]->buffer != BUFFER_TABLE && !is_cached(pass->job, limits))
                return false;
    }
    return limits->target >= 90;
}

Kernel generate_kernel(Arena *arena, const Schedule *schedule, int index) {
    const Launch *launch = schedule->launches;
    for (; index >= count_kernels(launch); launch++)
        index -= count_kernels(launch);
    bool clears = index + 1 < count_kernels(launch);
    Kernel kernel = {.threads = launch->tiles->threads,
                     .cluster_blocks = launch->demand.cluster,
                     .starts_early = starts_early(&schedule->limits, launch)};
    Generator g;
    start_generator(&g, ir_function(arena, launch->passes->job->precision), schedule, &kernel);
    if (!clears)
        ir_reserve(g.port.f, (int)(NODES_AN_INSTRUCTION * launch->demand.code));
    if (kernel.starts_early)
        ir_effect(g.port.f, OP_GRID_START, NONE, NONE);
    if (clears)
        generate_clearing(&g, launch);
    else if (is_relay(launch))
        generate_relay(&g, launch);
    else
        generate_lone_blocks(&g, launch);
    kernel.ptx = print_ptx(g.port.f, &kernel, schedule->limits.target,
                           clears ? 1 : resident_blocks(&launch->demand, &schedule->limits));
    return kernel;
}
