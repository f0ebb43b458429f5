// Integer arithmetic in a normal form: a sum of atoms times constants, plus a constant. Addresses
// that differ by a constant then share a register, and digits that recombine cancel their divisions.
#include "ir/ir.h"
#include "math/integer.h"

enum { MAX_TERMS = 48 }; // a longer sum is still right, but is kept as two

typedef struct {
    int count;
    Value atom[MAX_TERMS + 2]; // falling; each of two operands may add the rest of its terms as one
    int64_t scale[MAX_TERMS + 2];
    int64_t constant;
} Sum;

// Ranges saturate here, far from overflow. No address comes near it, so theirs stay true.
static const int64_t UNBOUNDED = INT64_C(1) << 61;

static int64_t saturate(int64_t n) {
    return max64(-UNBOUNDED, min64(n, UNBOUNDED));
}

static int64_t saturating_product(int64_t a, int64_t b) {
    int64_t product = 0;
    if (__builtin_mul_overflow(a, b, &product))
        return (a < 0) == (b < 0) ? UNBOUNDED : -UNBOUNDED;
    return saturate(product);
}

static Range range_scale(Range a, int64_t scale) {
    int64_t x = saturating_product(a.low, scale);
    int64_t y = saturating_product(a.high, scale);
    return (Range){min64(x, y), max64(x, y)};
}

static Range range_add(Range a, Range b) {
    return (Range){saturate(a.low + b.low), saturate(a.high + b.high)};
}

static Range range_of(const Function *f, Value a) {
    return f->nodes[a].range; // NONE is zero
}

static Value make(Function *f, Op op, Value a, Value b, int64_t number, Range range) {
    return ir_emit(f,
                   (Node){.op = op, .type = TYPE_INT, .operand = {a, b}, .number = number, .range = range});
}

Value ir_integer(Function *f, int64_t n) {
    return make(f, OP_INTEGER, NONE, NONE, n, (Range){n, n});
}

Value ir_split_offset(const Function *f, Value a, int64_t *offset) {
    const Node *node = &f->nodes[a];
    bool has_offset = node->op == OP_OFFSET || node->op == OP_INTEGER;
    *offset = has_offset ? node->number : 0;
    return has_offset ? node->operand[0] : a;
}

static Value with_offset(Function *f, Value base, int64_t offset) {
    if (!base)
        return ir_integer(f, offset);
    Range range = range_add(range_of(f, base), (Range){offset, offset});
    return offset ? make(f, OP_OFFSET, base, NONE, offset, range) : base;
}

// Records a range that the terms alone do not show, such as a remainder's.
static Value narrow(Function *f, Value a, Range range) {
    int64_t offset = 0;
    Value base = ir_split_offset(f, a, &offset);
    if (!base)
        return a;
    Range *known = &f->nodes[base].range;
    *known = (Range){max64(known->low, range.low - offset), min64(known->high, range.high - offset)};
    if (known->low == known->high)
        return ir_integer(f, known->low + offset);
    f->nodes[a].range = range_add(*known, (Range){offset, offset});
    return a;
}

static void add_atom(Sum *sum, Value atom, int64_t scale) {
    int i = 0;
    while (i < sum->count && sum->atom[i] > atom)
        i++;
    if (i < sum->count && sum->atom[i] == atom) {
        sum->scale[i] += scale;
        return;
    }
    for (int j = sum->count++; j > i; j--) {
        sum->atom[j] = sum->atom[j - 1];
        sum->scale[j] = sum->scale[j - 1];
    }
    sum->atom[i] = atom;
    sum->scale[i] = scale;
}

static void add_value(const Function *f, Sum *sum, Value a, int64_t scale) {
    int64_t offset = 0;
    a = ir_split_offset(f, a, &offset);
    sum->constant += offset * scale;
    for (; f->nodes[a].op == OP_TERM && sum->count < MAX_TERMS; a = f->nodes[a].operand[1])
        add_atom(sum, f->nodes[a].operand[0], f->nodes[a].number * scale);
    if (a)
        add_atom(sum, a, scale);
}

