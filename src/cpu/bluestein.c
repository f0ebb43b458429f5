// A row of any length as a longer convolution with a chirp (Bluestein). The inverse transform has the
// conjugate chirp, and as the chirp is even, the conjugate filter.
#include "cpu/lanes.h"
#include "cpu/threads.h"
#include "support/error.h"

#include <math.h>
#include <string.h>

typedef struct {
    Pass pass;        // its table is the filter, then the chirp
    size_t row_bytes; // padded
} Bluestein;

typedef struct {
    const Pass *pass;
    char *out;
    const char *in, *factors;
    bool conjugate;
} Pointwise;

static void multiply_share(const void *context, int64_t first, int64_t end, int worker) {
    (void)worker;
    const Pointwise *product = context;
    ptrdiff_t offset = first * product->pass->point_bytes;
    product->pass->kernels->multiply(product->out + offset, product->in + offset, product->factors + offset,
                                     end - first, product->conjugate);
}

static void run(const Pass *pass, const Call *call) {
    const Bluestein *self = (const Bluestein *)pass;
    const Pass *child = pass->children[0];
    int64_t n = pass->length;
    const char *chirp = pass->table + self->row_bytes;
    char *signal = call->scratch;
    char *spectrum = signal + self->row_bytes;
    char *scratch = spectrum + self->row_bytes;
    share_out(pass->threads, n, multiply_share, &(Pointwise){pass, signal, call->in, chirp, call->inverse});
    memset(signal + n * pass->point_bytes, 0, (child->length - n) * pass->point_bytes);
    run_pass(child, &(Call){signal, spectrum, scratch, 1, call->gain, false, call->ahead});
    share_out(pass->threads, child->length, multiply_share,
              &(Pointwise){pass, spectrum, spectrum, pass->table, call->inverse});
    run_pass(child, &(Call){spectrum, signal, scratch, 1, 1, true, call->ahead});
    share_out(pass->threads, n, multiply_share, &(Pointwise){pass, call->out, signal, chirp, call->inverse});
}

static skfft_status fill(Pass *pass, HostDft *dft) {
    skfft_type type = precision_of(pass->kernels);
    Progression points = {pass->length, 0, 1};
    Table filter = {TABLE_CHIRP_SPECTRUM, type, pass->length, points, {pass->children[0]->length, 0, 1}};
    TRY(table_fill(&filter, pass->table, dft));
    Table chirp = {TABLE_CHIRP, type, pass->length, {1, 0, 1}, points};
    return table_fill(&chirp, pass->table + ((Bluestein *)pass)->row_bytes, dft);
}

// Lengths 2^a 3^b 5^c 7^d differ little in cost for each point, if a is enough to fill the lanes.
int64_t fast_length(int64_t at_least) {
    static const double ODD_FACTOR_COST = 0.03; // a share of the time
    int64_t best = 0;
    double least = INFINITY;
    int64_t twos = 1;
    while (twos < MAX_LANES * MAX_LANES / 2 && 8 * twos <= at_least)
        twos *= 2;
    for (int64_t sevens = twos, d = 0; sevens < 2 * at_least; sevens *= 7, d++) {
        for (int64_t fives = sevens, c = d; fives < 2 * at_least; fives *= 5, c++) {
            for (int64_t threes = fives, b = c; threes < 2 * at_least; threes *= 3, b++) {
                int64_t length = threes;
                while (length < at_least)
                    length *= 2;
                double cost = length * (1 + ODD_FACTOR_COST * b);
                best = cost < least ? length : best;
                least = fmin(cost, least);
            }
        }
    }
    return best;
}

Pass *plan_bluestein(const Planner *planner, Lines lines) {
    static const PassKind kind = {"Bluestein row", run, fill};
    int64_t n = lines.points.length;
    Bluestein *self = NEW_PASS(planner, Bluestein, &kind, NULL, n);
    Pass *child = plan_row(planner, COMPLEX, fast_length(2 * n - 1), false, lines.threads);
    const Kernels *kernels = self->pass.kernels;
    double products = 2.0 * child->length / kernels->lanes * 2 * radix_cost(kernels, 2, true);
    self->row_bytes = whole_lines(child->length * planner->point_bytes);
    self->pass.children[0] = child;
    self->pass.threads = child->threads;
    self->pass.cost = 2 * child->cost + products / child->threads + 8 * CALL_COST;
    self->pass.scratch_bytes = 2 * self->row_bytes + child->scratch_bytes;
    self->pass.table_bytes = self->row_bytes + n * planner->point_bytes;
    return &self->pass;
}
