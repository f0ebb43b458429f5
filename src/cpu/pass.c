#include "cpu/pass.h"

#include "cpu/lanes.h"
#include "support/error.h"

#include <stdlib.h>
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

skfft_status fill_root_slots(const Kernels *kernels, char *slots, int64_t order, Progression rows,
                             Progression columns) {
    size_t point = point_bytes(kernels);
    char *roots = malloc(rows.count * columns.count * point);
    if (!roots)
        return fail(SKFFT_OUT_OF_MEMORY, "no host memory for the roots of order %lld", (long long)order);
    skfft_status status = fill_roots(kernels, roots, order, rows, columns);
    int64_t count = 0;
    for (int64_t next = 0; next < columns.count; next += kernels->lanes) {
        int64_t first = min64(next, columns.count - kernels->lanes);
        for (int64_t row = 0; row < rows.count; row++, count++)
            memcpy(slots + count * kernels->slot_bytes, roots + (row * columns.count + first) * point,
                   kernels->slot_bytes);
    }
    kernels->make_slots(slots, count);
    free(roots);
    return status;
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
