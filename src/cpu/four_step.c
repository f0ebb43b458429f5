// A long row, as a nearly square matrix. Strips of columns are transformed, twiddled and stored as
// rows; the columns of the result are then transformed in place. The twiddle of point k in column
// c + lane is the product of a twist for (k, lane) and a factor for (k, c), so the tables are small.
#include "cpu/lanes.h"
#include "cpu/threads.h"
#include "support/error.h"

#include <math.h>

enum { TALL_BYTES = 6 << 20 }; // from here three passes with small strips beat two with large ones

typedef struct {
    Pass pass; // the child transforms the second columns
    Lanes lanes;
    bool is_cold;
    RowSet rows;
    int64_t piles; // see tall.c
    int64_t columns, vectors, width;
    const char *factors;
    size_t matrix_bytes; // of the scratch copy that an in-place call needs
} FourStep;

typedef struct {
    const FourStep *self;
    Call call;
} Context;

static void run_strip(const FourStep *self, const Call *call, char *tiles, int64_t vector, int64_t width) {
    const Kernels *kernels = self->pass.kernels;
    const Lanes *lanes = &self->lanes;
    int64_t point = self->pass.point_bytes;
    ptrdiff_t row_bytes = lanes->length * point;
    int64_t column = min64(vector * kernels->lanes, self->columns - kernels->lanes);
    Ahead next;
    Ahead *ahead = next_strip(&next, lanes, call->in + column * point, self->columns * point, width,
                              self->columns - column, self->is_cold);
    lanes_enter(lanes, call->in + column * point, self->columns * point, tiles, width, entry_gain(call),
                ahead);
    for (int64_t i = 0; i < width; i++, tiles += lanes->tile_bytes) {
        lanes_transform(lanes, tiles, 1, ahead);
        int64_t first = column + i * kernels->lanes;
        int64_t row = first % self->piles * (self->columns / self->piles) + first / self->piles;
        kernels->store_twisted(&self->rows, tiles, call->out + row * row_bytes,
                               self->factors + (vector + i) * row_bytes, exit_gain(call), ahead);
    }
}

// Shares are of whole vectors, so that the one that overlaps the last has the same writer.
static void run_share(const void *context, int64_t first, int64_t end, int worker) {
    const FourStep *self = ((const Context *)context)->self;
    const Call *call = &((const Context *)context)->call;
    char *tiles = call->scratch + worker * worker_pitch(self->width * self->lanes.tile_bytes);
    for (int64_t vector = first; vector < end; vector += self->width)
        run_strip(self, call, tiles, vector, min64(self->width, end - vector));
    if (end == self->columns / self->pass.kernels->lanes && end < self->vectors)
        run_strip(self, call, tiles, end, 1);
}

static void run(const Pass *pass, const Call *call) {
    const FourStep *self = (const FourStep *)pass;
    char *matrix = call->in == call->out ? call->scratch : call->out;
    char *scratch = call->scratch + self->matrix_bytes;
    Context context = {self, {call->in, matrix, scratch, 1, call->gain, call->inverse, NULL}};
    share_out(pass->threads, self->columns / pass->kernels->lanes, run_share, &context);
    run_pass(pass->children[0],
             &(Call){matrix, call->out, scratch, self->lanes.length, 1, call->inverse, NULL});
}

static skfft_status fill(Pass *pass, HostDft *dft) {
    (void)dft;
    FourStep *self = (FourStep *)pass;
    const Kernels *kernels = pass->kernels;
    Progression points = {self->lanes.length, 0, 1};
    char *twists = pass->table + self->lanes.table_bytes;
    char *factors = twists + points.count * kernels->slot_bytes;
    TRY(fill_lanes(&self->lanes, pass->table));
    self->rows.places = self->lanes.after;
    self->rows.twists = twists;
    self->factors = factors;
    TRY(fill_root_slots(kernels, twists, pass->length, points, (Progression){kernels->lanes, 0, 1}));
    TRY(fill_roots(kernels, factors, pass->length, (Progression){self->vectors - 1, 0, kernels->lanes},
                   points));
    return fill_roots(kernels, factors + (self->vectors - 1) * points.count * pass->point_bytes, pass->length,
                      (Progression){1, self->columns - kernels->lanes, 0}, points);
}

// The divisor of n, at most `ideal`, that wastes the fewest lanes and of those is the largest. Zero
// if none is a multiple of `grain` and fills a vector.
static int64_t choose_side(const Kernels *kernels, int64_t n, int64_t ideal, int64_t grain) {
    static const double LOPSIDED_COST = 0.01; // a share of the time
    int64_t best = 0;
    double least = INFINITY;
    for (int64_t side = kernels->lanes; side <= ideal; side += grain) {
        if (n % side)
            continue;
        int64_t other = n / side;
        double cost = (double)round_up(side, kernels->lanes) / side +
                      (double)round_up(other, kernels->lanes) / other +
                      LOPSIDED_COST * ideal / side * ideal / side;
        best = cost < least ? side : best;
        least = fmin(cost, least);
    }
    return best;
}

// Returns the child, and its height and piles. Three passes need whole vectors on two sides.
static Pass *plan_rest(const Planner *planner, const Kernels *kernels, Lines lines, int64_t *height,
                       int64_t *piles) {
    int64_t n = lines.points.length;
    if (n * planner->point_bytes >= TALL_BYTES) {
        int64_t side = (int64_t)(1.5 * cbrt((double)n)); // with slack, to reach the next power of two
        *height = choose_side(kernels, n, side, kernels->lanes);
        *piles = *height ? choose_side(kernels, n / *height, side, kernels->lanes) : 0;
        if (*piles && n / *height / *piles <= 4 * side)
            return plan_tall(planner, kernels, n / *height, *height, *piles, lines.threads);
    }
    *height = choose_side(kernels, n, (int64_t)sqrt(n), 1);
    *piles = 1;
    return *height ? plan_packed_columns(planner, kernels, n / *height, *height, lines.threads) : NULL;
}

Pass *plan_four_step(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kind = {"four-step row", run, fill};
    int64_t n = lines.points.length;
    int64_t height = 0;
    int64_t piles = 0;
    Pass *rest = plan_rest(planner, kernels, lines, &height, &piles);
    Lanes lanes;
    if (!rest || !plan_lanes(&lanes, kernels, height, true, false))
        return NULL;
    ptrdiff_t point = planner->point_bytes;
    FourStep *self = NEW_PASS(planner, FourStep, &kind, kernels, n);
    self->lanes = lanes;
    self->is_cold = n * point > PREFETCHED_BYTES;
    self->rows = (RowSet){.points = height, (piles > 1 ? n / piles : height) * point};
    self->piles = piles;
    self->columns = n / height;
    self->vectors = ceil_div(self->columns, kernels->lanes);
    self->width = strip_width(planner, &lanes, self->columns, self->columns * point);
    self->matrix_bytes = lines.in_place ? whole_lines(n * point) : 0;
    Pass *pass = &self->pass;
    pass->lanes = &self->lanes;
    pass->threads = rest->threads;
    pass->children[0] = rest;
    double twisting =
        3 * radix_cost(kernels, 2, true) + transpose_cost(kernels) + 2 * spill_cost(n * point / 2);
    pass->cost = ((lanes.cost + height * twisting) * self->vectors + rest->cost) / pass->threads;
    pass->scratch_bytes =
        self->matrix_bytes +
        max64(team_scratch(pass->threads, self->width * lanes.tile_bytes), rest->scratch_bytes);
    pass->table_bytes = lanes.table_bytes + height * (kernels->slot_bytes + self->vectors * point);
    return pass;
}
