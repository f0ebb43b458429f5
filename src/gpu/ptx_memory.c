// Loads and stores, and the conversions between storage types and the arithmetic's.
#include "gpu/ptx_line.h"

static const char *const LOADS[] = {
    [SPACE_SHARED] = "ld.shared",           [SPACE_STREAM] = "ld.global.cs",
    [SPACE_GLOBAL] = "ld.global",           [SPACE_HANDOVER] = "ld.global.cg",
    [SPACE_CLUSTER] = "ld.shared::cluster", [SPACE_CONSTANT] = "ld.global.nc",
    [SPACE_DENSE] = "ld.global.L2::256B",
};

static const char *const STORES[] = {
    [SPACE_SHARED] = "st.shared",
    [SPACE_STREAM] = "st.global.cs",
    [SPACE_GLOBAL] = "st.global",
    [SPACE_HANDOVER] = "st.global.cg",
};

static const struct {
    const char *name;
    Bank bank;
} STORAGE[] = {
    [SKFFT_DEFAULT_TYPE] = {"u32", BANK_32}, [SKFFT_F32] = {"f32", BANK_32},  [SKFFT_F64] = {"f64", BANK_64},
    [SKFFT_F16] = {"b16", BANK_16},          [SKFFT_BF16] = {"b16", BANK_16}, [SKFFT_I8] = {"s8", BANK_16},
    [SKFFT_I16] = {"s16", BANK_16},
};

static bool needs_conversion(const Printer *p, skfft_type type) {
    return type != p->f->precision && type != SKFFT_DEFAULT_TYPE;
}

static void widen(Printer *p, Register to, Register from, skfft_type type) {
    bool via_single = p->f->precision == SKFFT_F64;
    Register single = type == SKFFT_F32 ? from : via_single ? new_register(p, BANK_32) : to;
    if (type == SKFFT_F16) {
        line(p, "cvt.f32.f16 $r, $r", single, from);
    } else if (type == SKFFT_BF16) {
        Register bits = new_register(p, BANK_32);
        line(p, "cvt.u32.u16 $r, $r", bits, from);
        line(p, "shl.b32 $r, $r, 16", single, bits);
    } else if (type != SKFFT_F32) {
        line(p, "cvt.rn.f32.s16 $r, $r", single, from);
    }
    if (via_single)
        line(p, "cvt.f64.f32 $r, $r", to, single);
}

void print_load(Printer *p, Value load) {
    const Node *node = ir_node(p->f, load);
    Access access = node->access;
    Value condition = node->operand[1];
    Bank bank = STORAGE[access.type].bank;
    bool converted = needs_conversion(p, access.type);
    int parts = access.is_complex ? 2 : 1;
    Register raw[2];
    for (int i = 0; i < parts; i++) {
        p->registers[load + i] = new_register(p, bank_of(p, load)); // OP_IMAGINARY follows its load
        raw[i] = converted ? new_register(p, bank) : p->registers[load + i];
        if (condition != YES)
            line(p, "mov.$s $r, 0", bank == BANK_16 ? "b16" : bank == BANK_32 ? "b32" : "b64", raw[i]);
    }
    const char *verb = LOADS[access.space];
    const char *name = STORAGE[access.type].name;
    if (access.is_complex)
        line(p, "$?$s.v2.$s {$r, $r}, $a", condition, verb, name, raw[0], raw[1], node->operand[0]);
    else
        line(p, "$?$s.$s $r, $a", condition, verb, name, raw[0], node->operand[0]);
    for (int i = 0; converted && i < parts; i++)
        widen(p, p->registers[load + i], raw[i], access.type);
}

static Register as_single(Printer *p, Value value) {
    if (p->f->precision == SKFFT_F32)
        return outgoing(p, value);
    Register single = new_register(p, BANK_32);
    line(p, "cvt.rn.f32.f64 $r, $r", single, outgoing(p, value));
    return single;
}

// Before sm_80 there is no instruction: round to nearest even in integers, and keep NaN a NaN.
static void round_to_bfloat(Printer *p, Register to, Register single) {
    Register bits = new_register(p, BANK_32);
    Register is_nan = new_register(p, BANK_PREDICATE);
    line(p, "shr.u32 $r, $r, 16", bits, single);
    line(p, "and.b32 $r, $r, 1", bits, bits);
    line(p, "add.s32 $r, $r, $r", bits, bits, single);
    line(p, "add.s32 $r, $r, 32767", bits, bits);
    line(p, "shr.u32 $r, $r, 16", bits, bits);
    line(p, "setp.neu.f32 $r, $r, $r", is_nan, single, single);
    line(p, "selp.b32 $r, 32767, $r, $r", bits, bits, is_nan);
    line(p, "cvt.u16.u32 $r, $r", to, bits);
}

static Register narrow(Printer *p, Value value, skfft_type type) {
    if (!needs_conversion(p, type))
        return type == SKFFT_DEFAULT_TYPE ? in_register(p, value, BANK_32) : outgoing(p, value);
    Register single = as_single(p, value);
    if (type == SKFFT_F32)
        return single;
    Register half = new_register(p, BANK_16);
    if (type == SKFFT_BF16 && p->target < 80)
        round_to_bfloat(p, half, single);
    else
        line(p, "cvt.rn.$s.f32 $r, $r", type == SKFFT_F16 ? "f16" : "bf16", half, single);
    return half;
}

void print_store(Printer *p, const Node *store) {
    Access access = store->access;
    const Value *operand = store->operand;
    const char *verb = STORES[access.space];
    const char *name = STORAGE[access.type].name;
    if (!access.is_complex) {
        line(p, "$?$s.$s $a, $r", operand[1], verb, name, operand[0], narrow(p, operand[2], access.type));
    } else if (STORAGE[access.type].bank == BANK_16 && p->target >= 80) {
        Register both = new_register(p, BANK_32);
        Register re = as_single(p, operand[2]);
        line(p, "cvt.rn.$s.f32 $r, $r, $r", access.type == SKFFT_F16 ? "f16x2" : "bf16x2", both,
             as_single(p, operand[3]), re);
        line(p, "$?$s.b32 $a, $r", operand[1], verb, operand[0], both);
    } else {
        Register re = narrow(p, operand[2], access.type);
        line(p, "$?$s.v2.$s $a, {$r, $r}", operand[1], verb, name, operand[0], re,
             narrow(p, operand[3], access.type));
    }
}
