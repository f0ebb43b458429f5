#include "gpu/ptx.h"

#include "gpu/ptx_line.h"
#include "math/integer.h"

// Operations that are one format, whose operands are taken in order. Those with a type start with
// their result.
static const char *const FORMATS[OP_COUNT] = {
    [OP_MUL] = "mul.rn.$t $v, $v, $v",
    [OP_FMA] = "fma.rn.$t $v, $v, $v, $v",
    [OP_SQRT] = "sqrt.rn.$t $v, $v",
    [OP_AND] = "and.pred $v, $v, $v",
    [OP_NOT] = "not.pred $v, $v",
    [OP_THREAD] = "mov.u32 $v, %tid.x",
    [OP_BLOCK] = "mov.u32 $v, %ctaid.x",
    [OP_RANK] = "mov.u32 $v, %cluster_ctarank",
    [OP_SHARED] = "mov.u32 $v, tile",
    [OP_REMOTE] = "mapa.shared::cluster.u32 $v, $w, $w",
    [OP_TICKET] = "atom.relaxed.gpu.global.add.u32 $v, $a, 1",
    [OP_EXPECT] = "mbarrier.arrive.expect_tx.shared.b64 _, $a, $w",
    [OP_BARRIER] = "bar.sync 0",
    [OP_CLUSTER_WAIT] = "barrier.cluster.wait.aligned",
    [OP_SIGNAL] = "red.release.gpu.global.add.u32 $a, 1",
};

static bool is_wide(const Printer *p, Value value) {
    return bank_of(p, value) == BANK_64;
}

// Narrow results are computed modulo 2^32, which is exact because the result is known to fit.
static void print_term(Printer *p, Value v, Value a, int64_t scale, Value b) {
    bool narrow_factors = !is_wide(p, a) && scale == (int32_t)scale;
    if (!is_wide(p, v))
        line(p, b ? "mad.lo.s32 $v, $w, $n, $w" : "mul.lo.s32 $v, $w, $n", v, a, (int64_t)(int32_t)scale, b);
    else if (narrow_factors)
        line(p, b ? "mad.wide.s32 $v, $w, $n, $x" : "mul.wide.s32 $v, $w, $n", v, a, scale, b);
    else
        line(p, b ? "mad.lo.s64 $v, $x, $n, $x" : "mul.lo.s64 $v, $x, $n", v, a, scale, b);
}

static void print_product(Printer *p, Value v, Value a, Value b) {
    if (!is_wide(p, v))
        line(p, "mul.lo.s32 $v, $w, $w", v, a, b);
    else if (is_wide(p, a) || is_wide(p, b))
        line(p, "mul.lo.s64 $v, $x, $x", v, a, b);
    else
        line(p, "mul.wide.s32 $v, $w, $w", v, a, b);
}

// The assembler would divide even by a constant the long way, through a floating-point reciprocal.
static void print_narrow_division(Printer *p, Value v, Value a, int64_t divisor) {
    Reciprocal r = reciprocal(divisor, ir_node(p->f, a)->range.high);
    line(p, "mul.hi.u32 $v, $w, $n", v, a, (int64_t)r.multiplier);
    if (r.shift)
        line(p, "shr.u32 $v, $v, $n", v, v, (int64_t)r.shift);
}

static void print_quotient(Printer *p, Value v, Value a, int64_t divisor) {
    bool shift = (divisor & (divisor - 1)) == 0;
    if (is_wide(p, a) || is_wide(p, v)) {
        Register result = is_wide(p, v) ? p->registers[v] : new_register(p, BANK_64);
        line(p, "$s.u64 $r, $x, $n", shift ? "shr" : "div", result, a,
             shift ? __builtin_ctzll(divisor) : divisor);
        if (!is_wide(p, v))
            line(p, "cvt.u32.u64 $v, $r", v, result);
    } else if (shift) {
        line(p, "shr.u32 $v, $w, $n", v, a, (int64_t)__builtin_ctzll(divisor));
    } else {
        print_narrow_division(p, v, a, divisor);
    }
}

static void print_value(Printer *p, Value v, const Node *node) {
    const Value *x = node->operand;
    bool wide = is_wide(p, v);
    switch (node->op) {
    case OP_ADD:
        line(p, "$s.rn.$t $v, $v, $v", x[1] < 0 ? "sub" : "add", v, x[0], x[1] < 0 ? -x[1] : x[1]);
        break;
    case OP_OFFSET:
        line(p, wide ? "add.s64 $v, $x, $n" : "add.s32 $v, $w, $n", v, x[0],
             wide ? node->number : (int32_t)node->number);
        break;
    case OP_TERM:
        print_term(p, v, x[0], node->number, x[1]);
        break;
    case OP_PRODUCT:
        print_product(p, v, x[0], x[1]);
        break;
    case OP_QUOTIENT:
        print_quotient(p, v, x[0], node->number);
        break;
    case OP_WITHIN:
        line(p, wide ? "mov.b64 $v, $x" : "mov.b32 $v, $w", v, x[0]);
        break;
    case OP_BELOW:
        line(p, "setp.lt.$s $v, $v, $n", is_wide(p, x[0]) ? "s64" : "s32", v, x[0], node->number);
        break;
    case OP_SELECT:
        line(p, wide ? "selp.b64 $v, $x, $x, $v" : "selp.b32 $v, $w, $w, $v", v, x[1], x[2], x[0]);
        break;
    case OP_PARAMETER:
        line(p, "ld.param.$s $v, [a$n]", wide ? "b64" : "b32", v, node->number);
        break;
    default:
        line(p, FORMATS[node->op], v, x[0], x[1], x[2]);
    }
}

