// Moves rectangles of elements of any type and stride into planes and back, and does the steps' arithmetic.
#pragma once
#include "cpu/simd/half.h"
#include "printed_steps.h"

#define NATIVE_TYPE (REAL_BYTES == 4 ? SKFFT_F32 : SKFFT_F64)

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

INLINE int64_t pitch_of(const Planes *planes) {
    return (planes->count + LANES - 1) & -LANES;
}

// A row of the planes, and of memory. Below, a point has `parts` numbers.
typedef struct {
    Number *re, *im;
    char *first;
} Row;

INLINE void move_numbers(Row row, int64_t count, int64_t stride, skfft_type type, int parts, bool reading) {
    _Pragma("GCC unroll 4") for (int64_t i = 0; i < count; i++) {
        int64_t at = i * stride * parts;
        if (reading)
            row.re[i] = read_number(row.first, at, type);
        else
            write_number(row.first, at, type, row.re[i]);
        if (parts == 2 && reading)
            row.im[i] = read_number(row.first, at + 1, type);
        else if (parts == 2)
            write_number(row.first, at + 1, type, row.im[i]);
    }
}

#define REAL_PARTS(i) (2 * (i))
#define IMAGINARY_PARTS(i) (2 * (i) + 1)
#define LOWER_POINTS(i) ((i) / 2 + (i) % 2 * LANES)
#define UPPER_POINTS(i) (LOWER_POINTS(i) + LANES / 2)
// Of two vectors that overlap by a number, so that nothing is read past the last one wanted.
#define EVERY_OTHER(i) (2 * (i) + (2 * (i) >= LANES))
#define EVERY_OTHER_REVERSED(i) EVERY_OTHER(REVERSED(i))

INLINE Vector vector_at(const Number *numbers) {
    return *(const LooseVector *)numbers;
}

#if defined __F16C__ && REAL_BYTES == 4
#define CONVERTS_HALVES true
typedef char Halves[2 * LANES];
#else
#define CONVERTS_HALVES false
#endif

// Adjacent numbers, from number i on, that are native or that the processor converts.
INLINE Vector load_numbers(const char *first, int64_t i, skfft_type type) {
    const char *from = first + i * type_bytes(type);
#if CONVERTS_HALVES
    if (type == SKFFT_F16) {
        Vector x;
        __asm__("vcvtph2ps %1, %0" : "=x"(x) : "m"(*(const Halves *)from));
        return x;
    }
#endif
    return *(const LooseVector *)from;
}

INLINE void store_numbers(char *first, int64_t i, skfft_type type, Vector x) {
    char *to = first + i * type_bytes(type);
#if CONVERTS_HALVES
    if (type == SKFFT_F16) {
        __asm__("vcvtps2ph $0, %1, %0" : "=m"(*(Halves *)to) : "x"(x));
        return;
    }
#endif
    *(LooseVector *)to = x;
}

// The strides are 1 and, for reals, those of cosine transforms: -1, and 2 or -2 when reading.
INLINE void move_vector(Row row, int64_t i, int stride, skfft_type type, int parts, bool reading) {
    LooseVector *re = (LooseVector *)(row.re + i);
    LooseVector *im = (LooseVector *)(row.im + i);
    int64_t low = (stride < 0 ? i + LANES - 1 : i) * stride * parts;
    if (reading && (parts == 2 || stride == 2 || stride == -2)) {
        Vector a = load_numbers(row.first, low, type);
        Vector b = load_numbers(row.first, low + LANES - (parts == 1), type);
        if (parts == 2) {
            *re = SHUFFLE(a, b, REAL_PARTS);
            *im = SHUFFLE(a, b, IMAGINARY_PARTS);
        } else if (stride == 2) {
            *re = SHUFFLE(a, b, EVERY_OTHER);
        } else {
            *re = SHUFFLE(a, b, EVERY_OTHER_REVERSED);
        }
    } else if (parts == 2) {
        store_numbers(row.first, low, type, SHUFFLE(*re, *im, LOWER_POINTS));
        store_numbers(row.first, low + LANES, type, SHUFFLE(*re, *im, UPPER_POINTS));
    } else {
        Vector x = *re;
        if (reading)
            x = load_numbers(row.first, low, type);
        if (stride < 0)
            x = SHUFFLE(x, x, REVERSED);
        if (reading)
            *re = x;
        else
            store_numbers(row.first, low, type, x);
    }
}

