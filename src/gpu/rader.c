// A digit whose size p is a prime too large for a butterfly (Rader). Seated in the order of a
// generator's powers, its points other than 0 meet the roots in a cyclic convolution of length
// p - 1, which inner stages do in place. Other stages look a point's seat up in a table of logarithms,
// and point 0 has the seat after the last.
#include "gpu/builder.h"

static Complex look_up(const Builder *b, Table table, Value row, Value column, Value live) {
    View view = {.buffer = BUFFER_TABLE,
                 .table = table,
                 .type = table.type,
                 .is_complex = table.type != SKFFT_DEFAULT_TYPE,
                 .stride = {table.columns.count, 1}};
    return b->g->port.load(&b->g->port, &view, &(Point){{row, column}, live});
}

// Seats are padded between the inner digits.
static Value pad_seat(Function *f, const Digit *digit, Value q) {
    Value seat = NONE;
    for (int i = digit->inner_count - 1; i > 0; i--) {
        seat = ir_term(f, ir_remainder(f, q, digit->inner[i]), inner_stride(digit, i), seat);
        q = ir_quotient(f, q, digit->inner[i]);
    }
    return ir_term(f, q, inner_stride(digit, 0), seat);
}

// Time index g^-q and frequency index g^q have seat q. An inner stage takes all seats alike.
Value prime_seat(const Builder *b, const Stage *stage, const Item *item, int digit) {
    const Digit *d = &b->tile->digits[digit];
    Value q = item->digit[digit];
    if (stage->inner == NO_DIGIT) {
        Progression columns = {d->size, 0, stage->position < digit ? -1 : 1};
        Table logarithms = {TABLE_LOGARITHMS, SKFFT_DEFAULT_TYPE, d->size, .columns = columns};
        q = ir_within(b->f, look_up(b, logarithms, NONE, q, item->active).re, d->size);
    }
    return pad_seat(b->f, d, q);
}

// An inner stage numbers its butterflies by the later inner digits' time index, and then by the
// earlier ones' frequency index.
static int later_points(const Digit *digit, int inner) {
    return (digit->size - 1) / inner_weight(digit, inner + 1);
}

static Value inner_frequency(const Builder *b, const Stage *stage, const Item *item) {
    return ir_quotient(b->f, item->digit[stage->digit],
                       later_points(&b->tile->digits[stage->digit], stage->inner));
}

Value inner_seat(const Builder *b, const Stage *stage, const Item *item, int j) {
    Function *f = b->f;
    const Digit *d = &b->tile->digits[stage->digit];
    Value seat = pad_seat(f, d, ir_remainder(f, item->digit[stage->digit], later_points(d, stage->inner)));
    Value k = inner_frequency(b, stage, item);
    for (int i = 0; i < stage->inner; i++) {
        seat = ir_term(f, ir_remainder(f, k, d->inner[i]), inner_stride(d, i), seat);
        k = ir_quotient(f, k, d->inner[i]);
    }
    return ir_affine(f, seat, 1, (int64_t)j * inner_stride(d, stage->inner));
}

// Bin 0 is the sum of the other points, which point 0 needs; and adding point 0 to it adds it to them all.
static void filter_inner(const Builder *b, const Stage *stage, Item *item) {
    Function *f = b->f;
    const Digit *d = &b->tile->digits[stage->digit];
    Value k = inner_frequency(b, stage, item);
    Value has_bin_0 = ir_below(f, k, 1);
    item->seat[stage->digit] = pad_seat(f, d, ir_integer(f, d->size - 1));
    Complex point_0 = read_slot(b, item, stage->share, false, has_bin_0);
    write_slot(b, item, stage->share, false, has_bin_0, complex_add(f, point_0, item->x[0]));

    Table spectrum = {TABLE_RADER_SPECTRUM, f->precision, d->size, .columns = {d->size - 1, 0, 1}};
    for (int j = 0; j < stage->radix; j++) {
        Value bin = ir_affine(f, k, 1, (int64_t)j * inner_weight(d, stage->inner));
        Complex filter = look_up(b, spectrum, NONE, bin, YES);
        item->x[j] = complex_mul(f, item->x[j], stage->inverse ? conjugate(filter) : filter);
    }
    item->x[0] = complex_add(f, item->x[0], point_0);
}

void transform_inner(const Builder *b, const Stage *stage, Item *item) {
    Value k = inner_frequency(b, stage, item);
    if (stage->forward) {
        twiddle_item(b, stage, item, k, false);
        butterfly_forward(b->f, item->x, stage->radix);
    }
    if (stage->forward && stage->backward)
        filter_inner(b, stage, item);
    if (stage->backward) {
        butterfly_backward(b->f, item->x, stage->radix);
        twiddle_item(b, stage, item, k, true);
    }
}

// The inner stages do not know a point's time index, so this stage does their twiddles, each from a
// whole table that is laid out for the index that its threads run along.
void twiddle_primes(const Builder *b, const Stage *stage, Item *item, bool undo) {
    const Tile *tile = b->tile;
    if (!precedes_primes(b->pass, stage))
        return;
    for (int digit = stage->position + 1; digit < tile->radix_count && tile->digits[digit].inner_count;
         digit++) {
        int64_t values = earlier_values(b->pass, tile, digit);
        Progression times = {tile->digits[digit].size, 0, 1};
        Progression frequencies = {values, 0, 1};
        bool by_time = values == tile->digits[digit].late_weight;
        Table table = {TABLE_ROOTS, b->f->precision, values * times.count, by_time ? frequencies : times,
                       by_time ? times : frequencies};
        for (int j = 0; values > 1 && j < stage_points(b->pass, tile, stage, true); j++) {
            select_point(b, stage, item, j);
            Value k = earlier_frequency(b, item, digit);
            Value n = item->digit[digit];
            Complex w = look_up(b, table, by_time ? k : n, by_time ? n : k, YES);
            item->x[j] = complex_mul(b->f, item->x[j], undo ? conjugate(w) : w);
        }
    }
}
