// Loads and stores that go through a caller's callback. They call skipper_load and skipper_store,
// which must be joined to the PTX before it is compiled.
#include "gpu/ptx_line.h"

typedef struct {
    Register address, origin, info;
} Call;

static Call begin_call(Printer *p, const Node *node) {
    Call call = {new_register(p, BANK_64), new_register(p, BANK_64), new_register(p, BANK_64)};
    int64_t offset = 0;
    Value base = ir_split_offset(p->f, node->operand[0], &offset);
    if (node->operand[1] != YES)
        line(p, "@!$v bra L$n", node->operand[1], (int64_t)(node - p->f->nodes));
    line(p, "add.s64 $r, $x, $n", call.address, base, offset);
    line(p, "ld.param.b64 $r, [a$n]", call.origin, (int64_t)node->access.origin_parameter);
    line(p, "ld.param.b64 $r, [a$n]", call.info, (int64_t)node->access.info_parameter);
    return call;
}

static void end_call(Printer *p, const Node *node) {
    if (node->operand[1] != YES)
        line(p, "L$n:", (int64_t)(node - p->f->nodes));
}

void print_load_call(Printer *p, Value load) {
    const Node *node = ir_node(p->f, load);
    int64_t bytes = p->f->precision == SKFFT_F64 ? 8 : 4;
    int parts = node->access.is_complex ? 2 : 1;
    for (int i = 0; i < parts; i++) {
        p->registers[load + i] = new_register(p, bank_of(p, load));
        line(p, "mov.b$n $r, 0", 8 * bytes, p->registers[load + i]);
    }
    Call call = begin_call(p, node);
    line(p, "{ .param .align $n .b8 loaded[$n]", 2 * bytes, 2 * bytes);
    line(p, "call (loaded), skipper_load, ($r, $r, $r)", call.address, call.origin, call.info);
    for (int i = 0; i < parts; i++)
        line(p, "ld.param.$t $r, [loaded+$n]", p->registers[load + i], i * bytes);
    text_add(&p->body, "}\n");
    end_call(p, node);
}

void print_store_call(Printer *p, const Node *store) {
    Bank bank = bank_of(p, store->operand[2]);
    Register re = in_register(p, store->operand[2], bank);
    Register im = store->access.is_complex ? in_register(p, store->operand[3], bank) : re;
    Call call = begin_call(p, store);
    line(p, "call skipper_store, ($r, $r, $r, $r, $r)", call.address, call.origin, call.info, re, im);
    end_call(p, store);
}
