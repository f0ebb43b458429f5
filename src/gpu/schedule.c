// The search for a job's schedule: how many passes, cut where, in which kernels.
#include "gpu/schedule.h"

#include "gpu/radices.h"
#include "gpu/tiling.h"
#include "math/integer.h"

#include <math.h>
#include <string.h>

enum {
    RELAY_VARIANTS = 2, // of a pass's tile for each block size, when runners-up are wanted
    EXTRA_PASSES = 2,   // beyond the fewest that can do the job,
    MANY_PASSES = 3,    // or only one beyond this many
    TINY_POINTS = 32,   // of a transform that one thread can hold, and no further pass can help
};

// All that is needed to build a schedule again.
typedef struct {
    Split split;
    bool in_scratch; // or else the output holds the data between passes
    unsigned joined; // bit i: pass i + 1 shares the kernel of pass i
    Tile tiles[MAX_PASSES];
    double nanoseconds;
} Candidate;

typedef struct {
    const Job *job;
    const Limits *limits;
    Arena *arena;       // for the search alone
    Candidate *ranking; // fastest first
    int count, capacity;
    Schedule draft;
    Launch launches[MAX_PASSES];
    Pass passes[MAX_PASSES];
    Shortlist *lists[MAX_PASSES]; // one for each block size of a relay, or only the first
} Search;

// Lays out the passes and kernels of a candidate, in the schedule's `launches` and in `passes`.
static void arrange(Schedule *schedule, Pass *passes, const Tile *tiles, const Candidate *c) {
    const Job *job = schedule->job;
    schedule->middle = (Side){.view = job->out.view};
    schedule->scratch_bytes =
        c->in_scratch ? scratch_middle(job, &c->split, job->length, !c->joined, &schedule->middle.view) : 0;
    schedule->launch_count = 0;
    for (int p = 0; p < count_passes(job, &c->split); p++) {
        make_pass(&passes[p], job, &c->split, &schedule->middle, p);
        passes[p].load.is_handover = p > 0 && passes[p - 1].store.is_handover;
        passes[p].store.is_handover = c->joined >> p & 1;
        if (!relays(&passes[p]))
            merge_pieces(&passes[p]);
        if (!passes[p].load.is_handover)
            schedule->launches[schedule->launch_count++] = (Launch){.passes = &passes[p], .tiles = &tiles[p]};
        schedule->launches[schedule->launch_count - 1].pass_count++;
    }
}

// When one kernel does everything, the scratch need only hold the groups that are on their way.
static void make_ring(Schedule *schedule, Launch *launch) {
    const Split *split = &launch->passes->split;
    int64_t batch[MAX_AXES] = {0};
    for (int i = 0; i < split->piece_count; i++)
        batch[split->pieces[i].axis] = launch->relay.width[i];
    launch->relay.slot_bytes = scratch_middle(schedule->job, split, batch, false, &schedule->middle.view);
    schedule->scratch_bytes = launch->relay.slots * launch->relay.slot_bytes;
}

int schedule_kernel_count(const Schedule *schedule) {
    int kernels = 0;
    for (int k = 0; k < schedule->launch_count; k++)
        kernels += count_kernels(&schedule->launches[k]);
    return kernels;
}

// A batch is run in slices if need be, so only the scratch of one transform is unavoidable.
static size_t unavoidable_scratch(const Schedule *schedule, const Split *split) {
    size_t bytes = schedule->scratch_bytes;
    for (int i = 0; i < split->piece_count; i++)
        bytes /= split->pieces[i].pass == NEVER ? split->pieces[i].length : 1;
    return bytes;
}

// Each kernel of each further slice starts on an empty GPU and drains it, which takes this long.
static const double SLICE_NANOSECONDS = 6000;

static double slicing_nanoseconds(const Schedule *schedule, size_t unavoidable) {
    double slices = (double)schedule->scratch_bytes / fmax(PROMISED_WORK_BYTES, 2 * (double)unavoidable);
    bool has_ring = schedule->launches->relay.slots;
    return has_ring ? 0 : fmax(0, slices - 1) * schedule->launch_count * SLICE_NANOSECONDS;
}

