#include "gpu/twiddle.h"

#include "math/integer.h"

// A table larger than this would crowd the data out of L1, so its entries become products.
static const double WHOLE_TABLE_BYTES = 4096;
// A longer phase is cut in two, to keep its tables within a megabyte or so.
static const double WHOLE_PHASE = 4096;

static int64_t power_of_two_near_root(int64_t n) {
    int64_t root = 1;
    while (root * root < n)
        root *= 2;
    return root;
}

Twiddles plan_twiddles(const Pass *pass, const Tile *tile, int digit) {
    const Digit *d = &tile->digits[digit];
    int64_t phases = pass->split.pieces[d->piece].weight[DOMAIN_FREQUENCY];
    int64_t low = (double)phases > WHOLE_PHASE ? power_of_two_near_root(phases) : phases;
    Twiddles t = {.radix = d->size,
                  .order = phases * d->late_weight * d->size,
                  .parts = {{low, 0, 1}, {ceil_div(phases, low), 0, low}, {d->late_weight, 0, phases}},
                  .step = d->size};
    for (int i = 0; i < PART_COUNT; i++)
        t.factor_count += t.parts[i].count > 1;
    t.loads = t.factor_count * (t.radix - 1);
    if (t.factor_count == 1 && t.radix > 4 &&
        (double)(t.order * point_bytes(pass->job)) > WHOLE_TABLE_BYTES) {
        t.step = (int)power_of_two_near_root(t.radix / 2 + 1);
        t.loads = t.step - 1 + (t.radix - 1) / t.step;
    }
    t.products = t.factor_count == 1 ? t.radix - 1 - t.loads : (int)max64(0, t.loads - (t.radix - 1));
    return t;
}

static Complex load_entry(Port *port, const Twiddles *t, Part part, Value column, int j) {
    Progression columns = t->parts[part];
    View view = {.buffer = BUFFER_TABLE,
                 .table = {TABLE_ROOTS, port->f->precision, t->order, {t->radix, 0, 1}, columns},
                 .type = port->f->precision,
                 .is_complex = true,
                 .stride = {columns.count, 1}};
    return port->load(port, &view, &(Point){{ir_integer(port->f, j), column}, YES});
}

void load_twiddles(Port *port, const Twiddles *twiddles, Value phase, Value in_tile, Complex *w) {
    Function *f = port->f;
    int64_t low = twiddles->parts[PART_PHASE_LOW].count;
    Value columns[PART_COUNT] = {phase, NONE, in_tile};
    if (twiddles->parts[PART_PHASE_HIGH].count > 1) {
        columns[PART_PHASE_LOW] = ir_remainder(f, phase, low);
        columns[PART_PHASE_HIGH] = ir_quotient(f, phase, low);
    }
    for (int j = 1; j < twiddles->radix; j++) {
        int rest = j % twiddles->step;
        if (rest && rest != j) {
            w[j] = complex_mul(f, w[j - rest], w[rest]);
            continue;
        }
        w[j] = (Complex){ir_real(f, 1), ZERO};
        for (Part part = 0; part < PART_COUNT; part++)
            if (twiddles->parts[part].count > 1)
                w[j] = complex_mul(f, w[j], load_entry(port, twiddles, part, columns[part], j));
    }
}
