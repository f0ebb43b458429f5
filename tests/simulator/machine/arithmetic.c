// The instructions that compute one register from others. To add one, add a row to OPERATIONS.
#include "machine/machine.h"

#include <fnmatch.h>
#include <math.h>

// Half and bfloat16 differ only in how many of their 15 bits are fraction.
enum { HALF = 10, BFLOAT = 7, SIGN_BIT = 0x8000 };

static float widen(uint32_t bits, int fraction_bits) {
    int top = (1 << (15 - fraction_bits)) - 1, one = 1 << fraction_bits;
    int exponent = (int)(bits >> fraction_bits) & top, fraction = (int)bits & (one - 1);
    float size = exponent == top ? (fraction ? NAN : INFINITY)
                 : exponent      ? ldexpf((float)(one + fraction), exponent - top / 2 - fraction_bits)
                                 : ldexpf((float)fraction, 1 - top / 2 - fraction_bits);
    return bits & SIGN_BIT ? -size : size;
}

static uint32_t narrow(double value, int fraction_bits) {
    if (isnan(value))
        return SIGN_BIT - 1;
    int top = (1 << (15 - fraction_bits)) - 1, bias = top / 2;
    double size = fmin(fabs(value), ldexp(1, bias + 1));
    int exponent = size < ldexp(1, 1 - bias) ? 1 - bias : ilogb(size);
    // The leading one, and any carry of the rounding, add themselves to the exponent field.
    uint32_t rounded = (uint32_t)nearbyint(ldexp(size, fraction_bits - exponent));
    return (signbit(value) ? SIGN_BIT : 0) | (((uint32_t)(exponent + bias - 1) << fraction_bits) + rounded);
}

