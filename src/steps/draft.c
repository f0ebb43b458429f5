#include "steps/draft.h"

#include "math/integer.h"

#include <string.h>

void add_step(Draft *draft, Side *side, Step step) {
    int count = side->step_count;
    if (step.kind == STEP_CONJUGATE && count > 0 && side->steps[count - 1].kind == STEP_CONJUGATE) {
        side->step_count--;
        return;
    }
    Step *steps = ARENA_NEW(draft->arena, Step, count + 1);
    for (int i = 0; i < count; i++)
        steps[i] = side->steps[i];
    steps[side->step_count++] = step;
    side->steps = steps;
}

void add_limit(Draft *draft, Side *side, int axis, int64_t limit) {
    for (int i = side->step_count - 1; i >= 0; i--) {
        const Step *inner = &side->steps[i];
        if (moves_index(inner, axis))
            break;
        if (inner->axis == axis && inner->kind == STEP_LIMIT && inner->at <= limit)
            return;
    }
    add_step(draft, side, (Step){.kind = STEP_LIMIT, .axis = axis, .at = limit});
}

static View table_view(const Draft *draft, int axis, Table table) {
    table.type = draft->job.precision;
    View view = {.buffer = BUFFER_TABLE, .table = table, .type = table.type, .is_complex = true};
    view.stride[axis] = 1;
    return view;
}

static void add_table(Draft *draft, Side *side, int axis, Table table) {
    add_step(draft, side,
             (Step){.kind = STEP_MULTIPLY, .axis = axis, .view = table_view(draft, axis, table)});
}

void add_twiddle(Draft *draft, Side *side, int axis, int64_t order, Progression exponents) {
    add_table(draft, side, axis,
              (Table){.kind = TABLE_ROOTS, .order = order, .rows = {1, 1, 0}, .columns = exponents});
}

View array_view(const Array *array, Buffer buffer) {
    View view = {.buffer = buffer, .type = array->type, .is_complex = array->is_complex};
    memcpy(view.stride, array->stride, sizeof array->stride);
    return view;
}

bool device_handles(const Device *device, int64_t length, skfft_type precision) {
    return device->engine->handles(device, length, precision);
}

// Bluestein's identity, jk = (j^2 + k^2 - (k - j)^2) / 2, makes a DFT a convolution between two
// chirps. The convolution may have any length that keeps its inputs + outputs - 1 lags apart.
static void add_chirp_convolution(Draft *draft, const Dft *dft) {
    Job *job = &draft->job;
    // The chirp is even, so the two farthest lags may share a place when they are equal: 257 needs 512.
    int64_t lags = max64(2, dft->inputs + dft->outputs - 1 - (dft->inputs == dft->outputs));
    int64_t length = draft->device->engine->fast_length(draft->device, lags, job->precision);
    job->kind = JOB_CONVOLVE;
    job->length[dft->axis] = length;
    job->filter.view = table_view(draft, dft->axis,
                                  (Table){.kind = TABLE_CHIRP_SPECTRUM,
                                          .order = dft->length,
                                          .rows = {dft->outputs, 0, 1},
                                          .columns = {length, 0, 1}});
    Table chirp = {.kind = TABLE_CHIRP,
                   .order = dft->length,
                   .rows = {1, 0, 1},
                   .columns = {max64(dft->inputs, dft->outputs), 0, 1}};
    add_limit(draft, &job->in, dft->axis, dft->inputs);
    add_table(draft, &job->in, dft->axis, chirp);
    add_limit(draft, &job->out, dft->axis, dft->outputs);
    add_table(draft, &job->out, dft->axis, chirp);
}

// A real signal is twice the real part of its half spectrum's transform, if the points that are their
// own mirror images count half. The real part is the same with everything conjugated.
static void add_half_spectrum(Draft *draft, const Dft *dft) {
    Side *in = &draft->job.in;
    add_step(draft, in, (Step){.kind = STEP_REAL, .axis = dft->axis, .at = 0, .factor = 0.5});
    if (dft->length % 2 == 0)
        add_step(draft, in,
                 (Step){.kind = STEP_REAL, .axis = dft->axis, .at = dft->length / 2, .factor = 0.5});
    add_step(draft, in, (Step){.kind = STEP_CONJUGATE});
    draft->gain *= 2;
}

void add_dft(Draft *draft, Dft dft) {
    Job *job = &draft->job;
    job->transformed |= 1U << dft.axis;
    if (device_handles(draft->device, dft.length, job->precision)) {
        job->length[dft.axis] = dft.length;
        if (dft.kind != DFT_COMPLEX) {
            job->kind = dft.kind == DFT_TO_REAL ? JOB_BACKWARD : JOB_FORWARD;
            job->real_axis = dft.axis;
        }
        return;
    }
    int64_t half = dft.length / 2 + 1;
    if (!dft.inputs)
        dft.inputs = dft.kind == DFT_TO_REAL ? half : dft.length;
    if (!dft.outputs)
        dft.outputs = dft.kind == DFT_FROM_REAL ? half : dft.length;
    add_chirp_convolution(draft, &dft);
    if (dft.kind == DFT_TO_REAL)
        add_half_spectrum(draft, &dft);
}
