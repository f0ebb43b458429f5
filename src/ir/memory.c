// Loads, stores and other effects.
#include "ir/ir.h"

Complex ir_load(Function *f, Access access, Value address, Value condition) {
    if (condition == NO)
        return (Complex){ZERO, ZERO};
    Value re = ir_emit(f, (Node){.op = OP_LOAD,
                                 .type = access.type == SKFFT_DEFAULT_TYPE ? TYPE_INT : TYPE_REAL,
                                 .operand = {address, condition},
                                 .range = {0, INT32_MAX},
                                 .access = access});
    if (!access.is_complex)
        return (Complex){re, ZERO};
    return (Complex){re, ir_emit(f, (Node){.op = OP_IMAGINARY, .type = TYPE_REAL, .operand = {re}})};
}

void ir_store(Function *f, Access access, Value address, Value condition, Complex value) {
    Value im = access.is_complex ? value.im : NONE;
    if (condition != NO)
        ir_emit(f, (Node){.op = OP_STORE, .operand = {address, condition, value.re, im}, .access = access});
}

Value ir_effect(Function *f, Op op, Value a, Value b) {
    return ir_emit(f, (Node){.op = op, .operand = {a, b}});
}