static void start_sum(const Function *f, Sum *sum, Value a, int64_t scale) {
    sum->count = 0;
    sum->constant = 0;
    add_value(f, sum, a, scale);
}

// Older atoms come first, so that sums which differ only in their newer terms share a prefix.
static Value build(Function *f, const Sum *sum) {
    Value total = NONE;
    for (int i = sum->count - 1; i >= 0; i--) {
        Value atom = sum->atom[i];
        int64_t scale = sum->scale[i];
        Range range = range_add(range_scale(range_of(f, atom), scale), range_of(f, total));
        if (scale)
            total = scale == 1 && !total ? atom : make(f, OP_TERM, atom, total, scale, range);
    }
    return with_offset(f, total, sum->constant);
}

Value ir_term(Function *f, Value a, int64_t scale, Value b) {
    Sum sum;
    start_sum(f, &sum, a, scale);
    add_value(f, &sum, b, 1);
    return narrow(f, build(f, &sum), range_add(range_scale(range_of(f, a), scale), range_of(f, b)));
}

Value ir_affine(Function *f, Value a, int64_t scale, int64_t offset) {
    if (scale != 1)
        a = ir_term(f, a, scale, NONE);
    int64_t own = 0;
    Value base = ir_split_offset(f, a, &own);
    return with_offset(f, base, own + offset);
}

Value ir_product(Function *f, Value a, Value b) {
    int64_t offset = 0;
    Value base = ir_split_offset(f, a, &offset);
    if (!base)
        return ir_affine(f, b, offset, 0);
    Range x = range_scale(range_of(f, base), range_of(f, b).low);
    Range y = range_scale(range_of(f, base), range_of(f, b).high);
    Value product = make(f, OP_PRODUCT, base, b, 0, (Range){min64(x.low, y.low), max64(x.high, y.high)});
    return ir_term(f, b, offset, product);
}

static Value divide(Function *f, Value a, int64_t divisor) {
    const Node *node = &f->nodes[a];
    Range range = {node->range.low / divisor, node->range.high / divisor};
    if (range.low == range.high)
        return ir_integer(f, range.low);
    if (node->op == OP_QUOTIENT)
        return divide(f, node->operand[0], node->number * divisor);
    return make(f, OP_QUOTIENT, a, NONE, divisor, range);
}

// Terms that are multiples of the divisor come out of the division.
Value ir_quotient(Function *f, Value a, int64_t divisor) {
    Sum whole;
    start_sum(f, &whole, a, 1);
    for (int i = 0; i < whole.count; i++)
        whole.scale[i] = whole.scale[i] % divisor ? 0 : whole.scale[i] / divisor;
    whole.constant /= divisor;
    Value outside = build(f, &whole);
    Value inside = ir_term(f, outside, -divisor, a);
    if (range_of(f, inside).low < 0)
        return divide(f, a, divisor);
    Range range = {range_of(f, a).low / divisor, range_of(f, a).high / divisor};
    return narrow(f, ir_term(f, divide(f, inside, divisor), 1, outside), range);
}

// Adds the multiple of the divisor that brings the range's low end into [0, divisor), so that values which
// differ by such a multiple share a division.
Value ir_floor(Function *f, Value a, int64_t divisor) {
    int64_t low = range_of(f, a).low;
    int64_t whole = (low - floor_mod(low, divisor)) / divisor;
    return ir_affine(f, divide(f, ir_affine(f, a, 1, -whole * divisor), divisor), 1, whole);
}

Value ir_remainder(Function *f, Value a, int64_t divisor) {
    return narrow(f, ir_term(f, ir_quotient(f, a, divisor), -divisor, a), (Range){0, divisor - 1});
}

Value ir_within(Function *f, Value a, int64_t bound) {
    Range range = range_of(f, a);
    if (range.low >= 0 && range.high < bound)
        return a;
    if (bound == 1)
        return ir_integer(f, 0);
    return make(f, OP_WITHIN, a, NONE, bound, (Range){0, bound - 1});
}
