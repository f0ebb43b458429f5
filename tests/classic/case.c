#include "case.h"

#include "check/compare.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTES = 256 }; // after the last element that is addressed

int rank_of(const Case *c) {
    return c->n[2] ? 3 : c->n[1] ? 2 : 1;
}

bool has_real_input(const Case *c) {
    return c->type == MUFFT_R2C || c->type == MUFFT_D2Z;
}

bool has_real_output(const Case *c) {
    return c->type == MUFFT_C2R || c->type == MUFFT_Z2D;
}

static skfft_type storage_of(const Case *c) {
    return c->storage ? c->storage : c->type >= MUFFT_Z2Z ? SKFFT_F64 : SKFFT_F32;
}

mufftHandle plan_many(Case c) {
    mufftHandle plan;
    SUCCEEDS(mufftPlanMany(&plan, rank_of(&c), c.n, c.in.stride ? c.in.embed : NULL, c.in.stride, c.in.dist,
                           c.out.stride ? c.out.embed : NULL, c.out.stride, c.out.dist, c.type, c.batch));
    return plan;
}

size_t make_xt_plan(mufftHandle plan, Case c) {
    static const musaDataType types[][2] = {[SKFFT_F32] = {MUSA_C_32F, MUSA_R_32F},
                                            [SKFFT_F64] = {MUSA_C_64F, MUSA_R_64F},
                                            [SKFFT_F16] = {MUSA_C_16F, MUSA_R_16F},
                                            [SKFFT_BF16] = {MUSA_C_16BF, MUSA_R_16BF}};
    const musaDataType *type = types[storage_of(&c)];
    long long n[3], in[3], out[3];
    for (int i = 0; i < 3; i++)
        n[i] = c.n[i], in[i] = c.in.embed[i], out[i] = c.out.embed[i];
    size_t size = 0;
    SUCCEEDS(mufftXtMakePlanMany(plan, rank_of(&c), n, c.in.stride ? in : NULL, c.in.stride, c.in.dist,
                                 type[has_real_input(&c)], c.out.stride ? out : NULL, c.out.stride,
                                 c.out.dist, type[has_real_output(&c)], c.batch, &size, type[0]));
    return size;
}

// The documented address formula, as strides. The batch is axis 0.
static skfft_side side_of(const Case *c, Embedding embedding, bool is_real, bool other_is_real) {
    skfft_side side = {.type = storage_of(c)};
    int rank = rank_of(c), half = c->n[rank - 1] / 2 + 1;
    bool is_packed = !embedding.stride;
    if (is_packed) {
        memcpy(embedding.embed, c->n, sizeof c->n);
        if (other_is_real)
            embedding.embed[rank - 1] = half;
        if (is_real && c->in_place && !c->unpadded)
            embedding.embed[rank - 1] = 2 * half;
    }
    side.strides[rank] = is_packed ? 1 : embedding.stride;
    for (int axis = rank - 1; axis >= 0; axis--)
        side.strides[axis] = side.strides[axis + 1] * embedding.embed[axis];
    if (!is_packed)
        side.strides[0] = embedding.dist;
    return side;
}

static skfft_problem problem_of(const Case *c) {
    bool real_in = has_real_input(c), real_out = has_real_output(c);
    return (skfft_problem){.kind = real_in    ? SKFFT_R2C
                                   : real_out ? SKFFT_C2R
                                              : SKFFT_C2C,
                           .shape = {c->batch, c->n[0], c->n[1], c->n[2]},
                           .axes = (2U << rank_of(c)) - 2,
                           .direction = c->direction == MUFFT_INVERSE && !real_in ? SKFFT_INVERSE : 0,
                           .placement = c->in_place ? SKFFT_IN_PLACE : SKFFT_OUT_OF_PLACE,
                           .in = side_of(c, c->in, real_in, real_out),
                           .out = side_of(c, c->out, real_out, real_in)};
}

static mufftResult execute(mufftHandle plan, const Case *c, void *in, void *out) {
    int direction = c->direction ? c->direction : has_real_output(c) ? MUFFT_INVERSE : MUFFT_FORWARD;
    if (c->untyped)
        return mufftXtExec(plan, in, out, direction);
    switch (c->type) {
    case MUFFT_C2C:
        return mufftExecC2C(plan, in, out, direction);
    case MUFFT_R2C:
        return mufftExecR2C(plan, in, out);
    case MUFFT_C2R:
        return mufftExecC2R(plan, in, out);
    case MUFFT_Z2Z:
        return mufftExecZ2Z(plan, in, out, direction);
    case MUFFT_D2Z:
        return mufftExecD2Z(plan, in, out);
    default:
        return mufftExecZ2D(plan, in, out);
    }
}

static bool runs_right(mufftHandle plan, const Case *c, Layout *layout) {
    Array *in = &layout->arrays[IN], *out = &layout->arrays[OUT];
    int64_t in_start = c->in.skew * element_bytes(in), out_start = c->out.skew * element_bytes(out);
    int64_t bytes = most(in_start + span_bytes(in), out_start + span_bytes(out)) + GUARD_BYTES;
    int64_t numbers = bytes / number_bytes(in->type);

    // Both buffers start with the same contents, so one copy shows what was left alone in either.
    char *before = allocate(bytes, 1), *after = allocate(bytes, 1);
    fill_randomly(before, in->type, numbers, &(Random){numbers});
    in->values = before + in_start;
    char *input = device_copy(before, bytes), *output = c->in_place ? input : device_copy(before, bytes);
    SUCCEEDS(execute(plan, c, input + in_start, output + out_start));
    SUCCEEDS(musaStreamSynchronize(c->stream));

    SUCCEEDS(musaMemcpy(after, output, bytes, musaMemcpyDeviceToHost));
    double error = 0;
    bool ok = matches_reference(layout, after + out_start, &error);
    unsigned all_axes = (1U << in->rank) - 1;
    copy_elements(after + out_start, before + out_start, out, (Index){0}, all_axes);
    if (c->in_place && has_real_output(c))
        copy_elements(after + in_start, before + in_start, in, (Index){0}, all_axes);
    ok = ok && (memcmp(after, before, bytes) == 0 || FAIL("more than the output was written"));
    if (!c->in_place) {
        SUCCEEDS(musaMemcpy(after, input, bytes, musaMemcpyDeviceToHost));
        ok = ok && (memcmp(after, before, bytes) == 0 || FAIL("the input was changed"));
        SUCCEEDS(musaFree(output));
    }
    SUCCEEDS(musaFree(input));
    free(before);
    free(after);
    return ok;
}

void check_run(mufftHandle plan, Case c) {
    skfft_problem problem = problem_of(&c);
    Layout layout;
    bool is_right = layout_create(&layout, &problem, c.in_place) && runs_right(plan, &c, &layout);
    if (!is_right) {
        char text[TEXT_CAPACITY];
        skfft_format(text, sizeof text, &problem);
        fprintf(stderr, "'%s': %s\n", text, failure());
    }
    HOLDS(is_right);
}

void check_and_destroy(mufftHandle plan, Case c) {
    check_run(plan, c);
    SUCCEEDS(mufftDestroy(plan));
}
