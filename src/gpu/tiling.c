// Tries columns, radices, clusters, copies and block sizes in turn, and keeps what the cost model likes.
#include "gpu/tiling.h"

#include "gpu/cost.h"
#include "gpu/factoring.h"
#include "math/integer.h"

#include <string.h>

enum {
    MOST_THREADS = 1024,
    MOST_ROUNDS = 4,               // of the widest butterflies; more would only lengthen the code
    MOST_POINTS_A_THREAD = 64,     // likewise
    SMALLEST_TILE_BYTES = 8192,    // below this, blocks cannot start as fast as they finish
    AMPLE_TILE_BYTES = 32768,      // from here, more columns are only for a longer stretch
    SHARE_BYTES = 24576,           // the least that a block of a cluster holds,
    SMALL_SHARE_BYTES = 2048,      // unless the job is too small to fill the GPU
    AMPLE_STRETCH_BYTES = 256,     // longer ones are no faster
    SHORT_ACCESS_BYTES = 64,       // below this, a copying stage may pay
    LARGEST_BUTTERFLY_BYTES = 512, // half of a thread's registers
    SMALLEST_CAP = 8,              // smaller radices only add stages
    FEWEST_POINTS_A_THREAD = 8,    // to hide latency; half as many in a small job
    MOST_FACTORINGS = 20,          // four caps, with a few leaders each
};

// Passes that share a kernel share its block size. A relay tries the first RELAY_SIZES.
static const int COMMON_THREADS[COMMON_SIZES] = {128, 256, 384, 512, 160, 192, 288, 320};
// A sketch is no strict bound, but no winning tile among a thousand problems was faster than its own.
static const double SKETCH_MARGIN = 1.01;
// Of a cluster's slots, when it shares out a digit that it does not divide.
static const double MOST_OWNER_WASTE = 1.2;

typedef struct {
    const Limits *limits;
    const Pass *pass;
    Shortlist *lists;
    int list_count;
    int cluster_blocks;
    bool small;
    bool needs_cluster;        // without one, the factoring is no better than an earlier one
    int64_t width[MAX_PIECES]; // the columns of each piece
    int factoring_count;
    Tile factorings[MOST_FACTORINGS];
} Search;

static int64_t tile_bytes(const Pass *pass, const Tile *tile) {
    return (int64_t)block_points(pass, tile) * point_bytes(pass->job);
}

static bool same_kind(const Pass *pass, const Tile *a, const Tile *b) {
    return a->cluster == b->cluster && a->threads == b->threads && a->radix_count == b->radix_count &&
           a->staged_early == b->staged_early && a->staged_late == b->staged_late &&
           block_points(pass, a) == block_points(pass, b);
}

// What a tile must beat to enter the list.
static double bar(const Shortlist *list) {
    return list->count < list->capacity ? list->budget : list->tilings[list->count - 1].nanoseconds;
}

// A tile takes the place of a slower one of its kind, or else of the slowest.
static void consider(const Search *s, Shortlist *list, const Tile *unsized, Demand demand,
                     const Rounds *rounds, int threads) {
    add_rounds(&demand, rounds, threads);
    double nanoseconds = kernel_nanoseconds(&demand, s->limits);
    if (nanoseconds >= bar(list))
        return;
    Tile tile = *unsized;
    tile.threads = threads;
    Tiling *found = list->tilings;
    int at = 0;
    while (at < list->count && at < list->capacity - 1 && !same_kind(s->pass, &tile, &found[at].tile))
        at++;
    if (at < list->count && nanoseconds >= found[at].nanoseconds)
        return;
    list->count += at == list->count;
    for (; at > 0 && found[at - 1].nanoseconds > nanoseconds; at--)
        found[at] = found[at - 1];
    found[at] = (Tiling){tile, nanoseconds};
}

// The given block sizes, or else those that fill some stage's rounds.
static void try_threads(Search *s, const Tile *tile) {
    Demand demand = {0};
    Rounds rounds;
    add_pass(&demand, &rounds, s->limits, s->pass, tile);
    if (s->lists->threads) {
        for (Shortlist *list = s->lists; list < s->lists + s->list_count; list++)
            if (block_points(s->pass, tile) <= list->threads * MOST_POINTS_A_THREAD)
                consider(s, list, tile, demand, &rounds, list->threads);
        return;
    }
    bool tried[MOST_THREADS / WARP + 1] = {false};
    for (const struct StageWork *stage = rounds.stages; stage < rounds.stages + rounds.stage_count; stage++) {
        if (stage->only_copies && tile->radix_count)
            continue;
        int fewest = (int)ceil_div(FEWEST_POINTS_A_THREAD / (s->small ? 2 : 1), stage->points);
        int most = (int)min64((int64_t)fewest * MOST_ROUNDS, (MOST_POINTS_A_THREAD + 1) / stage->points);
        for (int count = fewest; count <= most; count *= 2) {
            int threads = (int)min64(round_up(ceil_div(stage->items, count), WARP), MOST_THREADS);
            if (!tried[threads / WARP])
                consider(s, s->lists, tile, demand, &rounds, threads);
            tried[threads / WARP] = true;
        }
    }
}

