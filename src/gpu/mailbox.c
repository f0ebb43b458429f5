// Stores to the shared memory of another block, which waits until it has all the bytes that it expects.
#include "gpu/generator.h"

static Value mailbox_in(const Generator *g, Value base, int number) {
    return ir_affine(g->port.f, base, 1, (int64_t)number * MAILBOX_BYTES);
}

void make_mailboxes(const Generator *g, int count) {
    Function *f = g->port.f;
    Value leader = if_leader(g, YES);
    for (int number = 0; number < count; number++)
        ir_effect(f, OP_MAILBOX, mailbox_in(g, shared_base(g), g->opened_mailboxes + number), NONE);
    ir_end(f, leader);
    // The compiler has the whole warp make a mailbox, so race checkers want a barrier before one thread uses
    // it.
    ir_effect(f, OP_BARRIER, NONE, NONE);
}

void open_mailbox(Generator *g, Value expected_bytes) {
    ir_effect(g->port.f, OP_EXPECT, mailbox_in(g, shared_base(g), g->opened_mailboxes++), expected_bytes);
}

Value in_block(const Generator *g, Value rank, Value address) {
    return ir_emit(
        g->port.f,
        (Node){.op = OP_REMOTE, .type = TYPE_INT, .operand = {address, rank}, .range = SHARED_RANGE});
}

void send_value(const Generator *g, Value base, Value address, Complex value) {
    Value mailbox = mailbox_in(g, base, g->full_mailboxes);
    ir_emit(g->port.f, (Node){.op = OP_SEND, .operand = {address, mailbox, value.re, value.im}});
}

void await_mailbox(Generator *g) {
    ir_effect(g->port.f, OP_RECEIVE, mailbox_in(g, shared_base(g), g->full_mailboxes++), NONE);
}
