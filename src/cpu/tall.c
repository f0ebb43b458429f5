// Columns so tall that a strip of them outgrows the cache, as two passes in place. Their rows must
// come dealt into `piles`: row r is number r / piles of pile r % piles. Each pile is transformed and
// twiddled while it is in the cache, and then the columns that run across the piles.
#include "cpu/pass.h"
#include "cpu/threads.h"

typedef struct {
    Pass pass; // the children work within a pile and across them
    int64_t piles, rows, width;
} Tall;

typedef struct {
    const Tall *self;
    const Call *call;
} Context;

static void run_share(const void *context, int64_t first, int64_t end, int worker) {
    const Tall *self = ((const Context *)context)->self;
    const Pass *within = self->pass.children[0];
    ptrdiff_t row_bytes = self->width * self->pass.point_bytes;
    Call call = *((const Context *)context)->call;
    char *matrix = (char *)call.in;
    call.scratch += worker * worker_pitch(within->scratch_bytes);
    Ahead ahead = {0};
    for (int64_t pile = first; pile < end; pile++) {
        call.in = call.out = matrix + pile * self->rows * row_bytes;
        Ahead next = {call.in + self->rows * row_bytes, .rows = pile + 1 < end, self->rows * row_bytes};
        call.ahead = renew(&ahead, &next);
        run_pass(within, &call);
        const char *twiddles = self->pass.table + pile * self->rows * self->pass.point_bytes;
        self->pass.kernels->rotate_rows(call.out, self->rows, self->width, twiddles, call.inverse,
                                        call.ahead);
    }
}

static void run(const Pass *pass, const Call *call) {
    const Tall *self = (const Tall *)pass;
    share_out(pass->threads, self->piles, run_share, &(Context){self, call});
    Call across = *call;
    across.lines = self->rows * self->width;
    run_pass(pass->children[1], &across);
}

static skfft_status fill(Pass *pass, HostDft *dft) {
    (void)dft;
    const Tall *self = (const Tall *)pass;
    return fill_roots(pass->kernels, pass->table, pass->length, (Progression){self->piles, 0, 1},
                      (Progression){self->rows, 0, 1});
}

Pass *plan_tall(const Planner *planner, const Kernels *kernels, int64_t length, int64_t width, int64_t piles,
                int threads) {
    static const PassKind kind = {"tall columns", run, fill};
    Pass *within = plan_packed_columns(planner, kernels, length / piles, width, 1);
    Pass *across = plan_packed_columns(planner, kernels, piles, length / piles * width, threads);
    if (!within || !across)
        return NULL;
    Tall *self = NEW_PASS(planner, Tall, &kind, kernels, length);
    self->piles = piles;
    self->rows = length / piles;
    self->width = width;
    self->pass.children[0] = within;
    self->pass.children[1] = across;
    self->pass.threads = across->threads;
    self->pass.cost = within->cost * piles + across->cost;
    self->pass.scratch_bytes =
        max64(team_scratch(across->threads, within->scratch_bytes), across->scratch_bytes);
    self->pass.table_bytes = length * planner->point_bytes;
    return &self->pass;
}
