// Loads and stores that go through a caller's callback. Each is a scope that names its operands, and
// in it the line "skipper_load;" or "skipper_store;", which the callback's PTX replaces later.
#include "gpu/ptx_line.h"

static const char *const PARTS[] = {"skipper_re", "skipper_im"};

static int count_parts(const Node *node) {
    return node->access.is_complex ? 2 : 1;
}

static void begin_call(Printer *p, const Node *node) {
    int64_t offset = 0;
    Value base = ir_split_offset(p->f, node->operand[0], &offset);
    if (node->operand[1] != YES)
        line(p, "@!$v bra L$n", node->operand[1], (int64_t)(node - p->f->nodes));
    line(p, "{ .reg .b64 skipper_at, skipper_origin, skipper_info");
    line(p, ".reg .$t skipper_re, skipper_im");
    line(p, "add.s64 skipper_at, $x, $n", base, offset);
    line(p, "ld.param.b64 skipper_origin, [a$n]", (int64_t)node->access.origin_parameter);
    line(p, "ld.param.b64 skipper_info, [a$n]", (int64_t)node->access.info_parameter);
}

static void end_call(Printer *p, const Node *node) {
    text_add(&p->body, "}\n");
    if (node->operand[1] != YES)
        line(p, "L$n:", (int64_t)(node - p->f->nodes));
}

void print_load_call(Printer *p, Value load) {
    const Node *node = ir_node(p->f, load);
    for (int i = 0; i < count_parts(node); i++) {
        p->registers[load + i] = new_register(p, bank_of(p, load));
        line(p, "mov.$t $r, $v", p->registers[load + i], ZERO);
    }
    begin_call(p, node);
    line(p, "skipper_load");
    for (int i = 0; i < count_parts(node); i++)
        line(p, "mov.$t $r, $s", p->registers[load + i], PARTS[i]);
    end_call(p, node);
}

void print_store_call(Printer *p, const Node *store) {
    begin_call(p, store);
    for (int i = 0; i < count_parts(store); i++)
        line(p, "mov.$t $s, $v", PARTS[i], store->operand[2 + i]);
    line(p, "skipper_store");
    end_call(p, store);
}
