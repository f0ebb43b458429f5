// Real rows, one at a time, through a complex transform: of half the length if that is even.
#include "cpu/lanes.h"

#include <string.h>

typedef struct {
    Pass pass;
    Form form;
} RealRow;

static void run_even(const Pass *pass, const Call *call) {
    const RealRow *self = (const RealRow *)pass;
    Call half = copy_call(call);
    if (self->form == REAL_BACKWARD) {
        pass->kernels->untangle_row(call->in, call->out, pass->length / 2, pass->table, true);
        half.in = call->out;
        run_pass(pass->children[0], &half);
    } else {
        half.gain /= 2;
        run_pass(pass->children[0], &half);
        pass->kernels->untangle_row(call->out, call->out, pass->length / 2, pass->table, false);
    }
}

static skfft_status fill_even(Pass *pass, HostDft *dft) {
    (void)dft;
    int64_t n = pass->length / 2;
    int64_t sign = ((RealRow *)pass)->form == REAL_BACKWARD ? 4 * n - 1 : 1;
    return fill_root_slots(pass->kernels, pass->table, 4 * n, (Progression){1, sign, 0},
                           untangling_powers(n));
}

Pass *plan_even_real(const Planner *planner, const Kernels *kernels, Lines lines) {
    static const PassKind kind = {"even real row", run_even, fill_even};
    int64_t n = lines.points.length / 2;
    if (lines.points.length % 2 || n / 2 < kernels->lanes)
        return NULL;
    RealRow *self = NEW_PASS(planner, RealRow, &kind, kernels, lines.points.length);
    Pass *half = plan_row(planner, COMPLEX, n, lines.in_place || lines.form == REAL_BACKWARD, lines.threads);
    int64_t slots = ceil_div(n / 2, kernels->lanes);
    self->form = lines.form;
    self->pass.children[0] = half;
    self->pass.cost = half->cost + 4 * slots * radix_cost(kernels, 2, true) + 3 * CALL_COST;
    self->pass.scratch_bytes = half->scratch_bytes;
    self->pass.table_bytes = slots * kernels->slot_bytes;
    return &self->pass;
}

// Copies `count` elements, and makes them real or complex on the way.
static void convert(const Kernels *kernels, Patch to, Patch from, int64_t count) {
    Plane storage[2];
    int64_t room = 2 * PLANE_BYTES / point_bytes(kernels);
    for (; count > 0; count -= room) {
        Planes planes = {storage[0].bytes, storage[1].bytes, (int)min64(room, count), .rows = 1};
        kernels->read(&planes, &from);
        kernels->write(&planes, &to);
        from.first += PLANE_BYTES << from.is_complex;
        to.first += PLANE_BYTES << to.is_complex;
    }
}

static void run_odd_forward(const Pass *pass, const Call *call) {
    int64_t n = pass->length;
    size_t point = pass->point_bytes;
    char *signal = call->scratch;
    char *spectrum = signal + whole_lines(n * point);
    char *scratch = spectrum + whole_lines(n * point);
    skfft_type type = precision_of(pass->kernels);
    convert(pass->kernels, (Patch){signal, 1, 0, type, true}, (Patch){(char *)call->in, 1, 0, type, false},
            n);
    run_pass(pass->children[0], &(Call){signal, spectrum, scratch, 1, call->gain, false, call->ahead});
    memset(spectrum + point / 2, 0, point / 2);
    memcpy(call->out, spectrum, (n / 2 + 1) * point);
}

// The spectrum gives the signal's Hartley transform, which is its own inverse, and a forward DFT computes.
static void run_odd_backward(const Pass *pass, const Call *call) {
    char *row = call->scratch;
    char *scratch = row + whole_lines((pass->length / 2 + 1) * pass->point_bytes);
    pass->kernels->spread_bins(call->in, row, pass->length);
    run_pass(pass->children[0], &(Call){row, row, scratch, 1, call->gain, false, call->ahead});
    pass->kernels->spread_bins(row, call->out, pass->length);
}

Pass *plan_odd_real(const Planner *planner, Lines lines) {
    static const PassKind forward = {"odd real row", run_odd_forward, NULL};
    static const PassKind backward = {"Hartley row", run_odd_backward, NULL};
    static const double COPY_COST = 1; // cycles for each point
    int64_t n = lines.points.length;
    if (n % 2 == 0)
        return NULL;
    bool is_forward = lines.form == REAL_FORWARD;
    Pass *pass = NEW_PASS(planner, Pass, is_forward ? &forward : &backward, NULL, n);
    Pass *child = plan_row(planner, is_forward ? COMPLEX : REAL_FORWARD, n, !is_forward, lines.threads);
    pass->children[0] = child;
    pass->cost = child->cost + COPY_COST * n + 6 * CALL_COST;
    pass->scratch_bytes =
        child->scratch_bytes + (is_forward ? 2 * whole_lines(n * planner->point_bytes)
                                           : whole_lines((n / 2 + 1) * planner->point_bytes));
    return pass;
}
