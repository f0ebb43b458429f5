#include "gpu/ptx_line.h"

#include <stdarg.h>
#include <string.h>

enum { LINE_CAPACITY = 256 }; // twice the longest instruction

// Lines are built by hand because printf would be most of the time of a warm plan.
typedef struct {
    char chars[LINE_CAPACITY];
    int length;
} Line;

static void put(Line *out, const char *text) {
    while (*text)
        out->chars[out->length++] = *text++;
}

static void put_digits(Line *out, uint64_t n, unsigned base, int least) {
    if (n >= base || least > 1)
        put_digits(out, n / base, base, least - 1);
    out->chars[out->length++] = "0123456789ABCDEF"[n % base];
}

static void put_number(Line *out, int64_t n) {
    put(out, n < 0 ? "-" : "");
    put_digits(out, n < 0 ? -(uint64_t)n : (uint64_t)n, 10, 1);
}

static void put_register(Line *out, Register r) {
    static const char *const prefixes[] = {"%p", "%h", "%r", "%d"};
    put(out, prefixes[r % BANK_COUNT]);
    put_number(out, r / BANK_COUNT);
}

static void put_real(Line *out, long double real, skfft_type precision) {
    union {
        float single;
        double twice;
        uint32_t short_bits;
        uint64_t long_bits;
    } number;
    if (precision == SKFFT_F32) {
        number.single = (float)real;
        put(out, "0f");
        put_digits(out, number.short_bits, 16, 8);
    } else {
        number.twice = (double)real;
        put(out, "0d");
        put_digits(out, number.long_bits, 16, 16);
    }
}

Register new_register(Printer *p, Bank bank) {
    return p->used[bank]++ * BANK_COUNT + (int)bank;
}

Bank bank_of(const Printer *p, Value value) {
    const Node *node = ir_node(p->f, value);
    if (node->type == TYPE_BOOL)
        return BANK_PREDICATE;
    if (node->type == TYPE_REAL)
        return p->f->precision == SKFFT_F64 ? BANK_64 : BANK_32;
    return node->range.low < INT32_MIN || node->range.high > INT32_MAX ? BANK_64 : BANK_32;
}

static bool is_literal(const Node *node) {
    return node->op == OP_REAL || node->op == OP_INTEGER;
}

Register in_register(Printer *p, Value value, Bank bank) {
    bool literal = is_literal(ir_node(p->f, value));
    if (!literal && value > 0 && bank == bank_of(p, value))
        return p->registers[value];
    Register r = new_register(p, bank);
    if (literal)
        line(p, bank == BANK_64 ? "mov.b64 $r, $x" : "mov.b32 $r, $w", r, value);
    else if (value < 0)
        line(p, "neg.$t $r, $v", r, -value);
    else
        line(p, bank == BANK_64 ? "cvt.s64.s32 $r, $v" : "cvt.u32.u64 $r, $v", r, value);
    return r;
}

// Negating an operand is free, but negating a result is not. So the operation is printed again with other
// signs, and the assembler drops the first.
Register outgoing(Printer *p, Value value) {
    const Node *node = ir_node(p->f, value);
    const Value *x = node->operand;
    if (value > 0 || (node->op != OP_ADD && node->op != OP_MUL && node->op != OP_FMA))
        return in_register(p, value, bank_of(p, value));
    Register r = new_register(p, bank_of(p, value));
    if (node->op == OP_ADD)
        line(p, "sub.rn.$t $r, $v, $v", r, -x[1], x[0]);
    else if (node->op == OP_MUL)
        line(p, "mul.rn.$t $r, $v, $v", r, x[0], -x[1]);
    else
        line(p, "fma.rn.$t $r, $v, $v, $v", r, x[0], -x[1], -x[2]);
    return r;
}

static void put_value(Printer *p, Line *out, Value value, Bank bank) {
    const Node *node = ir_node(p->f, value);
    if (node->op == OP_REAL)
        put_real(out, value < -ZERO ? -node->real : node->real, p->f->precision);
    else if (node->op == OP_INTEGER)
        put_number(out, node->number);
    else
        put_register(out, in_register(p, value, bank));
}

static void put_address(Printer *p, Line *out, Value address) {
    int64_t offset = 0;
    Value base = ir_split_offset(p->f, address, &offset);
    if (offset != (int32_t)offset) {
        Register sum = new_register(p, BANK_64);
        line(p, "add.s64 $r, $x, $n", sum, base, offset);
        put(out, "[");
        put_register(out, sum);
    } else {
        put(out, "[");
        put_value(p, out, base, bank_of(p, base));
        put(out, "+");
        put_number(out, offset);
    }
    put(out, "]");
}

static void put_operand(Printer *p, Line *out, char code, Value value) {
    if (code == 'a') {
        put_address(p, out, value);
    } else if (code != '?') {
        put_value(p, out, value, code == 'w' ? BANK_32 : code == 'x' ? BANK_64 : bank_of(p, value));
    } else if (value != YES) {
        put(out, "@");
        put_register(out, p->registers[value]);
        put(out, " ");
    }
}

void line(Printer *p, const char *format, ...) {
    Line out;
    out.length = 0;
    va_list arguments;
    va_start(arguments, format);
    for (const char *c = format; *c; c++) {
        if (*c != '$')
            out.chars[out.length++] = *c;
        else if (*++c == 't')
            put(&out, p->f->precision == SKFFT_F64 ? "f64" : "f32");
        else if (*c == 's')
            put(&out, va_arg(arguments, const char *));
        else if (*c == 'n')
            put_number(&out, va_arg(arguments, int64_t));
        else if (*c == 'r')
            put_register(&out, va_arg(arguments, Register));
        else
            put_operand(p, &out, *c, va_arg(arguments, Value));
    }
    va_end(arguments);
    put(&out, format[strlen(format) - 1] == ':' ? "\n" : ";\n");
    text_append(&p->body, out.chars, out.length);
}
