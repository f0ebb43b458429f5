// A long row, as a nearly square matrix. Strips of columns are transformed, twiddled and stored as
// rows; the columns of the result are then transformed in place. The twiddle of point k in column
// c + lane is the product of a twist for (k, lane) and a factor for (k, c), so the tables are small.
#include "cpu/lanes.h"
#include "cpu/threads.h"
#include "support/error.h"

typedef struct {
    Pass pass; // the child transforms the second columns
    Lanes lanes;
    Axis lines;
    RowSet rows;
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
    int64_t column = min64(vector * kernels->lanes, self->columns - kernels->lanes);
    lanes_enter(lanes, call->in + column * point, self->columns * point, tiles, width, entry_gain(call));
    for (int64_t i = 0; i < width; i++, tiles += lanes->tile_bytes) {
        lanes_transform(lanes, tiles, 1);
        kernels->store_twisted(&self->rows, tiles,
                               call->out + (column + i * kernels->lanes) * self->rows.distance,
                               self->factors + (vector + i) * self->rows.distance, exit_gain(call));
    }
}

// Shares are of whole vectors, so that the one that overlaps the last has the same writer.
static void run_share(const void *context, int64_t first, int64_t end, int worker) {
    const FourStep *self = ((const Context *)context)->self;
    const Call *call = &((const Context *)context)->call;
    char *tiles = call->scratch + worker * self->width * self->lanes.tile_bytes;
    for (int64_t vector = first; vector < end; vector += self->width)
        run_strip(self, call, tiles, vector, min64(self->width, end - vector));
    if (end == self->columns / self->pass.kernels->lanes && end < self->vectors)
        run_strip(self, call, tiles, end, 1);
}

static void run(const Pass *pass, const Call *call) {
    const FourStep *self = (const FourStep *)pass;
    for (int64_t line = 0; line < call->lines; line++) {
        Call row = line_of(call, self->lines, line);
        char *matrix = row.in == row.out ? call->scratch : row.out;
        char *scratch = call->scratch + self->matrix_bytes;
        Context context = {self, {row.in, matrix, scratch, 1, call->gain, call->inverse}};
        share_out(pass->threads, self->columns / pass->kernels->lanes, run_share, &context);
        run_pass(pass->children[0], &(Call){matrix, row.out, scratch, self->lanes.length, 1, call->inverse});
    }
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
    return fill_roots(kernels, factors + (self->vectors - 1) * self->rows.distance, pass->length,
                      (Progression){1, self->columns - kernels->lanes, 0}, points);
}

// The divisor that wastes the fewest lanes and, of those, is nearest the square root. Zero if none will do.
static int64_t choose_height(const Kernels *kernels, int64_t n) {
    static const double LOPSIDED_COST = 0.01; // a share of the time, for each multiple of the shorter side
    int64_t best = 0;
    double least = 0;
    for (int64_t height = kernels->lanes; height * height <= n; height++) {
        if (n % height)
            continue;
        int64_t width = n / height;
        double cost = (double)round_up(height, kernels->lanes) / height +
                      (double)round_up(width, kernels->lanes) / width + LOPSIDED_COST * width / height;
        if (!best || cost < least) {
            best = height;
            least = cost;
        }
    }
    return best;
}

Pass *plan_four_step(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kind = {"four-step row", run, fill};
    int64_t n = lines.points.length;
    int64_t height = choose_height(kernels, n);
    Lanes lanes;
    if (!height || !plan_lanes(&lanes, kernels, height, true, false))
        return NULL;
    ptrdiff_t point = planner->point_bytes;
    Axis across = {height, point, point};
    Pass *second = plan_columns(planner, kernels,
                                (Lines){.points = {n / height, height * point, height * point}, across});
    if (!second)
        return NULL;
    Loop loop = {1, {across}, 0, 1, kernels->lanes, height, threads_for(n * point, lines.threads)};
    loop.threads = loop_threads(&loop, second);
    FourStep *self = NEW_PASS(planner, FourStep, &kind, kernels, n);
    self->lanes = lanes;
    self->lines = lines.lines;
    self->rows = (RowSet){.points = height, height * point};
    self->columns = n / height;
    self->vectors = ceil_div(self->columns, kernels->lanes);
    self->width = strip_width(&lanes, self->columns);
    self->matrix_bytes = lines.in_place ? whole_lines(n * point) : 0;
    Pass *pass = &self->pass;
    pass->lanes = &self->lanes;
    pass->threads = loop.threads;
    pass->children[0] = plan_loop(planner, loop, second);
    double twisting = height * (2 * radix_cost(kernels, 2, true) + transpose_cost(kernels));
    pass->cost =
        ((lanes.cost + twisting) * self->vectors + second->cost) * lines.lines.length / pass->threads;
    pass->scratch_bytes = self->matrix_bytes + max64(pass->threads * self->width * lanes.tile_bytes,
                                                     pass->children[0]->scratch_bytes);
    pass->table_bytes = lanes.table_bytes + height * (kernels->slot_bytes + self->vectors * point);
    return pass;
}