// The bytes that neighbouring threads touch together at the early and late ends.
static void access_bytes(const Pass *pass, const Tile *tile, int64_t *early, int64_t *late) {
    Stage stages[MAX_STAGES];
    int count = list_stages(pass, tile, stages);
    int64_t load = stretch_at(pass, tile, &stages[0], &pass->load, false).bytes;
    int64_t store = stretch_at(pass, tile, &stages[count - 1], &pass->store, false).bytes;
    *early = pass->kind == JOB_FORWARD ? load : pass->kind == JOB_BACKWARD ? store : min64(load, store);
    *late = pass->kind == JOB_FORWARD ? store : pass->kind == JOB_BACKWARD ? load : INT64_MAX;
}

static void try_copies(Search *s, Tile tile) {
    int64_t early = 0;
    int64_t late = 0;
    access_bytes(s->pass, &tile, &early, &late);
    bool late_may_pay = late < SHORT_ACCESS_BYTES || can_unfold(s->pass, &tile);
    for (int first = tile.staged_early; first <= (tile.staged_early || early < SHORT_ACCESS_BYTES); first++)
        for (int last = tile.staged_late; last <= (tile.staged_late || late_may_pay); last++) {
            Tile staged = tile;
            staged.staged_early = first;
            staged.staged_late = last;
            try_threads(s, &staged);
        }
}

// Of digits [from, to), the one that the cluster can share out evenly, in the longest stretches.
static int choose_owner(const Search *s, const Tile *tile, int from, int to, const End *end) {
    int best = NO_DIGIT;
    double best_score = 0;
    for (int d = from; d < to; d++) {
        int size = kept_size(s->pass, tile, d);
        int64_t each = ceil_div(size, tile->cluster);
        double waste = (double)(each * tile->cluster) / size;
        double stretch = (double)(each * digit_stride(tile, d, end) + 1);
        double score = 1 / (waste + (double)SECTOR_BYTES / stretch);
        if (each * (tile->cluster - 1) < size && waste <= MOST_OWNER_WASTE && score > best_score) {
            best = d;
            best_score = score;
        }
    }
    return best;
}

static void try_cuts(Search *s, Tile tile) {
    for (tile.cut = 1; tile.cut < tile.radix_count; tile.cut++) {
        tile.owner[0] = choose_owner(s, &tile, tile.cut, tile.radix_count, early_side(s->pass));
        tile.owner[1] = choose_owner(s, &tile, 0, tile.cut, late_side(s->pass));
        if (tile.owner[0] != NO_DIGIT && tile.owner[1] != NO_DIGIT)
            try_copies(s, tile);
    }
}

static void try_clusters(Search *s, Tile tile) {
    if (s->pass->shelf && s->pass->shelf->is_spanned) {
        tile.cluster = s->pass->shelf->blocks;
        try_cuts(s, tile);
        return;
    }
    int64_t bytes = tile_bytes(s->pass, &tile);
    int64_t room = s->limits->shared_per_block;
    if (bytes <= room && !s->needs_cluster)
        try_copies(s, tile);
    int fewest = (int)max64(2, ceil_div(bytes, room));
    int64_t most =
        min64(s->cluster_blocks, bytes / (s->small ? SMALL_SHARE_BYTES : min64(SHARE_BYTES, room / 2)));
    if (fewest > most || tile.radix_count < 2)
        return;
    Demand whole = sketch_pass(s->limits, s->pass, &tile);
    for (tile.cluster = fewest; tile.cluster <= most; tile.cluster++)
        if (may_beat(sketch_share(whole, s->pass, tile.cluster), s->limits, SKETCH_MARGIN * bar(s->lists)))
            try_cuts(s, tile);
}

// If the last radix runs along the fastest piece, an end of another piece may be a better last stage.
static void try_orders(Search *s, Tile tile) {
    try_clusters(s, tile);
    int64_t early = 0;
    int64_t late = 0;
    access_bytes(s->pass, &tile, &early, &late);
    int last = tile.radix_count - 1;
    int other = last;
    while (other > 0 && tile.digits[other].piece == tile.digits[last].piece)
        other--;
    if (late >= LINE_BYTES || other < 1 || tile.digits[other].inner_count)
        return;
    Digit deferred = tile.digits[other];
    memmove(&tile.digits[other], &tile.digits[other + 1], (last - other) * sizeof deferred);
    tile.digits[last] = deferred;
    try_clusters(s, tile);
}

static Tile with_columns(const Search *s, Tile tile) {
    for (int i = 0; i < s->pass->split.piece_count; i++)
        if (s->width[i] > 1)
            tile.digits[tile.digit_count++] = (Digit){i, (int)s->width[i], 1, 1, .inner_count = 0};
    return tile;
}

