// Real rows, one at a time, through a complex transform: of half the length if that is even.
#include "cpu/lanes.h"

#include <string.h>

typedef struct {
    Pass pass;
    Form form;
} RealRow;

static void run_even(const Pass *pass, const Call *call) {
    const RealRow *self = (const RealRow *)pass;
    Call half = *call;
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
    Pass *half = plan_row(planner, n, lines.in_place || lines.form == REAL_BACKWARD, lines.threads);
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

// Backward, the signal is twice the real part of the transform of the lower half with half its DC.
static void run_odd(const Pass *pass, const Call *call) {
    const RealRow *self = (const RealRow *)pass;
    int64_t n = pass->length;
    size_t point = pass->point_bytes;
    size_t half_bytes = (n / 2 + 1) * point;
    char *signal = call->scratch;
    char *spectrum = signal + whole_lines(n * point);
    char *scratch = spectrum + whole_lines(n * point);
    Patch points = {signal, 1, 0, precision_of(pass->kernels), true};
    if (self->form == REAL_FORWARD) {
        convert(pass->kernels, points, (Patch){(char *)call->in, 1, 0, points.type, false}, n);
        run_pass(pass->children[0], &(Call){signal, spectrum, scratch, 1, call->gain, false, call->ahead});
        memset(spectrum + point / 2, 0, point / 2);
        memcpy(call->out, spectrum, half_bytes);
    } else {
        memcpy(spectrum, call->in, half_bytes);
        memset(spectrum + half_bytes, 0, n * point - half_bytes);
        memset(spectrum + point / 2, 0, point / 2);
        pass->kernels->accumulate(spectrum, spectrum, -0.5);
        run_pass(pass->children[0], &(Call){spectrum, signal, scratch, 1, 2 * call->gain, true, call->ahead});
        convert(pass->kernels, (Patch){call->out, 1, 0, points.type, false}, points, n);
    }
}

Pass *plan_odd_real(const Planner *planner, Lines lines) {
    static const PassKind kind = {"odd real row", run_odd, NULL};
    static const double COPY_COST = 1; // cycles for each point
    int64_t n = lines.points.length;
    if (n % 2 == 0)
        return NULL;
    RealRow *self = NEW_PASS(planner, RealRow, &kind, NULL, n);
    Pass *whole = plan_row(planner, n, false, lines.threads);
    self->form = lines.form;
    self->pass.children[0] = whole;
    self->pass.cost = whole->cost + COPY_COST * n + 6 * CALL_COST;
    self->pass.scratch_bytes = 2 * whole_lines(n * planner->point_bytes) + whole->scratch_bytes;
    return &self->pass;
}