// A row is: a name, a pattern of mnemonics, the lanes of the result and of a, b and c, and a formula.
// clang-format off
#define COMPARISONS(X, T) \
    X(eq_##T, "setp.eq." #T, u32, T, T, none, a == b) \
    X(ne_##T, "setp.ne." #T, u32, T, T, none, a != b) \
    X(lt_##T, "setp.lt." #T, u32, T, T, none, a < b) \
    X(le_##T, "setp.le." #T, u32, T, T, none, a <= b) \
    X(gt_##T, "setp.gt." #T, u32, T, T, none, a > b) \
    X(ge_##T, "setp.ge." #T, u32, T, T, none, a >= b)

#define INTEGERS(X, N, U, S) \
    X(mov_##N,  "mov.[bsuf]" #N,  U, U, none, none, a) \
    X(selp_##N, "selp.[bsuf]" #N, U, U, U, u32,  c ? a : b) \
    X(add_##N,  "add.[su]" #N,    U, U, U, none, a + b) \
    X(sub_##N,  "sub.[su]" #N,    U, U, U, none, a - b) \
    X(neg_##N,  "neg.s" #N,       U, U, none, none, -a) \
    X(mul_##N,  "mul.lo.[su]" #N, U, U, U, none, a * b) \
    X(mad_##N,  "mad.lo.[su]" #N, U, U, U, U,    a * b + c) \
    X(div_##N,  "div.u" #N,       U, U, U, none, b ? a / b : ~b) \
    X(rem_##N,  "rem.u" #N,       U, U, U, none, b ? a % b : a) \
    X(and_##N,  "and.b" #N,       U, U, U, none, a & b) \
    X(or_##N,   "or.b" #N,        U, U, U, none, a | b) \
    X(xor_##N,  "xor.b" #N,       U, U, U, none, a ^ b) \
    X(shl_##N,  "shl.b" #N,       U, U, u32, none, b < (N) ? a << b : 0) \
    X(shr_##N,  "shr.[bu]" #N,    U, U, u32, none, b < (N) ? a >> b : 0) \
    X(sar_##N,  "shr.s" #N,       S, S, u32, none, a >> (b < (N) ? b : (N) - 1)) \
    X(same_##N, "setp.eq.b" #N,   u32, U, U, none, a == b) \
    COMPARISONS(X, U) \
    COMPARISONS(X, S)

#define REALS(X, T, fused, root) \
    X(add_##T,  "add?(.rn)." #T, T, T, T, none, a + b) \
    X(sub_##T,  "sub?(.rn)." #T, T, T, T, none, a - b) \
    X(mul_##T,  "mul?(.rn)." #T, T, T, T, none, a * b) \
    X(fma_##T,  "fma.rn." #T,    T, T, T, T,    fused(a, b, c)) \
    X(neg_##T,  "neg." #T,       T, T, none, none, -a) \
    X(abs_##T,  "abs." #T,       T, T, none, none, fabs((double)a)) \
    X(le_##T,   "setp.le." #T,   u32, T, T, none, a <= b) \
    X(sqrt_##T, "sqrt.rn." #T,   T, T, none, none, root(a)) \
    X(s8_##T,   "cvt.rn." #T ".s8",  T, u32, none, none, (int8_t)a) \
    X(s16_##T,  "cvt.rn." #T ".s16", T, u32, none, none, (int16_t)a) \
    X(s32_##T,  "cvt.rn." #T ".s32", T, s32, none, none, a) \
    X(f16_##T,  "cvt." #T ".f16",    T, u32, none, none, widen(a, HALF)) \
    X(T##_f16,  "cvt.rn.f16." #T,    u32, T, none, none, narrow(a, HALF))

#define OPERATIONS(X) \
    INTEGERS(X, 32, u32, s32) \
    INTEGERS(X, 64, u64, s64) \
    REALS(X, f32, fmaf, sqrtf) \
    REALS(X, f64, fma, sqrt) \
    X(neu_f32,    "setp.neu.f32", u32, f32, f32, none, a != b) \
    X(same_16,    "setp.eq.b16",  u32, u32, u32, none, (uint16_t)a == (uint16_t)b) \
    X(mov_16,     "mov.[bsu]16",  u32, u32, none, none, a & 0xffff) \
    X(pack,       "mov.b32.pack", u32, u32, u32, none, (a & 0xffff) | b << 16) \
    X(mov_pred,   "mov.pred",     u32, u32, none, none, a != 0) \
    X(not_pred,   "not.pred",     u32, u32, none, none, a == 0) \
    X(and_pred,   "and.pred",     u32, u32, u32, none, a & b) \
    X(or_pred,    "or.pred",      u32, u32, u32, none, a | b) \
    X(high_u32,   "mul.hi.u32",   u32, u32, u32, none, (uint64_t)a * b >> 32) \
    X(wide_u32,   "mul.wide.u32", u64, u32, u32, none, (uint64_t)a * b) \
    X(wide_s32,   "mul.wide.s32", s64, s32, s32, none, (int64_t)a * b) \
    X(widen_u32,  "mad.wide.u32", u64, u32, u32, u64,  (uint64_t)a * b + c) \
    X(widen_s32,  "mad.wide.s32", u64, s32, s32, u64,  (uint64_t)((int64_t)a * b) + c) \
    X(u32_u64,    "cvt.[su]64.u32",     u64, u32, none, none, a) \
    X(s32_s64,    "cvt.[su]64.s32",     s64, s32, none, none, a) \
    X(u64_u32,    "cvt.[su]32.[su]64",  u32, u64, none, none, a) \
    X(u16_u32,    "cvt.u32.u16",        u32, u32, none, none, a & 0xffff) \
    X(u32_u16,    "cvt.u16.u32",        u32, u32, none, none, a & 0xffff) \
    X(to_global,  "cvta.to.global.u64", u64, u64, none, none, a) \
    X(f32_f64,    "cvt.f64.f32",        f64, f32, none, none, a) \
    X(f64_f32,    "cvt.rn.f32.f64",     f32, f64, none, none, a) \
    X(bf16_f32,   "cvt.f32.bf16",       f32, u32, none, none, widen(a, BFLOAT)) \
    X(f32_bf16,   "cvt.rn.bf16.f32",    u32, f32, none, none, narrow(a, BFLOAT)) \
    X(f32_f16x2,  "cvt.rn.f16x2.f32",   u32, f32, f32, none, narrow(a, HALF) << 16 | narrow(b, HALF)) \
    X(f32_bf16x2, "cvt.rn.bf16x2.f32",  u32, f32, f32, none, narrow(a, BFLOAT) << 16 | narrow(b, BFLOAT))

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are the names of members
#define DEFINE(name, pattern, R, A, B, C, formula) \
    static void name(Lanes *restrict result, const Lanes *x, const Lanes *y, const Lanes *z) { \
        for (int lane = 0; lane < WARP; lane++) { \
            __attribute__((unused)) __typeof__(x->A[0]) a = x->A[lane]; \
            __attribute__((unused)) __typeof__(y->B[0]) b = y->B[lane]; \
            __attribute__((unused)) __typeof__(z->C[0]) c = z->C[lane]; \
            result->R[lane] = formula; \
        } \
    }
#define BYTES(member) sizeof(((Lanes *)0)->member[0])
#define ROW(name, pattern, R, A, B, C, formula) {pattern, name, {BYTES(R), BYTES(A), BYTES(B), BYTES(C)}},
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

OPERATIONS(DEFINE)

static const struct {
    const char *pattern;
    Compute *compute;
    int lane_bytes[4];
} operations[] = {OPERATIONS(ROW)};

static bool compute(Warp *warp, const Instruction *instruction, Mask mask) {
    const Meaning *meaning = &instruction->meaning;
    Lanes spare[4];
    const Lanes *sources[4] = {NULL, warp->registers, warp->registers, warp->registers};
    const Operand *target = &instruction->operands[0];
    bool is_direct = mask == EVERY_LANE;
    for (int i = 1; i < meaning->operand_count; i++) {
        sources[i] = lanes_of(warp, &instruction->operands[i], meaning->lane_bytes[i], &spare[i]);
        is_direct &= instruction->operands[i].slot != target->slot;
    }
    Lanes *result = &warp->registers[target->slot];
    meaning->compute(is_direct ? result : spare, sources[1], sources[2], sources[3]);
    if (is_direct)
        return true;
    if (target->bytes == 4) {
        for (int lane = 0; lane < WARP; lane++)
            result->u32[lane] = mask >> lane & 1 ? spare->u32[lane] : result->u32[lane];
    } else {
        for (int lane = 0; lane < WARP; lane++)
            result->u64[lane] = mask >> lane & 1 ? spare->u64[lane] : result->u64[lane];
    }
    return true;
}

bool find_arithmetic(const char *mnemonic, Meaning *meaning) {
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        if (operations[i].pattern[0] != mnemonic[0] || fnmatch(operations[i].pattern, mnemonic, FNM_EXTMATCH))
            continue;
        *meaning = (Meaning){.execute = compute, .compute = operations[i].compute, .result_count = 1};
        meaning->flags = REPEATABLE;
        meaning->target =
            fnmatch("*bf16*", mnemonic, 0) == 0 || fnmatch("*f16x2*", mnemonic, 0) == 0 ? 80 : 0;
        for (int k = 0; k < 4 && operations[i].lane_bytes[k] > 1; k++)
            meaning->lane_bytes[meaning->operand_count++] = operations[i].lane_bytes[k];
        return true;
    }
    return false;
}