// The untransformed piece that would lengthen the tile's stretch at this end, or come nearest to it.
static int next_column(const Search *s, const End *end) {
    const Pass *pass = s->pass;
    int used = 0;
    for (int i = 0; i < pass->split.piece_count; i++)
        used += s->width[i] > 1;
    int best = -1;
    for (int i = 0; i < pass->split.piece_count; i++)
        if (!transforms(pass, i) && s->width[i] < pass->extent[i] &&
            (s->width[i] > 1 || used < MAX_COLUMN_DIGITS) && (best < 0 || end->stride[i] < end->stride[best]))
            best = i;
    return best;
}

static int64_t whole_stretch(const Pass *pass, const Tile *tile, const End *end) {
    Stage stages[MAX_STAGES];
    list_stages(pass, tile, stages);
    return stretch_at(pass, tile, &stages[0], end, true).bytes;
}

// Doubles the columns, for the end that needs it more. Returns false once that is of no use.
static bool widen(Search *s, const Tile *tile) {
    const Pass *pass = s->pass;
    int64_t load = whole_stretch(pass, tile, &pass->load);
    int64_t store = whole_stretch(pass, tile, &pass->store);
    int64_t bytes = tile_bytes(pass, tile);
    int piece = next_column(s, load < store ? &pass->load : &pass->store);
    int64_t room = (int64_t)s->limits->shared_per_block * s->cluster_blocks;
    if (piece < 0 || 2 * bytes > room ||
        (bytes >= AMPLE_TILE_BYTES && min64(load, store) >= AMPLE_STRETCH_BYTES))
        return false;
    s->width[piece] = doubled_width(s->width[piece], pass->extent[piece]);
    return true;
}

// A shelf dictates the columns.
static void try_shelf(Search *s, const Tile *radices) {
    const Pass *pass = s->pass;
    int used = 0;
    for (int i = 0; i < pass->split.piece_count; i++) {
        int64_t width = min64(pass->shelf->width[pass->split.pieces[i].axis], pass->extent[i]);
        s->width[i] = transforms(pass, i) ? 1 : width;
        used += s->width[i] > 1;
    }
    if (used > MAX_COLUMN_DIGITS)
        return;
    Tile tile = with_columns(s, *radices);
    // The whole shelf is read, in one stage, before another ships to it.
    tile.staged_early |= ships(pass) && is_on_shelf(&pass->load) && tile.radix_count < 2;
    try_orders(s, tile);
}

static void try_columns(Search *s, const Tile *radices) {
    for (int i = 0; i < MAX_PIECES; i++)
        s->width[i] = 1;
    for (bool more = true; more;) {
        Tile tile = with_columns(s, *radices);
        more = widen(s, &tile);
        int64_t bytes = tile_bytes(s->pass, &tile);
        if (!more || s->small || bytes >= min64(SMALLEST_TILE_BYTES, s->limits->shared_per_block / 4))
            try_orders(s, tile);
    }
}

static void try_factoring(Search *s, int cap, int leader, bool rising) {
    Tile *tile = &s->factorings[s->factoring_count];
    if (s->factoring_count == MOST_FACTORINGS ||
        !make_radices(s->pass, tile, (Factoring){cap, leader, rising}))
        return;
    for (const Tile *tried = s->factorings; tried < tile; tried++)
        if (!memcmp(tried->digits, tile->digits, sizeof tile->digits))
            return;
    s->factoring_count++;
    s->needs_cluster = rising;
    (s->pass->shelf ? try_shelf : try_columns)(s, tile);
}

bool find_tiles(const Limits *limits, const Pass *pass, Shortlist *lists, int variants, double budget) {
    int list_count = count_sizes(pass);
    for (int i = 0; i < list_count; i++) {
        lists[i].threads = list_count > 1 ? COMMON_THREADS[i] : 0;
        lists[i].budget = budget;
        lists[i].count = 0;
        lists[i].capacity = variants;
    }
    Search s = {limits,
                pass,
                lists,
                list_count,
                lists->threads ? 1 : limits->cluster_blocks,
                .small = is_small(pass->job, limits)};
    for (int cap = LARGEST_BUTTERFLY_BYTES / point_bytes(pass->job); cap >= SMALLEST_CAP; cap /= 2) {
        try_factoring(&s, cap, -1, false);
        for (int leader = 0; is_halved(pass, 0) && leader < pass->split.piece_count; leader++)
            if (transforms(pass, leader))
                try_factoring(&s, cap, leader, false);
        // Another order changes only which digits a cluster can share out.
        if ((!s.small && s.cluster_blocks > 1) || (pass->shelf && pass->shelf->is_spanned))
            try_factoring(&s, cap, -1, true);
    }
    for (int i = 0; i < list_count; i++)
        if (lists[i].count)
            return true;
    return false;
}
