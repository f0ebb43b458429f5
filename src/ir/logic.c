// Comparisons, which ranges often settle at once, and the control that depends on them.
#include "ir/ir.h"
#include "math/integer.h"

static Value truth(Function *f, Op op, Value a, Value b, int64_t number) {
    return ir_emit(f, (Node){.op = op, .type = TYPE_BOOL, .operand = {a, b}, .number = number});
}

// If a is one of two numbers that lie on either side of the bound, the condition tells which. Otherwise NONE.
static Value choice_below(Function *f, Value a, int64_t bound) {
    const Node *node = ir_node(f, a);
    if (node->op != OP_SELECT)
        return NONE;
    Range x = ir_node(f, node->operand[1])->range;
    Range y = ir_node(f, node->operand[2])->range;
    if (x.high < bound && y.low >= bound)
        return node->operand[0];
    return y.high < bound && x.low >= bound ? ir_not(f, node->operand[0]) : NONE;
}

Value ir_below(Function *f, Value a, int64_t bound) {
    Range range = ir_node(f, a)->range;
    if (range.high < bound)
        return YES;
    if (range.low >= bound)
        return NO;
    int64_t offset = 0;
    Value base = ir_split_offset(f, a, &offset);
    Value choice = choice_below(f, base, bound - offset);
    return choice ? choice : truth(f, OP_BELOW, base, NONE, bound - offset);
}

Value ir_equals(Function *f, Value a, int64_t n) {
    Value at_least = ir_not(f, ir_below(f, a, n));
    return at_least == NO ? NO : ir_and(f, at_least, ir_below(f, a, n + 1));
}

Value ir_not(Function *f, Value a) {
    if (a == YES || a == NO)
        return a == YES ? NO : YES;
    return ir_node(f, a)->op == OP_NOT ? ir_node(f, a)->operand[0] : truth(f, OP_NOT, a, NONE, 0);
}

Value ir_and(Function *f, Value a, Value b) {
    if (a > b)
        return ir_and(f, b, a);
    if (a == NO || a == YES || a == b)
        return a == NO ? NO : b;
    if (ir_node(f, b)->op == OP_NOT && ir_node(f, b)->operand[0] == a)
        return NO;
    return truth(f, OP_AND, a, b, 0);
}

Value ir_or(Function *f, Value a, Value b) {
    Value not_a = ir_not(f, a);
    return ir_not(f, ir_and(f, not_a, ir_not(f, b)));
}

Value ir_select(Function *f, Value condition, Value a, Value b) {
    if (condition == YES || condition == NO || a == b || (is_zero(a) && is_zero(b)))
        return condition == NO ? b : a;
    Range x = ir_node(f, a)->range;
    Range y = ir_node(f, b)->range;
    return ir_emit(f, (Node){.op = OP_SELECT,
                             .type = ir_node(f, a)->type,
                             .operand = {condition, a, b},
                             .range = {min64(x.low, y.low), max64(x.high, y.high)}});
}

Complex conjugate_unless(Function *f, Value condition, Complex a) {
    return (Complex){a.re, ir_select(f, condition, a.im, -a.im)};
}

Value ir_select_index(Function *f, Value condition, Value a, Value b) {
    int64_t offset = 0;
    ir_split_offset(f, a, &offset);
    a = ir_affine(f, a, 1, -offset);
    return ir_affine(f, ir_select(f, condition, a, ir_affine(f, b, 1, -offset)), 1, offset);
}

Value ir_where(Function *f, Value condition, Value a) {
    int64_t offset = 0;
    Node node = *ir_node(f, ir_split_offset(f, a, &offset));
    if (node.op != OP_SELECT || (node.operand[0] != condition && ir_not(f, node.operand[0]) != condition))
        return a;
    return ir_affine(f, node.operand[node.operand[0] == condition ? 1 : 2], 1, offset);
}

Value ir_if(Function *f, Value condition) {
    return condition == YES ? NONE : ir_effect(f, OP_IF, condition, NONE);
}

void ir_end(Function *f, Value start) {
    if (!start)
        return;
    for (Value v = start; v < f->count; v++)
        f->nodes[v].closed = true;
    ir_emit(f, (Node){.op = OP_END, .number = start});
}