static void print_wait(Printer *p, Value v, const Node *node) {
    Register done = new_register(p, BANK_PREDICATE);
    line(p, "L$n:", (int64_t)v);
    if (node->op == OP_RECEIVE) {
        line(p, "mbarrier.try_wait.parity.acquire.cluster.shared.b64 $r, $a, 0", done, node->operand[0]);
    } else {
        Register seen = new_register(p, BANK_32);
        line(p, "ld.acquire.gpu.global.u32 $r, $a", seen, node->operand[0]);
        line(p, "setp.ge.u32 $r, $r, $w", done, seen, node->operand[1]);
    }
    line(p, "@!$r bra L$n", done, (int64_t)v);
}

static void print_effect(Printer *p, Value v, const Node *node) {
    const Value *x = node->operand;
    switch (node->op) {
    case OP_STORE:
        (node->access.space == SPACE_CALLBACK ? print_store_call : print_store)(p, node);
        break;
    case OP_IF:
        if (x[0] == NO)
            line(p, "bra L$n", (int64_t)v);
        else
            line(p, "@!$v bra L$n", x[0], (int64_t)v);
        break;
    case OP_END:
        line(p, "L$n:", node->number);
        break;
    case OP_CLUSTER_ARRIVE:
        if (node->number)
            line(p, "fence.release.sync_restrict::shared::cta.cluster");
        line(p, "barrier.cluster.arrive.relaxed.aligned");
        break;
    case OP_MAILBOX:
        line(p, "mbarrier.init.shared.b64 $a, 1", x[0]);
        line(p, "fence.mbarrier_init.release.cluster");
        break;
    case OP_SEND: {
        Register re = outgoing(p, x[2]);
        const char *verb = "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes";
        if (x[3])
            line(p, "$s.v2.$t $a, {$r, $r}, $a", verb, x[0], re, outgoing(p, x[3]), x[1]);
        else
            line(p, "$s.$t $a, $r, $a", verb, x[0], re, x[1]);
        break;
    }
    case OP_RECEIVE:
    case OP_AWAIT:
        print_wait(p, v, node);
        break;
    case OP_GRID_START:
        line(p, "griddepcontrol.launch_dependents");
        line(p, "griddepcontrol.wait");
        break;
    default:
        line(p, FORMATS[node->op], x[0], x[1]);
    }
}

// Most offsets end up inside addresses, and need no instruction of their own.
static bool *find_needed_offsets(const Function *f) {
    bool *needed = ARENA_NEW(f->arena, bool, f->count);
    for (Value v = 0; v < f->count; v++) {
        const Node *node = &f->nodes[v];
        bool first_is_address = node->op >= OP_LOAD && node->op != OP_IF;
        for (int i = first_is_address ? 1 : 0; node->live && i < 4; i++)
            if (node->operand[i] > 0)
                needed[node->operand[i]] = true;
    }
    return needed;
}

static void print_body(Printer *p) {
    const bool *needed = find_needed_offsets(p->f);
    for (Value v = 0; v < p->f->count; v++) {
        const Node *node = &p->f->nodes[v];
        Op op = node->op;
        if (!node->live || op == OP_REAL || op == OP_INTEGER || op == OP_TRUTH || op == OP_IMAGINARY ||
            (op == OP_OFFSET && !needed[v]))
            continue;
        if (op == OP_LOAD) {
            (node->access.space == SPACE_CALLBACK ? print_load_call : print_load)(p, v);
        } else if (node->type == TYPE_VOID) {
            print_effect(p, v, node);
        } else {
            p->registers[v] = new_register(p, bank_of(p, v));
            print_value(p, v, node);
        }
    }
}

const char *print_ptx(Function *f, const Kernel *kernel, int target, int resident) {
    Printer p = {.f = f, .target = target, .body = {.arena = f->arena}};
    p.registers = ARENA_NEW(f->arena, Register, f->count);
    ir_mark_live(f);
    print_body(&p);

    Text ptx = {.arena = f->arena};
    text_add(&ptx, ".version %s\n.target sm_%d\n.address_size 64\n", target >= 90 ? "8.6" : "7.0", target);
    text_add(&ptx, ".extern .shared .align 128 .b8 tile[];\n.visible .entry skipper(\n");
    for (int i = 0; i < kernel->argument_count; i++) {
        bool single = kernel->arguments[i].kind == ARGUMENT_REAL && f->precision == SKFFT_F32;
        text_add(&ptx, ".param .b%d a%d%s\n", single ? 32 : 64, i, i + 1 < kernel->argument_count ? "," : "");
    }
    text_add(&ptx, ")\n.maxntid %d, 1, 1\n.minnctapersm %d\n{\n", kernel->threads, resident);
    text_add(&ptx, ".reg .pred %%p<%d>;\n.reg .b16 %%h<%d>;\n.reg .b32 %%r<%d>;\n.reg .b64 %%d<%d>;\n",
             p.used[BANK_PREDICATE] + 1, p.used[BANK_16] + 1, p.used[BANK_32] + 1, p.used[BANK_64] + 1);
    text_append(&ptx, p.body.chars, p.body.length);
    text_add(&ptx, "ret;\n}\n");
    return ptx.chars;
}
