// Columns that no tile can take, copied to rows and back a cache line's worth at a time.
#include "cpu/pass.h"

#include <string.h>

typedef struct {
    Pass pass;
    Axis points;
    int64_t group; // of lines
    ptrdiff_t row_bytes;
} Transposed;

// Steps are between points, and then between lines.
static void copy_points(char *to, const char *from, Axis points, Axis lines, size_t point_bytes) {
    for (int64_t i = 0; i < points.length; i++, to += points.out, from += points.in) {
        for (int64_t line = 0; line < lines.length; line++) {
            if (point_bytes == 2 * sizeof(float))
                memcpy(to + line * lines.out, from + line * lines.in, 2 * sizeof(float));
            else
                memcpy(to + line * lines.out, from + line * lines.in, 2 * sizeof(double));
        }
    }
}

static void run(const Pass *pass, const Call *call) {
    const Transposed *self = (const Transposed *)pass;
    ptrdiff_t point = pass->point_bytes;
    char *rows = call->scratch;
    char *scratch = rows + self->group * self->row_bytes;
    for (int64_t first = 0; first < call->lines; first += self->group) {
        int64_t lines = min64(self->group, call->lines - first);
        copy_points(rows, call->in + first * point, (Axis){pass->length, self->points.in, point},
                    (Axis){lines, point, self->row_bytes}, point);
        run_pass(pass->children[0], &(Call){rows, rows, scratch, lines, call->gain, call->inverse, NULL});
        copy_points(call->out + first * point, rows, (Axis){pass->length, point, self->points.out},
                    (Axis){lines, self->row_bytes, point}, point);
    }
}

Pass *plan_transposed(const Planner *planner, Lines lines) {
    static const PassKind kind = {"columns as rows", run, NULL};
    static const double COPY_COST = 3; // cycles for each point, both ways
    int64_t n = lines.points.length;
    ptrdiff_t point = planner->point_bytes;
    Transposed *self = NEW_PASS(planner, Transposed, &kind, NULL, n);
    self->points = lines.points;
    self->row_bytes = (ptrdiff_t)whole_lines(n * point) | CACHE_LINE; // an odd number of cache lines
    self->group =
        min64(min64(CACHE_LINE / point, lines.lines.length), max64(1, GROUP_SCRATCH_LIMIT / self->row_bytes));
    Lines rows = {
        COMPLEX, {n, point, point}, {self->group, self->row_bytes, self->row_bytes}, true, lines.threads};
    Pass *child = plan_lines(planner, rows);
    self->pass.children[0] = child;
    self->pass.cost = (child->cost / self->group + COPY_COST * n) * lines.lines.length;
    self->pass.scratch_bytes = self->group * self->row_bytes + child->scratch_bytes;
    return &self->pass;
}
