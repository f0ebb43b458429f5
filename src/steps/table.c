#include "steps/table.h"

#include "math/integer.h"
#include "math/root.h"
#include "support/error.h"

#include <stdlib.h>

typedef struct {
    double re, im;
} Entry;

typedef struct {
    Root precise;
    Entry rounded;
} Factor;

// The roots of one order. A table with many entries makes each as a coarse root times a fine one, in the
// next higher precision, which is twenty to a hundred times quicker than a sine and cosine and rounds the
// same.
typedef struct {
    int64_t order;
    int fine_bits;
    bool is_single;
    Factor *factors; // the fine ones and then the coarse, or NULL where they would cost more than they save
} Roots;

static skfft_status out_of_memory(const Table *table) {
    return fail(SKFFT_OUT_OF_MEMORY, "out of host memory for a table of %zu bytes; free some and try again",
                table_bytes(table));
}

static Entry rounded(Root root) {
    return (Entry){(double)root.re, (double)root.im};
}

static bool roots_prepare(Roots *roots, int64_t order, int64_t uses, skfft_type type) {
    *roots = (Roots){.order = order, .is_single = type != SKFFT_F64};
    while (INT64_C(1) << 2 * roots->fine_bits < order)
        roots->fine_bits++;
    int64_t fine_count = INT64_C(1) << roots->fine_bits;
    int64_t count = fine_count + ceil_div(order, fine_count);
    if (uses <= 2 * count)
        return true;
    roots->factors = calloc(count, sizeof *roots->factors);
    for (int64_t i = 0; roots->factors && i < count; i++) {
        roots->factors[i].precise = root_of_unity(i < fine_count ? i : (i - fine_count) * fine_count, order);
        roots->factors[i].rounded = rounded(roots->factors[i].precise);
    }
    return roots->factors;
}

