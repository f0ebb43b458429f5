#include "gpu/twiddle.h"

#include "math/integer.h"
#include "steps/butterfly.h"

#include <math.h>

// A larger table would not stay in L1 beside the data, so it is made sparse.
static const double DENSE_TABLE_BYTES = 1024;
// A larger sparse table would crowd L2, so k is cut.
static const double SPARSE_TABLE_BYTES = 2e6;

// Products with an entry and with its conjugate share a quarter of their instructions.
enum { ANCHOR_STEP = 9, PRODUCT_INSTRUCTIONS = 4, PAIRED_PRODUCT_INSTRUCTIONS = 3 };

static int count_anchors(int radix) {
    return (radix - 1 + ANCHOR_STEP / 2) / ANCHOR_STEP;
}

static int sparse_rows(int radix) {
    return (int)min64(2 + count_anchors(radix), radix - 1);
}

static void add_part(Twiddles *t, int64_t count, int64_t step, int entry_bytes) {
    if (count == 1)
        return;
    int rows = t->radix - 1;
    bool is_sparse = sparse_rows(t->radix) < rows && (double)(count * rows * entry_bytes) > DENSE_TABLE_BYTES;
    Part part = {{count, 0, step}, is_sparse, is_sparse ? sparse_rows(t->radix) : rows};
    t->parts[t->part_count++] = part;
    t->loads += part.rows;
    t->instructions += PRODUCT_INSTRUCTIONS * rows + PAIRED_PRODUCT_INSTRUCTIONS * (rows - part.rows);
}

Twiddles plan_twiddles(const Pass *pass, const Tile *tile, const Stage *stage) {
    if (stage->radix == 1)
        return (Twiddles){.radix = 1};
    const Digit *d = &tile->digits[stage->digit];
    int64_t values =
        stage->inner == NO_DIGIT ? earlier_values(pass, tile, stage->digit) : inner_weight(d, stage->inner);
    Twiddles t = {.radix = stage->radix, .order = values * stage->radix};
    int bytes = point_bytes(pass->job);
    int64_t most = (int64_t)(SPARSE_TABLE_BYTES / (sparse_rows(t.radix) * bytes));
    if (values <= most) {
        add_part(&t, values, 1, bytes);
        return t;
    }
    // The earlier passes' part, in two if need be, and this tile's.
    int64_t phases = values / d->late_weight;
    int64_t low = phases <= most ? phases : (int64_t)sqrt((double)phases);
    while (phases % low)
        low--;
    add_part(&t, low, 1, bytes);
    add_part(&t, phases / low, low, bytes);
    add_part(&t, d->late_weight, phases, bytes);
    return t;
}

// One part's twiddles, as they are made.
typedef struct {
    Port *port;
    const Twiddles *twiddles;
    const Part *part;
    Value column;
    Complex made[MAX_BUTTERFLY + ANCHOR_STEP];
} Maker;

static Complex load_entry(const Maker *m, Progression rows, int j) {
    Function *f = m->port->f;
    View view = {.buffer = BUFFER_TABLE,
                 .table = {TABLE_ROOTS, f->precision, m->twiddles->order, rows, m->part->values},
                 .type = f->precision,
                 .is_complex = true,
                 .stride = {m->part->values.count, 1}};
    Value row = ir_integer(f, (j - rows.first) / rows.step);
    return m->port->load(m->port, &view, &(Point){{row, m->column}, YES});
}

static Complex twiddle(Maker *m, int j) {
    int radix = m->twiddles->radix;
    if (m->made[j].re)
        return m->made[j];
    if (!m->part->is_sparse)
        return load_entry(m, (Progression){radix - 1, 1, 1}, j);
    if (j == 1 || j == 3)
        return m->made[j] = load_entry(m, (Progression){2, 1, 2}, j);
    if (j % ANCHOR_STEP == 0)
        return m->made[j] = load_entry(m, (Progression){count_anchors(radix), ANCHOR_STEP, ANCHOR_STEP}, j);
    // In balanced ternary, j is one unit above or below a number with a digit fewer.
    int unit = j % 3 ? 1 : 3;
    bool above = j / unit % 3 == 1;
    Complex near = twiddle(m, above ? j - unit : j + unit);
    Complex small = twiddle(m, unit);
    return m->made[j] = complex_mul(m->port->f, near, above ? small : conjugate(small));
}

void apply_twiddles(Port *port, const Twiddles *twiddles, Value k, Complex *x, bool undo) {
    Function *f = port->f;
    for (const Part *part = twiddles->parts; part < twiddles->parts + twiddles->part_count; part++) {
        Value column = ir_remainder(f, ir_quotient(f, k, part->values.step), part->values.count);
        Maker m = {port, twiddles, part, .column = column};
        for (int j = 1; j < twiddles->radix; j++) {
            Complex w = twiddle(&m, j);
            x[j] = complex_mul(f, x[j], undo ? conjugate(w) : w);
        }
    }
}
