// Moves runs of elements of any type and stride into planes and back, and does the steps' arithmetic.
#pragma once
#include "cpu/simd/half.h"
#include "printed_steps.h"

typedef Real __attribute__((may_alias)) Number;

INLINE Real read_number(const char *first, int64_t i, skfft_type type) {
    switch (type) {
    case SKFFT_F64:
        return ((const double *)first)[i];
    case SKFFT_F16:
        return from_half(((const uint16_t *)first)[i]);
    case SKFFT_BF16:
        return from_bfloat(((const uint16_t *)first)[i]);
    case SKFFT_I16:
        return ((const int16_t *)first)[i];
    case SKFFT_I8:
        return ((const int8_t *)first)[i];
    default:
        return ((const float *)first)[i];
    }
}

INLINE void write_number(char *first, int64_t i, skfft_type type, Real x) {
    if (type == SKFFT_F64)
        ((double *)first)[i] = x;
    else if (type == SKFFT_F32)
        ((float *)first)[i] = x;
    else
        ((uint16_t *)first)[i] = type == SKFFT_F16 ? to_half(x) : to_bfloat(x);
}

INLINE void move_run(Number *restrict re, Number *restrict im, int64_t count, char *restrict first,
                     int64_t stride, skfft_type type, int parts, bool reading) {
    for (int64_t i = 0; i < count; i++) {
        if (reading) {
            re[i] = read_number(first, i * stride * parts, type);
            im[i] = parts == 2 ? read_number(first, i * stride * parts + 1, type) : 0;
        } else {
            write_number(first, i * stride * parts, type, re[i]);
            if (parts == 2)
                write_number(first, i * stride * parts + 1, type, im[i]);
        }
    }
}

// Each call with a constant stride becomes a vector loop. Cosine transforms step by -1, 2 and -2.
INLINE void move_typed(Planes *planes, int count, Strand strand, skfft_type type, bool reading) {
    Number *re = (Number *)planes->re;
    Number *im = (Number *)planes->im;
    bool is_native = type_bytes(type) == REAL_BYTES;
    if (strand.is_complex && strand.stride == 1)
        move_run(re, im, count, strand.first, 1, type, 2, reading);
    else if (strand.is_complex)
        move_run(re, im, count, strand.first, strand.stride, type, 2, reading);
    else if (strand.stride == 1)
        move_run(re, im, count, strand.first, 1, type, 1, reading);
    else if (is_native && strand.stride == -1)
        move_run(re, im, count, strand.first, -1, type, 1, reading);
    else if (is_native && strand.stride == 2)
        move_run(re, im, count, strand.first, 2, type, 1, reading);
    else if (is_native && strand.stride == -2)
        move_run(re, im, count, strand.first, -2, type, 1, reading);
    else
        move_run(re, im, count, strand.first, strand.stride, type, 1, reading);
}

INLINE void move(Planes *planes, int count, Strand strand, bool reading) {
    if (strand.type == SKFFT_F32)
        move_typed(planes, count, strand, SKFFT_F32, reading);
    else if (strand.type == SKFFT_F64)
        move_typed(planes, count, strand, SKFFT_F64, reading);
    else if (strand.type == SKFFT_F16)
        move_typed(planes, count, strand, SKFFT_F16, reading);
    else if (strand.type == SKFFT_BF16)
        move_typed(planes, count, strand, SKFFT_BF16, reading);
    else if (strand.type == SKFFT_I16 && reading)
        move_typed(planes, count, strand, SKFFT_I16, reading);
    else if (reading)
        move_typed(planes, count, strand, SKFFT_I8, reading);
}

static void read_planes(Planes *planes, int count, Strand from) {
    // Steps work on whole vectors, and would be slow on whatever subnormals the last one held.
    ((Vector *)planes->re)[(count - 1) / LANES] = ((Vector *)planes->im)[(count - 1) / LANES] = (Vector){0};
    move(planes, count, from, true);
}

static void write_planes(const Planes *planes, int count, Strand to) {
    move((Planes *)planes, count, to, false);
}

INLINE void apply_each(Slot (*step)(Slot, Slot), Planes *planes, int count, const Planes *operand,
                       double factor) {
    Vector *re = (Vector *)planes->re;
    Vector *im = (Vector *)planes->im;
    for (int i = 0; i * LANES < count; i++) {
        Slot other = {broadcast(factor), {0}};
        if (operand)
            other = (Slot){((const Vector *)operand->re)[i], ((const Vector *)operand->im)[i]};
        Slot result = step((Slot){re[i], im[i]}, other);
        re[i] = result.re;
        im[i] = result.im;
    }
}

static void apply(StepKind kind, Planes *planes, int count, const Planes *operand, double factor) {
    if (kind == STEP_MULTIPLY)
        apply_each(step_multiply, planes, count, operand, factor);
    else if (kind == STEP_SCALE)
        apply_each(step_scale, planes, count, operand, factor);
    else if (kind == STEP_CONJUGATE)
        apply_each(step_conjugate, planes, count, NULL, factor);
    else if (kind == STEP_POWER)
        apply_each(step_power, planes, count, NULL, factor);
    else if (kind == STEP_MAGNITUDE)
        apply_each(step_magnitude, planes, count, NULL, factor);
}