// Finishes an arranged schedule whose tiles are chosen.
static void settle(Schedule *schedule, const Candidate *c) {
    const Limits *limits = &schedule->limits;
    schedule->nanoseconds = 0;
    schedule->counter_bytes = 0;
    for (int k = 0; k < schedule->launch_count; k++) {
        Launch *launch = &schedule->launches[k];
        schedule->nanoseconds += settle_launch(limits, launch, c->in_scratch && schedule->launch_count == 1);
        schedule->counter_bytes =
            max64((int64_t)schedule->counter_bytes, (int64_t)relay_counter_bytes(launch));
    }
    size_t unavoidable = unavoidable_scratch(schedule, &c->split);
    schedule->nanoseconds =
        call_nanoseconds(schedule->nanoseconds, schedule_kernel_count(schedule), unavoidable, limits) +
        slicing_nanoseconds(schedule, unavoidable);
}

static double time_to_beat(const Search *s) {
    return s->count < s->capacity ? INFINITY : s->ranking[s->count - 1].nanoseconds;
}

static void rank(Search *s, Candidate *c) {
    settle(&s->draft, c);
    c->nanoseconds = s->draft.nanoseconds;
    if (c->nanoseconds >= time_to_beat(s))
        return;
    int at = s->count < s->capacity ? s->count++ : s->count - 1;
    for (; at > 0 && s->ranking[at - 1].nanoseconds > c->nanoseconds; at--)
        s->ranking[at] = s->ranking[at - 1];
    s->ranking[at] = *c;
}

// Variant v gives each pass its vth best tile.
static void try_variants(Search *s, Candidate *c, int size) {
    bool more = true;
    for (int v = 0; more; v++) {
        more = false;
        for (int p = 0; p < count_passes(s->job, &c->split); p++) {
            const Shortlist *list = &s->lists[p][relays(&s->passes[p]) ? size : 0];
            if (!list->count)
                return;
            c->tiles[p] = list->tilings[min64(v, list->count - 1)].tile;
            more |= v + 1 < list->count;
        }
        rank(s, c);
    }
}

// Returns whether the pass has a tile that is faster than the budget.
static bool shortlist_tiles(Search *s, int p, bool is_joined, double budget) {
    if (!s->lists[p])
        s->lists[p] = ARENA_NEW(s->arena, Shortlist, RELAY_SIZES);
    int variants = (int)min64(s->capacity, is_joined ? RELAY_VARIANTS : MOST_VARIANTS);
    return find_tiles(s->limits, &s->passes[p], s->lists[p], variants, budget);
}

// A pass with a kernel to itself may take what the others leave of the budget, if those that are not
// yet tiled take the least that they can. Passes that share a kernel have no time of their own.
static bool shortlist_passes(Search *s, const Candidate *c, double budget, double spill) {
    int pass_count = count_passes(s->job, &c->split);
    int passes_left = pass_count;
    int kernels_left = s->draft.launch_count;
    for (int p = 0; p < pass_count; p++) {
        if (relays(&s->passes[p]))
            continue;
        passes_left--;
        kernels_left--;
        double others =
            kernels_left ? least_nanoseconds(s->job, s->limits, passes_left, kernels_left, spill) : 0;
        if (!shortlist_tiles(s, p, c->joined, budget - others))
            return false;
        budget -= s->lists[p]->tilings->nanoseconds;
        if (budget <= others)
            return false;
    }
    for (int p = 0; p < pass_count; p++)
        if (relays(&s->passes[p]) && !shortlist_tiles(s, p, true, INFINITY))
            return false;
    return true;
}

