#include "cpu/pass.h"

#include "cpu/lanes.h"
#include "support/error.h"

#include <string.h>

void *new_pass(const Planner *planner, size_t size, const PassKind *kind, const Kernels *kernels,
               int64_t length) {
    Pass *pass = arena_allocate(planner->arena, 1, size);
    *pass = (Pass){kind,
                   kernels ? kernels : kernels_of(planner, planner->set),
                   planner->point_bytes,
                   length,
                   .lines = 1,
                   .threads = 1};
    return pass;
}

Pass *cheaper(Pass *a, Pass *b) {
    return !a || (b && b->cost < a->cost) ? b : a;
}

int threads_for(int64_t bytes, int most) {
    return (int)max64(1, min64(most, bytes / BYTES_PER_THREAD));
}

int threads_within(int64_t transform_bytes, int most) {
    return transform_bytes < SPLIT_TRANSFORM_BYTES ? 1 : threads_for(transform_bytes, most);
}

int affordable_threads(size_t scratch_each, int most) {
    return (int)min64(most, max64(2, SHARED_SCRATCH_LIMIT / max64(1, (int64_t)worker_pitch(scratch_each))));
}

skfft_status fill_roots(const Kernels *kernels, void *points, int64_t order, Progression rows,
                        Progression columns) {
    if (rows.count == 0 || columns.count == 0)
        return SKFFT_OK;
    return table_fill(&(Table){TABLE_ROOTS, precision_of(kernels), order, rows, columns}, points, NULL);
}

// Widens each row of fewer points than lanes to a slot whose halves overlap.
static void widen_rows(const Kernels *kernels, char *points, int64_t rows, int64_t count) {
    size_t half = kernels->slot_bytes / 2;
    size_t row_bytes = count * point_bytes(kernels);
    for (int64_t row = rows - 1; row >= 0; row--) {
        memmove(points + (2 * row + 1) * half, points + (row + 1) * row_bytes - half, half);
        memmove(points + 2 * row * half, points + row * row_bytes, half);
    }
}

skfft_status fill_root_slots(const Kernels *kernels, char *slots, int64_t order, Progression rows,
                             Progression columns) {
    int64_t lanes = kernels->lanes;
    if (columns.count < lanes) {
        TRY(fill_roots(kernels, slots, order, rows, columns));
        widen_rows(kernels, slots, rows.count, columns.count);
        kernels->make_slots(slots, rows.count);
        return SKFFT_OK;
    }
    char *next = slots;
    for (int64_t column = 0, count = 0; column < columns.count; column += count) {
        // With one row, all the whole vectors are already in order.
        count = rows.count == 1 ? max64(lanes, (columns.count - column) / lanes * lanes) : lanes;
        int64_t first = columns.first + min64(column, columns.count - lanes) * columns.step;
        TRY(fill_roots(kernels, next, order, rows, (Progression){count, first, columns.step}));
        next += rows.count * count * point_bytes(kernels);
    }
    kernels->make_slots(slots, (next - slots) / kernels->slot_bytes);
    return SKFFT_OK;
}

int most_threads(const Pass *pass) {
    if (!pass)
        return 1;
    return (int)max64(pass->threads, max64(most_threads(pass->children[0]), most_threads(pass->children[1])));
}

size_t tree_table_bytes(const Pass *pass) {
    if (!pass)
        return 0;
    return whole_lines(pass->table_bytes) + tree_table_bytes(pass->children[0]) +
           tree_table_bytes(pass->children[1]);
}

skfft_status fill_tree(Pass *pass, char *tables, HostDft *dft) {
    if (!pass)
        return SKFFT_OK;
    pass->table = tables;
    if (pass->kind->fill)
        TRY(pass->kind->fill(pass, dft));
    tables += whole_lines(pass->table_bytes);
    TRY(fill_tree(pass->children[0], tables, dft));
    return fill_tree(pass->children[1], tables + tree_table_bytes(pass->children[0]), dft);
}

void describe_tree(const Pass *pass, int depth, Text *text) {
    if (!pass)
        return;
    text_add(text, "%*s%s %lld", 2 * depth, "", pass->kind->name, (long long)pass->length);
    if (pass->lanes) {
        text_add(text, ", %d lanes, radices", pass->kernels->lanes);
        for (int i = 0; i < pass->lanes->count; i++)
            text_add(text, " %d", pass->lanes->stages[i].sweep.radix);
    }
    if (pass->threads > 1)
        text_add(text, ", %d threads", pass->threads);
    text_add(text, "\n");
    describe_tree(pass->children[0], depth + 1, text);
    describe_tree(pass->children[1], depth + 1, text);
}