// With a `vector_stride` of zero, number by number.
INLINE void move_each_row(const Planes *planes, const Patch *patch, int vector_stride, int64_t stride,
                          skfft_type type, int parts, bool reading) {
    Row row = {(Number *)planes->re, (Number *)planes->im, patch->first};
    int64_t count = planes->count;
    int64_t pitch = pitch_of(planes);
    ptrdiff_t row_bytes = patch->row_stride * parts * type_bytes(type);
    for (int rows = planes->rows; rows > 0;
         rows--, row.re += pitch, row.im += pitch, row.first += row_bytes) {
        for (int64_t next = 0; vector_stride && next < count; next += LANES)
            move_vector(row, clamped(next, count), vector_stride, type, parts, reading);
        if (!vector_stride)
            move_numbers(row, count, stride, type, parts, reading);
    }
}

// Where the rows are adjacent in memory, a square at a time.
INLINE void move_transposed(const Planes *planes, const Patch *patch, int parts, bool reading) {
    Planes p = *planes;
    int64_t pitch = pitch_of(planes);
    int64_t stride = patch->stride * parts;
    for (int64_t next = 0; next < p.count; next += LANES) {
        for (int64_t next_number = 0; next_number < p.rows * parts; next_number += LANES) {
            int64_t i = clamped(next, p.count);
            uint64_t number = clamped(next_number, p.rows * parts);
            Number *memory = (Number *)patch->first + i * stride + number;
            Number *plane[2] = {(Number *)p.re + number / parts * pitch + i,
                                (Number *)p.im + number / parts * pitch + i};
            Vector v[LANES];
            UNROLLED for (int k = 0; k < LANES; k++) {
                v[k] = vector_at(reading ? memory + k * stride : plane[k % parts] + k / parts * pitch);
            }
            transpose(v);
            UNROLLED for (int k = 0; k < LANES; k++) {
                *(LooseVector *)(reading ? plane[k % parts] + k / parts * pitch : memory + k * stride) = v[k];
            }
        }
    }
}

// Returns false if there is no vector loop for the layout.
INLINE bool move_native(const Planes *planes, const Patch *patch, int parts, bool reading) {
    int64_t stride = patch->stride;
    if (patch->type != NATIVE_TYPE || planes->count < LANES)
        return false;
    if (stride == 1)
        move_each_row(planes, patch, 1, 1, NATIVE_TYPE, parts, reading);
    else if (stride == -1 && parts == 1)
        move_each_row(planes, patch, -1, -1, NATIVE_TYPE, parts, reading);
    else if (stride == 2 && parts == 1 && reading)
        move_each_row(planes, patch, 2, 2, NATIVE_TYPE, parts, reading);
    else if (stride == -2 && parts == 1 && reading)
        move_each_row(planes, patch, -2, -2, NATIVE_TYPE, parts, reading);
    else if (patch->row_stride == 1 && planes->rows * parts >= LANES)
        move_transposed(planes, patch, parts, reading);
    else
        return false;
    return true;
}

// The compiler vectorises the loops whose stride is a constant.
INLINE void move_typed(const Planes *planes, const Patch *patch, skfft_type type, int parts, bool reading) {
    if (CONVERTS_HALVES && type == SKFFT_F16 && patch->stride == 1 && planes->count >= LANES)
        move_each_row(planes, patch, 1, 1, type, parts, reading);
    else if (patch->stride == 1 && type != NATIVE_TYPE)
        move_each_row(planes, patch, 0, 1, type, parts, reading);
    else if (patch->stride == 0 && type == NATIVE_TYPE && reading)
        move_each_row(planes, patch, 0, 0, type, parts, reading);
    else
        move_each_row(planes, patch, 0, patch->stride, type, parts, reading);
}

