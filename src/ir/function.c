// The list of nodes: sharing and liveness.
#include "ir/ir.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1 << 12 }; // about one for each node of a typical kernel

static bool is_pure(Op op) {
    return op < OP_LOAD;
}

static bool is_effect(Op op) {
    return op >= OP_STORE;
}

static unsigned hash(const Node *node) {
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t mix = ((uint64_t)node->number + node->op) * golden;
    for (int i = 0; i < 3; i++)
        mix = (mix + (uint64_t)node->operand[i]) * golden;
    return (unsigned)(mix >> 40) % BUCKETS;
}

static bool equal(const Node *a, const Node *b) {
    return a->op == b->op && a->number == b->number && memcmp(a->operand, b->operand, sizeof a->operand) == 0;
}

static Value append(Function *f, const Node *node) {
    f->nodes = arena_grow(f->arena, f->nodes, f->count, &f->capacity, sizeof(Node));
    f->nodes[f->count] = *node;
    return f->count++;
}

Value ir_emit(Function *f, Node node) {
    if (!is_pure(node.op))
        return append(f, &node);
    Value *bucket = &f->buckets[hash(&node)];
    for (Value v = *bucket; v; v = f->nodes[v].twin)
        if (!f->nodes[v].closed && equal(&f->nodes[v], &node))
            return v;
    node.twin = *bucket;
    return *bucket = append(f, &node);
}

Value ir_given(Function *f, Op op, int64_t number, Range range) {
    if (range.low == range.high)
        return ir_integer(f, range.low);
    return ir_emit(f, (Node){.op = op, .type = TYPE_INT, .number = number, .range = range});
}

Function *ir_function(Arena *arena, skfft_type precision) {
    Function *f = ARENA_NEW(arena, Function, 1);
    *f = (Function){.arena = arena, .precision = precision, .buckets = ARENA_NEW(arena, Value, BUCKETS)};
    append(f, &(Node){.op = OP_INTEGER});
    append(f, &(Node){.op = OP_REAL, .type = TYPE_REAL});
    append(f, &(Node){.op = OP_TRUTH, .type = TYPE_BOOL});
    append(f, &(Node){.op = OP_TRUTH, .type = TYPE_BOOL, .number = 1});
    return f;
}

void ir_reserve(Function *f, int count) {
    f->capacity = f->count + count;
    f->nodes = memcpy(ARENA_NEW(f->arena, Node, f->capacity), f->nodes, f->count * sizeof(Node));
}

void ir_mark_live(Function *f) {
    for (Value v = f->count - 1; v > NONE; v--) {
        Node *node = &f->nodes[v];
        node->live |= is_effect(node->op);
        for (int i = 0; node->live && i < 4; i++)
            f->nodes[abs(node->operand[i])].live = true;
    }
    f->nodes[NONE].live = false;
}
