// Folding keeps values, and ranges hold them: a register's width depends on that.
#include "api/expect.h"
#include "check/random.h"
#include "evaluate.h"
#include "math/integer.h"

enum { PARAMETERS = 4, EXPRESSIONS = 40, FUNCTIONS = 1000, RECIPROCALS = 100000 };
// Beyond 32 bits, and small enough that no range saturates.
static const int64_t LARGEST = INT64_C(1) << 36;

typedef struct {
    Value value;
    int64_t wanted;
} Expression;

static Expression combine(Function *f, Random *random, Expression a, Expression b) {
    int64_t n = random_magnitude(random, 1, one_in(random, 4) ? 4096 : 12);
    int64_t scale = one_in(random, 3) ? -n : n;
    int64_t choice = random_between(random, 0, 6);
    if (choice == 0 && a.wanted >= 0)
        return (Expression){ir_quotient(f, a.value, n), a.wanted / n};
    if (choice == 1 && a.wanted >= 0)
        return (Expression){ir_remainder(f, a.value, n), a.wanted % n};
    if (choice == 2) {
        Value either = ir_or(f, ir_below(f, a.value, scale), ir_equals(f, b.value, n));
        return (Expression){ir_select(f, either, a.value, b.value),
                            a.wanted < scale || b.wanted == n ? a.wanted : b.wanted};
    }
    if (choice == 3 && llabs(b.wanted) < 1 << 20 && ir_node(f, b.value)->op == OP_PARAMETER)
        return (Expression){ir_product(f, a.value, b.value), a.wanted * b.wanted};
    if (choice == 4) {
        Value is_low = ir_below(f, a.value, scale);
        Value high = ir_term(f, ir_where(f, ir_not(f, is_low), a.value), -1, b.value);
        return (Expression){ir_select_index(f, is_low, ir_where(f, is_low, a.value), high),
                            a.wanted < scale ? a.wanted : b.wanted - a.wanted};
    }
    if (choice == 5)
        return (Expression){ir_affine(f, a.value, scale, n), a.wanted * scale + n};
    return (Expression){ir_term(f, a.value, scale, b.value), a.wanted * scale + b.wanted};
}

static void test_random_integers(Function *f, Random *random) {
    Expression made[EXPRESSIONS];
    long double parameters[PARAMETERS];
    for (int i = 0; i < PARAMETERS; i++) {
        int64_t high = random_magnitude(random, 1, one_in(random, 2) ? 1000 : LARGEST / 2);
        made[i].value = ir_given(f, OP_PARAMETER, i, (Range){0, high});
        parameters[i] = made[i].wanted = one_in(random, 3) ? high : random_between(random, 0, high);
    }
    for (int count = PARAMETERS; count < EXPRESSIONS;) {
        Expression a = made[random_between(random, 0, count - 1)];
        made[count] = combine(f, random, a, made[random_between(random, 0, count - 1)]);
        Range range = ir_node(f, made[count].value)->range;
        count += range.low > -LARGEST && range.high < LARGEST;
    }
    const long double *values = evaluate(f, parameters);
    for (int i = 0; i < EXPRESSIONS; i++)
        EXPECT(values[made[i].value] == made[i].wanted);
    for (Value v = 0; v < f->count; v++) {
        const Node *node = ir_node(f, v);
        EXPECT(node->type != TYPE_INT || (node->range.low <= values[v] && values[v] <= node->range.high));
    }
}

static void test_integers_fold(Function *f) {
    Value thread = ir_given(f, OP_THREAD, 0, (Range){0, 255});
    EXPECT(ir_term(f, ir_quotient(f, thread, 12), 12, ir_remainder(f, thread, 12)) == thread);
    EXPECT(ir_quotient(f, ir_affine(f, thread, 8, 5), 8) == thread);
    EXPECT(ir_below(f, thread, 256) == YES && ir_below(f, thread, 0) == NO);
    int64_t offset = 0;
    EXPECT(ir_split_offset(f, ir_affine(f, thread, 8, 640), &offset) == ir_affine(f, thread, 8, 0));
    EXPECT(offset == 640);
}

static void test_choices_fold(Function *f) {
    Value thread = ir_given(f, OP_THREAD, 0, (Range){0, 255});
    Value is_first = ir_below(f, thread, 100);
    Value far = ir_affine(f, thread, -1, 1023);
    Value either = ir_select_index(f, is_first, thread, far);
    EXPECT(ir_and(f, is_first, ir_not(f, is_first)) == NO);
    EXPECT(ir_below(f, either, 512) == is_first && ir_below(f, either, 200) != is_first);
    EXPECT(ir_where(f, is_first, either) == thread && ir_where(f, ir_not(f, is_first), either) == far);
    EXPECT(ir_select_index(f, is_first, ir_affine(f, thread, 1, 7), ir_affine(f, far, 1, 7)) ==
           ir_affine(f, either, 1, 7));
}

// The worst dividend is the last before a multiple of the divisor.
static void test_reciprocals(Random *random) {
    for (int i = 0; i < RECIPROCALS; i++) {
        int64_t largest = one_in(random, 4) ? INT32_MAX : random_magnitude(random, 2, INT32_MAX);
        int64_t divisor = random_magnitude(random, 2, largest);
        Reciprocal r = reciprocal(divisor, largest);
        int64_t multiple = largest / divisor * divisor;
        const int64_t dividends[] = {0, divisor - 1, divisor, multiple - 1, multiple, largest};
        for (int j = 0; j < COUNT(dividends); j++)
            EXPECT(dividends[j] * r.multiplier >> (32 + r.shift) == dividends[j] / divisor);
    }
}

static void test_reals_fold(Function *f) {
    Value x = ir_real_parameter(f, 0);
    Value y = ir_real_parameter(f, 1);
    EXPECT(ir_add(f, x, y) == ir_add(f, y, x) && ir_add(f, -x, y) == -ir_add(f, x, -y));
    EXPECT(ir_add(f, x, ZERO) == x && ir_mul(f, x, ir_real(f, -1)) == -x && is_zero(ir_mul(f, x, ZERO)));
    EXPECT(ir_node(f, ir_add(f, ir_mul(f, x, ir_real(f, 0.3)), y))->op == OP_FMA);
}

static void test_ifs_hide_their_values(Function *f) {
    Value thread = ir_given(f, OP_THREAD, 0, (Range){0, 255});
    Value before = ir_quotient(f, thread, 3);
    Value start = ir_if(f, ir_below(f, thread, 100));
    Value inside = ir_quotient(f, thread, 5);
    EXPECT(ir_quotient(f, thread, 3) == before);
    ir_end(f, start);
    EXPECT(ir_quotient(f, thread, 5) != inside);
}

static skfft_status test_all(void *arena) {
    test_integers_fold(ir_function(arena, SKFFT_F32));
    test_choices_fold(ir_function(arena, SKFFT_F32));
    test_reals_fold(ir_function(arena, SKFFT_F32));
    test_ifs_hide_their_values(ir_function(arena, SKFFT_F32));
    Random random = {1};
    test_reciprocals(&random);
    for (int i = 0; i < FUNCTIONS; i++)
        test_random_integers(ir_function(arena, SKFFT_F32), &random);
    return SKFFT_OK;
}

int main(void) {
    Arena arena = {0};
    SUCCEEDS(arena_run(&arena, test_all, &arena));
    arena_release(&arena);
}
