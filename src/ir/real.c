// Real and complex arithmetic. A constant factor is carried along until a sum can absorb it, which
// turns every butterfly into its fused multiply-add form.
#include "ir/ir.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int sign(Value a) {
    return a < 0 ? -1 : 1;
}

static Value arithmetic(Function *f, Op op, Value a, Value b, Value c) {
    return ir_emit(f, (Node){.op = op, .type = TYPE_REAL, .operand = {a, b, c}});
}

static bool is_constant(const Function *f, Value a) {
    return ir_node(f, a)->op == OP_REAL;
}

static long double constant_of(const Function *f, Value a) {
    return sign(a) * ir_node(f, a)->real;
}

static bool is_product(const Function *f, Value a) {
    return ir_node(f, a)->op == OP_MUL;
}

static bool is_scaled(const Function *f, Value a) {
    return is_product(f, a) && is_constant(f, ir_node(f, a)->operand[1]);
}

// A product is body * factor, and the factor has the sign.
static Value body(const Function *f, Value product) {
    return ir_node(f, product)->operand[0];
}

static Value factor(const Function *f, Value product) {
    return sign(product) * ir_node(f, product)->operand[1];
}

Value ir_real(Function *f, long double constant) {
    if (constant == 0)
        return ZERO;
    // Constants are told apart as doubles: two routes to one may differ in the last long digit.
    Node node = {.op = OP_REAL, .type = TYPE_REAL, .real = fabsl(constant)};
    memcpy(&node.number, &(double){(double)node.real}, sizeof node.number);
    Value magnitude = ir_emit(f, node);
    return constant < 0 ? -magnitude : magnitude;
}

Value ir_real_parameter(Function *f, int number) {
    return ir_emit(f, (Node){.op = OP_PARAMETER, .type = TYPE_REAL, .number = number});
}

static Value times_constant(Function *f, Value a, long double constant) {
    if (is_constant(f, a))
        return ir_real(f, constant_of(f, a) * constant);
    if (is_scaled(f, a))
        return times_constant(f, body(f, a), constant_of(f, factor(f, a)) * constant);
    if (constant == 0)
        return ZERO;
    if (fabs((double)constant) == 1)
        return constant < 0 ? -a : a;
    Value b = ir_real(f, constant);
    return sign(a) * sign(b) * arithmetic(f, OP_MUL, abs(a), abs(b), NONE);
}

Value ir_mul(Function *f, Value a, Value b) {
    if (is_constant(f, b))
        return times_constant(f, a, constant_of(f, b));
    if (is_constant(f, a))
        return times_constant(f, b, constant_of(f, a));
    return sign(a) * sign(b) * arithmetic(f, OP_MUL, abs(a), abs(b), NONE);
}

static Value fuse(Function *f, Value product, Value addend) {
    int s = sign(addend);
    return s * arithmetic(f, OP_FMA, body(f, product), s * factor(f, product), abs(addend));
}

// c x + d y = c (x + (d/c) y), where c is the larger so that the ratio costs no accuracy.
static Value add_scaled(Function *f, Value a, Value b) {
    long double c = constant_of(f, factor(f, a));
    long double d = constant_of(f, factor(f, b));
    if (fabsl(c) < fabsl(d))
        return add_scaled(f, b, a);
    return times_constant(f, ir_add(f, body(f, a), times_constant(f, body(f, b), d / c)), c);
}

Value ir_add(Function *f, Value a, Value b) {
    if (abs(a) > abs(b))
        return ir_add(f, b, a);
    if (is_zero(a))
        return b;
    if (abs(a) == abs(b))
        return a == b ? times_constant(f, a, 2) : ZERO;
    if (is_constant(f, a) && is_constant(f, b))
        return ir_real(f, constant_of(f, a) + constant_of(f, b));
    if (is_scaled(f, a) && is_scaled(f, b))
        return add_scaled(f, a, b);
    if (is_product(f, b))
        return fuse(f, b, a);
    if (is_product(f, a))
        return fuse(f, a, b);
    return sign(a) * arithmetic(f, OP_ADD, abs(a), sign(a) * b, NONE);
}

Value ir_sqrt(Function *f, Value a) {
    return is_zero(a) ? ZERO : arithmetic(f, OP_SQRT, a, NONE, NONE);
}

Complex complex_add(Function *f, Complex a, Complex b) {
    Value re = ir_add(f, a.re, b.re);
    return (Complex){re, ir_add(f, a.im, b.im)};
}

Complex complex_sub(Function *f, Complex a, Complex b) {
    return complex_add(f, a, (Complex){-b.re, -b.im});
}

// Each part of a twiddled point is such a sum.
static bool is_two_products(const Function *f, Value a) {
    const Value *operand = ir_node(f, a)->operand;
    return ir_node(f, a)->op == OP_FMA && !is_constant(f, operand[1]) && is_product(f, operand[2]) &&
           !is_scaled(f, operand[2]);
}

// If b is two products, the sum absorbs both and the difference is 2a less the sum, which saves an operation.
static void add_and_sub(Function *f, Value *a, Value *b) {
    Value x = *a;
    Value y = *b;
    bool folds = is_zero(x) || is_zero(y) || abs(x) == abs(y);
    if (folds || !f->has_one_pipe || !(is_two_products(f, x) || is_two_products(f, y))) {
        *a = ir_add(f, x, y);
        *b = ir_add(f, x, -y);
    } else if (!is_two_products(f, y)) {
        *a = y;
        *b = x;
        add_and_sub(f, a, b);
        *b = -*b;
    } else {
        Node products = *ir_node(f, y);
        Value part = fuse(f, sign(y) * products.operand[2], x);
        *a = fuse(f, sign(y) * ir_mul(f, products.operand[0], products.operand[1]), part);
        *b = ir_add(f, times_constant(f, x, 2), -*a);
    }
}

void complex_add_and_sub(Function *f, Complex *a, Complex *b) {
    add_and_sub(f, &a->re, &b->re);
    add_and_sub(f, &a->im, &b->im);
}

Complex complex_scale(Function *f, Complex a, Value factor) {
    Value re = ir_mul(f, a.re, factor);
    return (Complex){re, ir_mul(f, a.im, factor)};
}

Complex complex_mul(Function *f, Complex a, Complex b) {
    Complex straight = complex_scale(f, a, b.re);
    return complex_add(f, straight, complex_scale(f, (Complex){-a.im, a.re}, b.im));
}