static void try_kernels(Search *s, Candidate *c) {
    int passes = count_passes(s->job, &c->split);
    int kernels = passes - __builtin_popcount(c->joined);
    arrange(&s->draft, s->passes, c->tiles, c);
    double budget = device_nanoseconds(time_to_beat(s), schedule_kernel_count(&s->draft),
                                       unavoidable_scratch(&s->draft, &c->split), s->limits);
    double spill = 0;
    for (int k = 0; k < kernels; k++)
        spill += least_spill(s->limits, &s->launches[k]);
    if (least_nanoseconds(s->job, s->limits, passes, kernels, spill) >= budget ||
        !shortlist_passes(s, c, budget, spill))
        return;
    for (int size = 0; size < (c->joined ? RELAY_SIZES : 1); size++)
        try_variants(s, c, size);
}

// Tries each pass in its own kernel, then all in one, then pairs of them from the first and from the second.
static void try_split(void *context, const Split *split) {
    Search *s = context;
    int pass_count = count_passes(s->job, split);
    unsigned all = (1U << (pass_count - 1)) - 1;
    const unsigned even_bits = 0x55555555;
    const unsigned patterns[] = {0, all, all & even_bits, all & ~even_bits};
    int distinct = pass_count > 2 ? (int)(sizeof patterns / sizeof *patterns) : pass_count;
    Candidate c = {.split = *split, .in_scratch = pass_count > 1 && !output_holds_middle(s->job, split)};
    for (int i = 0; i < distinct; i++) {
        c.joined = patterns[i];
        try_kernels(s, &c);
    }
}

static skfft_status search(void *context) {
    Search *s = context;
    s->ranking = ARENA_NEW(s->arena, Candidate, s->capacity);
    s->draft.launches = s->launches;
    const Limits *limits = s->limits;
    int64_t longest = (int64_t)limits->shared_per_block * limits->cluster_blocks / point_bytes(s->job);
    if (s->job->real_axis >= 0)
        longest *= 2;
    for (int passes = 1, most = MAX_SPLIT; passes <= most; passes++) {
        each_split(s->job, passes, longest, try_split, s);
        int extra = transform_points(s->job) <= TINY_POINTS ? 0 : passes < MANY_PASSES ? EXTRA_PASSES : 1;
        if (s->count)
            most = (int)min64(most, passes + extra);
    }
    return SKFFT_OK;
}

static Schedule *build(Arena *arena, const Limits *limits, const Job *job, const Candidate *chosen) {
    int pass_count = count_passes(job, &chosen->split);
    Tile *tiles = memcpy(ARENA_NEW(arena, Tile, pass_count), chosen->tiles, pass_count * sizeof *tiles);
    Schedule *schedule = ARENA_NEW(arena, Schedule, 1);
    *schedule = (Schedule){.job = job, .limits = *limits, .launches = ARENA_NEW(arena, Launch, pass_count)};
    arrange(schedule, ARENA_NEW(arena, Pass, pass_count), tiles, chosen);
    settle(schedule, chosen);
    if (schedule->launches->relay.slots)
        make_ring(schedule, schedule->launches);
    if (chosen->in_scratch)
        schedule->middle.view.offset = (int64_t)schedule->counter_bytes;
    schedule->scratch_bytes += schedule->counter_bytes;
    return schedule;
}

skfft_status schedule_job(Arena *arena, const Limits *device, const Job *job, int choice,
                          const Schedule **schedule) {
    Limits limits = *device;
    limits.cluster_blocks = has_prime_digit(job) ? 1 : device->cluster_blocks;
    Arena scrap = {0};
    Search s = {job, &limits, &scrap, .capacity = choice + 1, .draft = {.job = job, .limits = limits}};
    skfft_status status = arena_run(&scrap, search, &s);
    bool found = status == SKFFT_OK && s.count > choice;
    Candidate chosen;
    if (found)
        chosen = s.ranking[choice];
    arena_release(&scrap);
    *schedule = found ? build(arena, &limits, job, &chosen) : NULL;
    return status;
}

size_t schedule_scratch_bytes(const Schedule *schedule) {
    return schedule->scratch_bytes;
}

bool schedule_has_shelf(const Schedule *schedule) {
    return schedule->launches->passes->shelf;
}
