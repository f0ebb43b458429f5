// Every butterfly against the definition, both ways, on complex, twiddled, real and Hermitian points.
#include "api/expect.h"
#include "check/random.h"
#include "evaluate.h"
#include "steps/butterfly.h"

// Constants that round to the same double are shared, so long double is not met in full.
static const long double TOLERANCE = 1e-15L;

typedef enum { COMPLEX, TWIDDLED, REAL, HERMITIAN, INPUT_COUNT } Input;

typedef struct {
    Arena arena;
    Random random;
    int n, sign;
    Input input;
} Case;

static void expect_dft(const Case *c, const long double *values, const Complex *in, const Complex *out) {
    char subject[64];
    snprintf(subject, sizeof subject, "radix %d, sign %d, input %d", c->n, c->sign, c->input);
    long double cosine[MAX_BUTTERFLY];
    long double sine[MAX_BUTTERFLY];
    for (int j = 0; j < c->n; j++)
        sincosl(c->sign * 2 * M_PIl * j / c->n, &sine[j], &cosine[j]);
    for (int k = 0; k < c->n; k++) {
        long double re = -value_of(values, out[k].re);
        long double im = -value_of(values, out[k].im);
        for (int j = 0; j < c->n; j++) {
            int turn = j * k % c->n;
            re += value_of(values, in[j].re) * cosine[turn] - value_of(values, in[j].im) * sine[turn];
            im += value_of(values, in[j].re) * sine[turn] + value_of(values, in[j].im) * cosine[turn];
        }
        EXPECT_OF(subject, hypotl(re, im) < TOLERANCE);
    }
}

static Complex parameter(Function *f, int j) {
    return (Complex){ir_real_parameter(f, 2 * j), ir_real_parameter(f, 2 * j + 1)};
}

static skfft_status test_butterfly(void *context) {
    Case *c = context;
    Function *f = ir_function(&c->arena, SKFFT_F64);
    f->has_one_pipe = c->input == TWIDDLED;
    long double parameters[2 * MAX_BUTTERFLY];
    Complex in[MAX_BUTTERFLY];
    Complex out[MAX_BUTTERFLY];
    for (int i = 0; i < 2 * c->n; i++)
        parameters[i] = random_between(&c->random, -1000, 1000) / 1000.0L;
    for (int j = 0; j < c->n; j++) {
        in[j] = parameter(f, j);
        if (c->input == REAL)
            in[j].im = ZERO;
        else if (c->input == TWIDDLED && j % 3)
            in[j] = complex_mul(f, in[j], parameter(f, j - 1));
    }
    if (c->input == HERMITIAN)
        make_hermitian(in, c->n);
    memcpy(out, in, c->n * sizeof *in);
    (c->sign < 0 ? butterfly_forward : butterfly_backward)(f, out, c->n);
    expect_dft(c, evaluate(f, parameters), in, out);
    return SKFFT_OK;
}

static int count_operations(Arena *arena, int n, bool is_twiddled, bool is_hermitian) {
    Function *f = ir_function(arena, SKFFT_F32);
    f->has_one_pipe = true;
    Complex x[MAX_BUTTERFLY];
    for (int j = 0; j < n; j++)
        x[j] = is_twiddled && j ? complex_mul(f, parameter(f, j), parameter(f, n + j)) : parameter(f, j);
    if (is_hermitian)
        make_hermitian(x, n);
    butterfly_forward(f, x, n);
    for (int j = 0; j < n; j++)
        ir_store(f, (Access){.is_complex = true}, ir_integer(f, j), YES, x[j]);
    ir_mark_live(f);
    int count = 0;
    for (const Node *node = f->nodes; node < f->nodes + f->count; node++)
        count += node->live && (node->op == OP_ADD || node->op == OP_MUL || node->op == OP_FMA);
    return count;
}

// Split radix has this many additions, and each product is fused into one of them.
static skfft_status test_products_are_fused(void *arena) {
    EXPECT(count_operations(arena, 16, false, false) == 144 &&
           count_operations(arena, 32, false, false) == 372);
    // A twiddle is four operations, less two for each pair of points.
    EXPECT(count_operations(arena, 16, true, false) == 144 + 4 * 15 - 2 * 8);
    // A point and its own conjugate still cancel.
    EXPECT(count_operations(arena, 13, true, true) == count_operations(arena, 13, false, true) + 4 * 6);
    return SKFFT_OK;
}

int main(void) {
    Case c = {.random = {1}};
    SUCCEEDS(arena_run(&c.arena, test_products_are_fused, &c.arena));
    for (c.n = 1; c.n <= MAX_BUTTERFLY; c.n++)
        for (c.input = COMPLEX; c.input < INPUT_COUNT; c.input++)
            for (c.sign = -1; c.sign <= 1; c.sign += 2) {
                SUCCEEDS(arena_run(&c.arena, test_butterfly, &c));
                arena_release(&c.arena);
            }
}
