#include "gpu/twiddle.h"

#include "math/integer.h"
#include "steps/butterfly.h"

// A larger table would not stay in L1 beside the data, so it is made sparse.
static const double DENSE_TABLE_BYTES = 1024;
// A larger sparse table would crowd L2, so k is cut instead.
static const double SPARSE_TABLE_BYTES = 4e6;
// A longer part of k is cut again, which keeps its table under a megabyte or so.
static const double LONGEST_PART = 4096;

enum { ANCHOR_STEP = 9, PRODUCT_INSTRUCTIONS = 4 };

static int count_anchors(int radix) {
    return (radix - 1 + ANCHOR_STEP / 2) / ANCHOR_STEP;
}

static void add_part(Twiddles *t, int64_t count, int64_t step) {
    if (count > 1)
        t->parts[t->part_count++] = (Progression){count, 0, step};
}

Twiddles plan_twiddles(const Pass *pass, const Tile *tile, const Stage *stage) {
    if (stage->digit == NO_DIGIT)
        return (Twiddles){.radix = 1};
    const Digit *d = &tile->digits[stage->digit];
    int64_t phases = pass->split.pieces[d->piece].weight[DOMAIN_FREQUENCY];
    int64_t values =
        stage->inner == NO_DIGIT ? earlier_values(pass, tile, stage->digit) : inner_weight(d, stage->inner);
    Twiddles t = {.radix = stage->radix, .order = values * stage->radix};
    int sparse_rows = (int)min64(2 + count_anchors(t.radix), t.radix - 1);
    double row_bytes = (double)values * point_bytes(pass->job);
    if (row_bytes * sparse_rows <= SPARSE_TABLE_BYTES) {
        add_part(&t, values, 1);
        t.is_sparse =
            values > 1 && sparse_rows < t.radix - 1 && row_bytes * (t.radix - 1) > DENSE_TABLE_BYTES;
    } else {
        int64_t low = (double)phases > LONGEST_PART ? 1 : phases;
        while (low * low < phases)
            low *= 2;
        while (phases % low) // the parts must tile k exactly
            low--;
        add_part(&t, low, 1);
        add_part(&t, phases / low, low);
        add_part(&t, d->late_weight, phases);
    }
    t.loads = t.is_sparse ? sparse_rows : t.part_count * (t.radix - 1);
    // Products with an entry and with its conjugate share a quarter of their instructions.
    t.instructions =
        t.is_sparse ? (PRODUCT_INSTRUCTIONS - 1) * (t.radix - t.loads) + PRODUCT_INSTRUCTIONS * (t.radix - 1)
                    : PRODUCT_INSTRUCTIONS * t.loads;
    return t;
}

static Complex load_entry(Port *port, const Twiddles *t, Progression rows, int j, Progression columns,
                          Value k) {
    Function *f = port->f;
    View view = {.buffer = BUFFER_TABLE,
                 .table = {TABLE_ROOTS, f->precision, t->order, rows, columns},
                 .type = f->precision,
                 .is_complex = true,
                 .stride = {columns.count, 1}};
    Value column = ir_remainder(f, ir_quotient(f, k, columns.step), columns.count);
    return port->load(port, &view, &(Point){{ir_integer(f, (j - rows.first) / rows.step), column}, YES});
}

// The twiddle of j, where w remembers those that are made already.
static Complex sparse_twiddle(Port *port, const Twiddles *t, Value k, Complex *w, int j) {
    if (w[j].re)
        return w[j];
    if (j == 1 || j == 3)
        return w[j] = load_entry(port, t, (Progression){2, 1, 2}, j, t->parts[0], k);
    if (j % ANCHOR_STEP == 0)
        return w[j] = load_entry(port, t, (Progression){count_anchors(t->radix), ANCHOR_STEP, ANCHOR_STEP}, j,
                                 t->parts[0], k);
    int unit = j % 3 ? 1 : 3;
    bool above = j / unit % 3 == 1;
    Complex near = sparse_twiddle(port, t, k, w, above ? j - unit : j + unit);
    Complex small = sparse_twiddle(port, t, k, w, unit);
    return w[j] = complex_mul(port->f, near, above ? small : conjugate(small));
}

void load_twiddles(Port *port, const Twiddles *twiddles, Value k, Complex *w) {
    Complex made[MAX_BUTTERFLY + ANCHOR_STEP] = {{NONE, NONE}};
    for (int j = 1; j < twiddles->radix; j++) {
        w[j] = twiddles->is_sparse ? sparse_twiddle(port, twiddles, k, made, j)
                                   : (Complex){ir_real(port->f, 1), ZERO};
        for (int i = 0; !twiddles->is_sparse && i < twiddles->part_count; i++) {
            Progression rows = {twiddles->radix - 1, 1, 1};
            w[j] = complex_mul(port->f, w[j], load_entry(port, twiddles, rows, j, twiddles->parts[i], k));
        }
    }
}
