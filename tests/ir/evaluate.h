// Runs a function's arithmetic, in long double, which holds every 64-bit integer exactly.
#pragma once
#include "ir/ir.h"

#include <math.h>

static inline long double value_of(const long double *values, Value value) {
    return value < 0 ? -values[-value] : values[value];
}

static inline long double evaluate_node(const Node *node, const long double *values,
                                        const long double *parameters) {
    long double a = value_of(values, node->operand[0]);
    long double b = value_of(values, node->operand[1]);
    long double c = value_of(values, node->operand[2]);
    long double n = node->number;
    const long double results[OP_COUNT] = {
        [OP_REAL] = node->real, [OP_ADD] = a + b,       [OP_MUL] = a * b,      [OP_FMA] = a * b + c,
        [OP_INTEGER] = n,       [OP_OFFSET] = a + n,    [OP_TERM] = a * n + b, [OP_PRODUCT] = a * b,
        [OP_WITHIN] = a,        [OP_TRUTH] = n,         [OP_BELOW] = a < n,    [OP_AND] = a && b,
        [OP_NOT] = !a,          [OP_SELECT] = a ? b : c};
    if (node->op == OP_QUOTIENT)
        return floorl(a / n);
    return node->op == OP_PARAMETER ? parameters[node->number] : results[node->op];
}

// Returns the value of every node.
static inline const long double *evaluate(const Function *f, const long double *parameters) {
    long double *values = ARENA_NEW(f->arena, long double, f->count);
    for (Value v = 0; v < f->count; v++)
        values[v] = evaluate_node(&f->nodes[v], values, parameters);
    return values;
}
