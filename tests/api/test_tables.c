// Tables built from products of roots are as good as those built root by root.
#include "expect.h"
#include "math/root.h"
#include "steps/table.h"

#include <float.h>
#include <math.h>

static double *filled(Table table, HostDft *dft) {
    table.type = SKFFT_F64;
    double *entries = malloc(table_bytes(&table));
    EXPECT(entries);
    SUCCEEDS(table_fill(&table, entries, dft));
    return entries;
}

static bool is_rounded(const double *entry, Root exact) {
    long double bound = DBL_EPSILON / 4 + 4 * LDBL_EPSILON;
    bool zeros_are_exact = (exact.re != 0 || entry[0] == 0) && (exact.im != 0 || entry[1] == 0);
    return zeros_are_exact && fabsl(entry[0] - exact.re) <= bound && fabsl(entry[1] - exact.im) <= bound;
}

static void test_roots(int64_t order, Progression rows, Progression columns) {
    double *entries =
        filled((Table){.kind = TABLE_ROOTS, .order = order, .rows = rows, .columns = columns}, NULL);
    for (int64_t i = 0; i < rows.count * columns.count; i++) {
        int64_t row = rows.first + i / columns.count * rows.step;
        int64_t column = columns.first + i % columns.count * columns.step;
        EXPECT(is_rounded(entries + 2 * i, root_of_unity(row * column, order)));
    }
    free(entries);
}

static void test_chirp(int64_t order) {
    double *entries = filled((Table){.kind = TABLE_CHIRP, .order = order, .columns.count = order}, NULL);
    for (int64_t j = 0; j < order; j++)
        EXPECT(is_rounded(entries + 2 * j, root_of_unity(j * j, 2 * order)));
    free(entries);
}

// Undoes the table's division, which leaves what the DFT was given in view.
static skfft_status only_multiply(double *points, int64_t length) {
    for (int64_t i = 0; i < 2 * length; i++)
        points[i] *= (double)length;
    return SKFFT_OK;
}

static void test_wrapped_chirp(int64_t order, int64_t length) {
    for (int64_t outputs = 1; outputs <= length; outputs++) {
        Table table = {
            .kind = TABLE_CHIRP_SPECTRUM, .order = order, .rows.count = outputs, .columns.count = length};
        double *entries = filled(table, only_multiply);
        for (int64_t j = 0; j < length; j++) {
            int64_t lag = j < outputs ? j : j - length;
            Root exact = root_of_unity(-lag * lag, 2 * order);
            EXPECT(fabsl(entries[2 * j] - exact.re) + fabsl(entries[2 * j + 1] - exact.im) < 4 * DBL_EPSILON);
        }
        free(entries);
    }
}

int main(void) {
    test_roots(1, (Progression){3, 0, 1}, (Progression){30, 0, 1});
    test_roots(12, (Progression){2, 1, 1}, (Progression){3, -7, 5});
    test_roots(100000, (Progression){250, 0, 1}, (Progression){400, 0, 1});
    test_roots(40004, (Progression){1, 1, 0}, (Progression){5001, 10001, -1});
    test_chirp(1);
    test_chirp(100003);
    test_wrapped_chirp(11, 24);
    test_wrapped_chirp(13, 25);
}