INLINE void move(const Planes *planes, const Patch *patch, int parts, bool reading) {
    if (move_native(planes, patch, parts, reading))
        return;
    if (patch->type == SKFFT_F32)
        move_typed(planes, patch, SKFFT_F32, parts, reading);
    else if (patch->type == SKFFT_F64)
        move_typed(planes, patch, SKFFT_F64, parts, reading);
    else if (patch->type == SKFFT_F16)
        move_typed(planes, patch, SKFFT_F16, parts, reading);
    else if (patch->type == SKFFT_BF16)
        move_typed(planes, patch, SKFFT_BF16, parts, reading);
    else if (patch->type == SKFFT_I16 && reading)
        move_typed(planes, patch, SKFFT_I16, parts, reading);
    else if (reading)
        move_typed(planes, patch, SKFFT_I8, parts, reading);
}

static void make_complex(Planes *planes) {
    if (planes->is_real)
        memset(planes->im, 0, planes->rows * pitch_of(planes) * sizeof(Real));
    planes->is_real = false;
}

static void read_planes(Planes *planes, const Patch *from) {
    // Steps work on whole vectors, and would be slow on whatever subnormals the padding held.
    int64_t vectors = pitch_of(planes) / LANES;
    for (int64_t i = vectors - 1; planes->count % LANES && i < planes->rows * vectors; i += vectors)
        ((Vector *)planes->re)[i] = ((Vector *)planes->im)[i] = (Vector){0};
    planes->is_real = !from->is_complex;
    if (from->is_complex)
        move(planes, from, 2, true);
    else
        move(planes, from, 1, true);
}

static void write_planes(Planes *planes, const Patch *to) {
    if (to->is_complex) {
        make_complex(planes);
        move(planes, to, 2, false);
    } else {
        move(planes, to, 1, false);
    }
}

INLINE void apply_each(Slot (*step)(Slot, Slot), Planes *planes, const Planes *operand, Real factor,
                       bool is_real) {
    int64_t total = planes->rows * pitch_of(planes) / LANES;
    int64_t period = operand ? operand->rows * pitch_of(planes) / LANES : total;
    Planes other = operand ? *operand : *planes;
    Vector *re = (Vector *)planes->re;
    Vector *im = (Vector *)planes->im;
    for (; total > 0; total -= period, re += period, im += period) {
        for (int64_t i = 0; i < period; i++) {
            Slot by = {broadcast(factor), {0}};
            if (operand)
                by = (Slot){((const Vector *)other.re)[i], ((const Vector *)other.im)[i]};
            Slot result = step((Slot){re[i], im[i]}, by);
            re[i] = result.re;
            if (!is_real)
                im[i] = result.im;
        }
    }
}

static void apply(StepKind kind, Planes *planes, const Planes *operand, double factor) {
    if (kind != STEP_SCALE && kind != STEP_CONJUGATE)
        make_complex(planes);
    planes->is_real |= kind == STEP_POWER || kind == STEP_MAGNITUDE;
    if (kind == STEP_MULTIPLY)
        apply_each(step_multiply, planes, operand, (Real)factor, false);
    else if (kind == STEP_SCALE && planes->is_real)
        apply_each(step_scale, planes, operand, (Real)factor, true);
    else if (kind == STEP_SCALE)
        apply_each(step_scale, planes, operand, (Real)factor, false);
    else if (kind == STEP_CONJUGATE && !planes->is_real)
        apply_each(step_conjugate, planes, NULL, 0, false);
    else if (kind == STEP_POWER)
        apply_each(step_power, planes, NULL, 0, true);
    else if (kind == STEP_MAGNITUDE)
        apply_each(step_magnitude, planes, NULL, 0, true);
}