// For k from 0 to below the order.
static inline Entry root_at(const Roots *roots, int64_t k) {
    int64_t order = roots->order;
    bool on_an_axis = 4 * k == order || 2 * k == order || 4 * k == 3 * order; // these must be exact
    if (!roots->factors || on_an_axis)
        return rounded(root_of_unity(k, order));
    int64_t fine_count = INT64_C(1) << roots->fine_bits;
    const Factor *coarse = &roots->factors[fine_count + (k >> roots->fine_bits)];
    const Factor *fine = &roots->factors[k & (fine_count - 1)];
    if (roots->is_single) {
        Entry a = coarse->rounded;
        Entry b = fine->rounded;
        return (Entry){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    Root a = coarse->precise;
    Root b = fine->precise;
    return rounded((Root){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re});
}

static inline void put_entry(void *entries, skfft_type type, int64_t index, Entry value) {
    if (type == SKFFT_F64) {
        ((double *)entries)[2 * index] = value.re;
        ((double *)entries)[2 * index + 1] = value.im;
    } else {
        ((float *)entries)[2 * index] = (float)value.re;
        ((float *)entries)[2 * index + 1] = (float)value.im;
    }
}

static int64_t add_mod(int64_t a, int64_t b, int64_t modulus) {
    return a + b < modulus ? a + b : a + b - modulus;
}

// The exponent at the start of a row, and its step along the row, are progressions too.
static void fill_roots(const Table *table, const Roots *roots, void *entries) {
    int64_t order = table->order;
    Progression rows = table->rows;
    Progression columns = table->columns;
    int64_t first = floor_mod(multiply_mod(rows.first, columns.first, order), order);
    int64_t first_gain = floor_mod(multiply_mod(rows.step, columns.first, order), order);
    int64_t step = floor_mod(multiply_mod(rows.first, columns.step, order), order);
    int64_t step_gain = floor_mod(multiply_mod(rows.step, columns.step, order), order);
    for (int64_t row = 0; row < rows.count; row++) {
        for (int64_t column = 0, k = first; column < columns.count; column++, k = add_mod(k, step, order))
            put_entry(entries, table->type, row * columns.count + column, root_at(roots, k));
        first = add_mod(first, first_gain, order);
        step = add_mod(step, step_gain, order);
    }
}

static void fill_chirp(const Roots *roots, void *entries, skfft_type type, int64_t count) {
    int64_t square = 0;
    int64_t gap = 1; // to the next square
    for (int64_t j = 0; j < count; j++) {
        put_entry(entries, type, j, root_at(roots, square));
        square = add_mod(square, gap, roots->order);
        gap = add_mod(gap, 2, roots->order);
    }
}

// The conjugate chirp at 0 to outputs - 1, and at negative indices from the other end.
static void wrap_chirp(const Roots *roots, double *points, int64_t length, int64_t outputs) {
    fill_chirp(roots, points, SKFFT_F64, max64(outputs, length - outputs + 1));
    for (int64_t j = 0; j < max64(outputs, length - outputs + 1); j++)
        points[2 * j + 1] = -points[2 * j + 1];
    // Where both ends of a mirror pair are negative indices, they swap.
    for (int64_t low = 1, high = length - 1; low < high && high >= outputs; low++, high--) {
        Entry low_point = {points[2 * low], points[2 * low + 1]};
        if (low >= outputs)
            put_entry(points, SKFFT_F64, low, (Entry){points[2 * high], points[2 * high + 1]});
        put_entry(points, SKFFT_F64, high, low_point);
    }
}

static int64_t signed_generator(const Table *table) {
    int64_t g = primitive_root(table->order);
    return table->columns.step > 0 ? g : power_mod(g, table->order - 2, table->order);
}

static void fill_logarithms(const Table *table, int32_t *entries) {
    int64_t g = signed_generator(table);
    entries[0] = (int32_t)table->order - 1;
    for (int64_t q = 0, power = 1; q < table->order - 1; q++, power = power * g % table->order)
        entries[power] = (int32_t)q;
}

static void order_by_powers(const Table *table, const Roots *roots, double *points) {
    int64_t g = signed_generator(table);
    for (int64_t q = 0, power = 1; q < table->order - 1; q++, power = multiply_mod(power, g, table->order))
        put_entry(points, SKFFT_F64, q, root_at(roots, power));
}

static skfft_status fill_spectrum(const Table *table, const Roots *roots, void *entries, HostDft *dft) {
    int64_t length = table->columns.count;
    double *points = table->type == SKFFT_F64 ? entries : calloc(2 * length, sizeof *points);
    if (!points)
        return out_of_memory(table);
    if (table->kind == TABLE_CHIRP_SPECTRUM)
        wrap_chirp(roots, points, length, table->rows.count);
    else
        order_by_powers(table, roots, points);
    skfft_status status = dft(points, length);
    if (table->kind == TABLE_RADER_SPECTRUM) // bin 0 carries the data's mean, and is known exactly
        put_entry(points, SKFFT_F64, 0, (Entry){-1, 0});
    for (int64_t k = 0; status == SKFFT_OK && k < length; k++)
        put_entry(entries, table->type, k, (Entry){points[2 * k] / length, points[2 * k + 1] / length});
    if (points != entries)
        free(points);
    return status;
}

static int64_t entry_count(const Table *table) {
    return (table->kind == TABLE_ROOTS ? table->rows.count : 1) * table->columns.count;
}

size_t table_bytes(const Table *table) {
    if (table->kind == TABLE_LOGARITHMS)
        return entry_count(table) * sizeof(int32_t);
    return entry_count(table) * 2 * (table->type == SKFFT_F64 ? sizeof(double) : sizeof(float));
}

skfft_status table_fill(const Table *table, void *entries, HostDft *dft) {
    if (table->kind == TABLE_LOGARITHMS) {
        fill_logarithms(table, entries);
        return SKFFT_OK;
    }
    Roots roots;
    bool chirps = table->kind == TABLE_CHIRP || table->kind == TABLE_CHIRP_SPECTRUM;
    if (!roots_prepare(&roots, chirps ? 2 * table->order : table->order, entry_count(table), table->type))
        return out_of_memory(table);
    skfft_status status = SKFFT_OK;
    if (table->kind == TABLE_ROOTS)
        fill_roots(table, &roots, entries);
    else if (table->kind == TABLE_CHIRP)
        fill_chirp(&roots, entries, table->type, table->columns.count);
    else
        status = fill_spectrum(table, &roots, entries, dft);
    free(roots.factors);
    return status;
}
