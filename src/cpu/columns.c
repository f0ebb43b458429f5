// Adjacent lines, one in each lane. They need no transposing, so this is the fastest pass there is.
#include "cpu/lanes.h"

#include <string.h>

typedef struct {
    Pass pass;
    Lanes lanes;
    Axis points;
    int64_t width;
    bool is_cold, fetches_output;
} Columns;

// Each row of a strip is one run in memory. Main memory wants long runs; otherwise they crowd the cache.
// Rows that share few of its sets, or that come from the last cache, still want pairs of lines.
enum { CACHED_STRIP_BYTES = 256, UNCACHED_STRIP_BYTES = 1024 };
enum { TWO_SETS_BYTES = L1_BYTES / CACHE_WAYS / 2 }; // rows a multiple of this apart share at most two

// The vectors in a run of so many bytes, or as many as there is room for.
static int64_t fit_strip(const Lanes *lanes, int64_t run, int64_t room) {
    return min64(run / lanes->kernels->slot_bytes, room / (int64_t)lanes->tile_bytes);
}

int64_t strip_width(const Planner *planner, const Lanes *lanes, int64_t lines, ptrdiff_t stride) {
    const Kernels *kernels = lanes->kernels;
    const Caches *caches = planner->set->caches;
    bool is_uncached = planner->job_bytes >= UNCACHED_BYTES;
    bool wants_pairs = stride % CROWDED_BYTES == 0 || planner->job_bytes > PREFETCHED_BYTES;
    int64_t least =
        ceil_div(CACHE_LINE << (wants_pairs && lanes->tile_bytes <= L2_BYTES), kernels->slot_bytes);
    int64_t width = fit_strip(lanes, CACHED_STRIP_BYTES, 2 * L1_BYTES);
    int64_t run = is_uncached ? UNCACHED_STRIP_BYTES : stride % TWO_SETS_BYTES ? 0 : caches->crowded_run;
    width = max64(width, fit_strip(lanes, run, caches->strip_room));
    return min64(max64(width, least), ceil_div(lines, kernels->lanes));
}

Ahead *next_strip(Ahead *next, const Lanes *lanes, const char *in, ptrdiff_t stride, int64_t width,
                  int64_t left, bool is_cold) {
    if (!is_cold || left <= width * lanes->kernels->lanes)
        return NULL;
    ptrdiff_t bytes = width * lanes->kernels->slot_bytes;
    // A strip that starts within a cache line has had that line already.
    *next =
        (Ahead){.row = in + bytes + CACHE_LINE - 1, .rows = lanes->length, .bytes = bytes, .stride = stride};
    return pace(next, width * lanes->length * lanes->count);
}

// A last partial vector overlaps its neighbour. Both are read before either is written.
static void run_strip(const Columns *self, const Call *call, Axis points, int64_t first, int64_t count,
                      Ahead *ahead) {
    const Lanes *lanes = &self->lanes;
    int64_t point = self->pass.point_bytes;
    int64_t whole = count / lanes->kernels->lanes;
    bool partial = count % lanes->kernels->lanes;
    ptrdiff_t last = (first + count) * point - lanes->kernels->slot_bytes;
    char *last_tile = call->scratch + whole * lanes->tile_bytes;
    lanes_enter(lanes, call->in + first * point, points.in, call->scratch, whole, entry_gain(call), ahead);
    if (partial)
        lanes_enter(lanes, call->in + last, points.in, last_tile, 1, entry_gain(call), ahead);
    lanes_transform(lanes, call->scratch, whole + partial, ahead);
    lanes_leave(lanes, call->scratch, call->out + first * point, points.out, whole, exit_gain(call), ahead);
    if (partial)
        lanes_leave(lanes, last_tile, call->out + last, points.out, 1, exit_gain(call), ahead);
}

// Less than a vector of lines is padded to one.
static void run_narrow(const Columns *self, const Call *call) {
    const Kernels *kernels = self->pass.kernels;
    Axis points = self->points;
    ptrdiff_t slot = kernels->slot_bytes;
    size_t bytes = call->lines * self->pass.point_bytes;
    Call padded = *call;
    padded.in = padded.out = memset(call->scratch + self->lanes.tile_bytes, 0, points.length * slot);
    for (int64_t i = 0; i < points.length; i++)
        memcpy(padded.out + i * slot, call->in + i * points.in, bytes);
    run_strip(self, &padded, (Axis){points.length, slot, slot}, 0, kernels->lanes, NULL);
    for (int64_t i = 0; i < points.length; i++)
        memcpy(call->out + i * points.out, padded.out + i * slot, bytes);
}

static void run(const Pass *pass, const Call *call) {
    const Columns *self = (const Columns *)pass;
    int64_t lanes = pass->kernels->lanes;
    if (call->lines < lanes) {
        run_narrow(self, call);
        return;
    }
    for (int64_t first = 0, count = 0; first < call->lines; first += count) {
        int64_t left = call->lines - first;
        count = strip_lines(&self->lanes, self->width, left);
        Ahead next;
        const char *in = call->in + first * pass->point_bytes;
        Ahead *ahead = next_strip(&next, &self->lanes, in, self->points.in, self->width, left, self->is_cold);
        if (self->fetches_output) {
            next.twin = call->out - call->in;
            next.drift = self->points.out - self->points.in;
        }
        run_strip(self, call, self->points, first, count, call->ahead ? call->ahead : ahead);
    }
}

static skfft_status fill(Pass *pass, HostDft *dft) {
    (void)dft;
    return fill_lanes(&((Columns *)pass)->lanes, pass->table);
}

Pass *plan_columns(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kind = {"columns", run, fill};
    Lanes lanes;
    if (!plan_lanes(&lanes, kernels, lines.points.length, true, true))
        return NULL;
    Columns *self = NEW_PASS(planner, Columns, &kind, kernels, lines.points.length);
    self->lanes = lanes;
    self->points = lines.points;
    self->is_cold = lanes.length * lines.lines.length * planner->point_bytes > PREFETCHED_BYTES;
    // A store waits for its cache line as a load does, but main memory is busy enough with the loads.
    self->fetches_output = planner->job_bytes < UNCACHED_BYTES;
    self->width = strip_width(planner, &lanes, lines.lines.length, lines.points.in);
    self->pass.lanes = &self->lanes;
    self->pass.cost = (lanes.cost + lanes.length * spill_cost(lanes.tile_bytes)) *
                          ceil_div(lines.lines.length, kernels->lanes) +
                      (lines.lines.length < kernels->lanes ? PADDING_COST * lanes.length : 0);
    self->pass.scratch_bytes = (self->width + 1) * lanes.tile_bytes;
    self->pass.table_bytes = lanes.table_bytes;
    return &self->pass;
}

Pass *plan_packed_columns(const Planner *planner, const Kernels *kernels, int64_t length, int64_t width,
                          int threads) {
    ptrdiff_t point = planner->point_bytes;
    Axis lines = {width, point, point};
    Pass *columns =
        plan_columns(planner, kernels, (Lines){.points = {length, width * point, width * point}, lines});
    if (!columns)
        return NULL;
    Loop loop = {1, {lines}, 0, 1, MAX_LANES, width, threads_within(length * width * point, threads)};
    loop.threads = loop_threads(&loop, columns);
    Pass *pass = plan_loop(planner, loop, columns);
    pass->cost = columns->cost;
    return pass;
}
