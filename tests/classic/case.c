#include "case.h"

#include "check/dft.h"
#include "check/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD = 16 }; // elements after the last one that is addressed

static int rank_of(const Case *c) {
    return c->n[2] ? 3 : c->n[1] ? 2 : 1;
}

static bool has_real_input(const Case *c) {
    return c->type == MUFFT_R2C || c->type == MUFFT_D2Z;
}

static bool has_real_output(const Case *c) {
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

// One side of a case.
typedef struct {
    Layout layout; // filled in, if the side is packed
    int rank, extent[3];
    int points; // in one transform
    int parts;  // numbers in one element
} Side;

static Side side_of(const Case *c, Layout layout, bool is_real, bool other_is_real) {
    Side side = {layout, rank_of(c), {c->n[0], c->n[1], c->n[2]}, 1, is_real ? 1 : 2};
    int last = side.rank - 1, half = c->n[last] / 2 + 1;
    if (other_is_real)
        side.extent[last] = half;
    for (int i = 0; i < side.rank; i++)
        side.points *= side.extent[i];
    if (!layout.stride) {
        memcpy(side.layout.embed, side.extent, sizeof side.extent);
        if (is_real && c->in_place && !c->unpadded)
            side.layout.embed[last] = 2 * half;
        side.layout.stride = 1;
        side.layout.dist = side.points / side.extent[last] * side.layout.embed[last];
    }
    return side;
}

// Finds a point's index on each axis, and returns where its first number is.
static int locate(const Side *side, int member, int point, int index[3]) {
    for (int i = side->rank - 1; i >= 0; i--) {
        index[i] = point % side->extent[i];
        point /= side->extent[i];
    }
    int place = 0;
    for (int i = 0; i < side->rank; i++)
        place = place * side->layout.embed[i] + index[i];
    return (side->layout.skew + member * side->layout.dist + place * side->layout.stride) * side->parts;
}

static int numbers_spanned(const Side *side, int batch) {
    return locate(side, batch - 1, side->points - 1, (int[3]){0}) + GUARD * side->parts;
}

static Complex element_at(const Side *side, const void *data, skfft_type type, int place) {
    double imaginary = side->parts == 2 ? read_number(data, type, place + 1) : 0;
    return read_number(data, type, place) + imaginary * I;
}

static Complex direct_dft(const Case *c, const Side *in, const void *input, int member, const int k[3]) {
    int sign = has_real_output(c) || c->direction == MUFFT_INVERSE ? 1 : -1, last = in->rank - 1;
    Complex sum = 0;
    for (int point = 0; point < in->points; point++) {
        int j[3] = {0};
        Complex value = element_at(in, input, storage_of(c), locate(in, member, point, j));
        long double turns = 0;
        for (int i = 0; i < in->rank; i++)
            turns += (long double)(j[i] * k[i] % c->n[i]) / c->n[i];
        bool has_mirror_image = has_real_output(c) && 2 * j[last] % c->n[last] != 0;
        sum += value * turn(sign * turns) * (has_mirror_image ? 2 : 1);
    }
    return has_real_output(c) ? creall(sum) : sum;
}

// Returns the relative error, and overwrites each checked number with what `before` has there.
static double take_output(const Case *c, const Side *in, const Side *out, const void *before, void *output) {
    int width = number_bytes(storage_of(c));
    long double error = 0, norm = 0;
    for (int member = 0; member < c->batch; member++) {
        for (int point = 0; point < out->points; point++) {
            int k[3] = {0}, place = locate(out, member, point, k);
            Complex expected = direct_dft(c, in, before, member, k);
            error += squared(element_at(out, output, storage_of(c), place) - expected);
            norm += squared(expected);
            memcpy((char *)output + place * width, (const char *)before + place * width, out->parts * width);
        }
    }
    return sqrtl(error / norm);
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

void check_run(mufftHandle plan, Case c) {
    static const double limits[] = {
        [SKFFT_F32] = 8e-7, [SKFFT_F64] = 2e-15, [SKFFT_F16] = 1e-3, [SKFFT_BF16] = 8e-3};
    Side in = side_of(&c, c.in, has_real_input(&c), has_real_output(&c));
    Side out = side_of(&c, c.out, has_real_output(&c), has_real_input(&c));
    int numbers = most(numbers_spanned(&in, c.batch), numbers_spanned(&out, c.batch));
    int width = number_bytes(storage_of(&c));
    size_t bytes = (size_t)numbers * width;

    // Both buffers start with the same contents, so one copy shows what was left alone in either.
    char *before = allocate(bytes, 1), *after = allocate(bytes, 1);
    fill_randomly(before, storage_of(&c), numbers, &(Random){numbers});
    char *input = device_copy(before, bytes), *output = c.in_place ? input : device_copy(before, bytes);
    SUCCEEDS(
        execute(plan, &c, input + c.in.skew * in.parts * width, output + c.out.skew * out.parts * width));
    SUCCEEDS(musaStreamSynchronize(c.stream));

    SUCCEEDS(musaMemcpy(after, output, bytes, musaMemcpyDeviceToHost));
    double error = take_output(&c, &in, &out, before, after);
    bool tidy = (c.in_place && has_real_output(&c)) || memcmp(after, before, bytes) == 0;
    if (!c.in_place) {
        SUCCEEDS(musaMemcpy(after, input, bytes, musaMemcpyDeviceToHost));
        tidy &= memcmp(after, before, bytes) == 0;
        SUCCEEDS(musaFree(output));
    }
    bool right = error < limits[storage_of(&c)];
    if (!right || !tidy)
        fprintf(stderr, "type %#x, %dx%dx%d, batch %d, strides %d and %d, %s place: error %.2g\n", c.type,
                c.n[0], c.n[1], c.n[2], c.batch, c.in.stride, c.out.stride, c.in_place ? "in" : "out of",
                error);
    HOLDS(right);
    HOLDS(tidy);
    SUCCEEDS(musaFree(input));
    free(before);
    free(after);
}

void check_and_destroy(mufftHandle plan, Case c) {
    check_run(plan, c);
    SUCCEEDS(mufftDestroy(plan));
}
