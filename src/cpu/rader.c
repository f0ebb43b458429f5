// A row of prime length p as a cyclic convolution of length p - 1 (Rader): ordered by the powers of a
// generator, the points other than the first meet the roots in a circulant matrix.
#include "cpu/lanes.h"
#include "support/error.h"

#include <string.h>

typedef struct {
    Pass pass; // its table starts with the filter
    size_t row_bytes;
    int32_t *powers, *logarithms;
} Rader;

// Transforming forward twice reverses the convolution, which puts bin g^q at q. Bin -g^q is half a
// turn away, so the inverse transform only starts its gathering there.
static void run(const Pass *pass, const Call *row) {
    const Rader *self = (const Rader *)pass;
    const Kernels *kernels = self->pass.kernels;
    const Pass *child = self->pass.children[0];
    int64_t half = child->length / 2;
    size_t point = self->pass.point_bytes;
    char *signal = row->scratch;
    char *spectrum = signal + self->row_bytes;
    char *scratch = spectrum + self->row_bytes;
    kernels->gather(signal, row->in, self->powers + (row->inverse ? half : 0), half);
    kernels->gather(signal + half * point, row->in, self->powers + (row->inverse ? 0 : half), half);
    run_pass(child, &(Call){signal, spectrum, scratch, 1, row->gain, false, row->ahead});
    double total[2];
    memcpy(total, spectrum, sizeof total);
    kernels->accumulate((char *)total, row->in, row->gain);
    kernels->multiply(spectrum, spectrum, self->pass.table, child->length, false);
    kernels->accumulate(spectrum, row->in, row->gain);
    run_pass(child, &(Call){spectrum, signal, scratch, 1, 1, false, row->ahead});
    kernels->gather(row->out, (char *)total, &(int32_t){0}, 1);
    kernels->gather(row->out + point, signal, self->logarithms + 1, child->length);
}

// The filter takes the roots at the generator's negative powers.
static skfft_status fill(Pass *pass, HostDft *dft) {
    Rader *self = (Rader *)pass;
    int64_t p = pass->length;
    self->powers = (int32_t *)(pass->table + self->row_bytes);
    self->logarithms = self->powers + p;
    TRY(table_fill(&(Table){TABLE_LOGARITHMS, .order = p, .columns = {p, 0, 1}}, self->logarithms, NULL));
    for (int32_t i = 1; i < p; i++)
        self->powers[self->logarithms[i]] = i;
    Table filter = {TABLE_RADER_SPECTRUM, precision_of(pass->kernels), p, .columns = {p - 1, 0, -1}};
    return table_fill(&filter, pass->table, dft);
}

Pass *plan_rader(const Planner *planner, Lines lines) {
    static const PassKind kind = {"Rader row", run, fill};
    static const double PERMUTING_COST = 3; // cycles for each point, with its product
    // Beyond this the permutations miss the cache, and Bluestein's longer transforms are faster.
    enum { MOST_BYTES = 8 * L2_BYTES, LARGEST_FACTOR = 31 };
    int64_t p = lines.points.length;
    if (p * planner->point_bytes > MOST_BYTES || smallest_factor(p) != p ||
        largest_factor(p - 1) > LARGEST_FACTOR)
        return NULL;
    Rader *self = NEW_PASS(planner, Rader, &kind, NULL, p);
    Pass *child = plan_row(planner, COMPLEX, p - 1, false, lines.threads);
    self->row_bytes = whole_lines(p * planner->point_bytes);
    self->pass.children[0] = child;
    self->pass.cost = 2 * child->cost + PERMUTING_COST * p + 8 * CALL_COST;
    self->pass.scratch_bytes = 2 * self->row_bytes + child->scratch_bytes;
    self->pass.table_bytes = self->row_bytes + 2 * p * sizeof(int32_t);
    return &self->pass;
}
