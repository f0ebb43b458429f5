// Prints the shared butterflies and steps as vector C, at build time. The text serves every
// instruction set and precision: simd/vector.h gives it its meaning.
#include "cpu/kernels.h"
#include "math/integer.h"
#include "steps/access.h"
#include "steps/butterfly.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Parameters come in pairs, as the parts of these slots: the legs, their twiddles, and the gain.
enum { TWIDDLES = MAX_RADIX, GAIN = 2 * MAX_RADIX, SLOTS };
enum { NEVER = -1 }; // when an unwanted output is ready

typedef struct {
    const char *name;
    const char *loop, *condition; // in simd/codelet.h or simd/interleaved.h
    bool to_columns, twiddled;
    bool is_real, interleaved; // interleaved points count as real: see simd/interleaved.h
} Family;

static const Family families[CODELET_KINDS] = {
    [CODELET_ENTER] = {"enter", "run_entering", "BUILDS"},
    [CODELET_PLAIN] = {"plain", "run_from_tile", "BUILDS"},
    [CODELET_TWIDDLED] = {"twiddled", "run_from_tile", "BUILDS", .twiddled = true},
    [CODELET_LEAVE] = {"leave", "run_from_tile", "BUILDS", .to_columns = true},
    [CODELET_TWIDDLED_LEAVE] = {"twiddled_leave", "run_from_tile", "BUILDS", .to_columns = true,
                                .twiddled = true},
    [CODELET_TURN] = {"turn", "run_turning", "TURNS", .is_real = true, .interleaved = true},
    [CODELET_REAL_TURN] = {"real_turn", "run_real_turning", "TURNS_REALS", .is_real = true},
    [CODELET_TURN_AND_LEAVE] = {"turn_and_leave", "run_turning_and_leaving", "TURNS_SQUARES", .is_real = true,
                                .interleaved = true},
    [CODELET_SHORT_ROWS] = {"short_rows", "run_short_rows", "FILLS_SQUARE", .is_real = true,
                            .interleaved = true},
    [CODELET_SHORT_COLUMNS] = {"short_columns", "run_short_columns", "BUILDS", .is_real = true,
                               .interleaved = true},
};

typedef struct {
    Function *f;
    CodeletKind kind;
    bool *printed;
    bool loaded[SLOTS];
    Radix counts;
} Printer;

// Each codelet costs build time, so the rarer radices come only in the kinds that they most need.
static bool is_wanted(CodeletKind kind, int radix) {
    if (radix == 1)
        return !families[kind].is_real && !families[kind].twiddled;
    if (kind == CODELET_REAL_TURN && radix % 2 == 0)
        return false;
    if (radix <= 16 || radix == 20 || radix == 25 || radix == 32)
        return true;
    if (kind == CODELET_TURN_AND_LEAVE && radix % 2 == 0) // these are whole slots, unless a factor is slow
        return radix != 22 && radix != 26;
    if (families[kind].is_real)
        return radix == 24 || radix == 27;
    return kind == CODELET_PLAIN && smallest_factor(radix) == radix;
}

static Complex parameter(Function *f, int slot) {
    Value re = ir_real_parameter(f, 2 * slot);
    return (Complex){re, ir_real_parameter(f, 2 * slot + 1)};
}

static void print_load(const Printer *p, int slot) {
    if (families[p->kind].is_real)
        printf("Slot x%d = {*(const LooseVector *)(from + %d * from_leg)};\n", slot, slot);
    else if (slot < TWIDDLES)
        printf("Slot x%d = load_%s(from + %d * from_leg);\n", slot,
               p->kind == CODELET_ENTER ? "points" : "slot", slot);
    else
        printf("Slot x%d = broadcast_pair(twiddles, %d);\n", slot, slot - TWIDDLES - 1);
}

static void print_value(const Printer *p, Value value) {
    const Node *node = ir_node(p->f, value);
    printf("%s", value < 0 ? "-" : "");
    if (node->op == OP_REAL)
        printf("broadcast((Real)%LaL)", node->real);
    else if (node->op == OP_PARAMETER)
        printf("x%d.%s", (int)node->number / 2, node->number % 2 ? "im" : "re");
    else
        printf("v%d", abs(value));
}

// A sign goes on the operator: on a broadcast factor, compilers would spend instructions on it.
static void print_operation(const Printer *p, const Node *node) {
    const Value *operand = node->operand;
    const char *sign = operand[1] < 0 ? " - " : " + ";
    if (node->op == OP_FMA) {
        print_value(p, operand[2]);
        printf("%s", sign);
    }
    printf("%s(", node->op == OP_SQRT ? "square_root" : "");
    print_value(p, operand[0]);
    if (node->op != OP_SQRT) {
        printf("%s", node->op == OP_ADD ? sign : " * ");
        print_value(p, abs(operand[1]));
    }
    printf(")");
}

// Prints the value's definition, after any that it needs. Loads so come as late as they can.
static void define(Printer *p, Value value) {
    const Node *node = ir_node(p->f, value);
    if (node->op == OP_PARAMETER && !p->loaded[node->number / 2]) {
        p->loaded[node->number / 2] = true;
        print_load(p, (int)node->number / 2);
    }
    if (node->op == OP_PARAMETER || node->op == OP_REAL || p->printed[abs(value)])
        return;
    p->printed[abs(value)] = true;
    p->counts.operations++;
    p->counts.products += node->op != OP_ADD;
    for (int i = 0; node->operand[i]; i++)
        define(p, node->operand[i]);
    printf("Vector v%d = ", abs(value));
    print_operation(p, node);
    printf(";\n");
}

static void define_slot(Printer *p, Complex value) {
    define(p, value.re);
    define(p, value.im);
}

static void print_slot(const Printer *p, Complex value) {
    printf("(Slot){");
    print_value(p, value.re);
    printf(", ");
    print_value(p, value.im);
    printf("}");
}

static void print_store(Printer *p, int leg, int radix, Complex value) {
    const Family *family = &families[p->kind];
    // Of a bin and its mirror image, slots hold the lower. Interleaved points take either, so spare a sign.
    if (family->interleaved ? value.im < 0 : family->is_real && 2 * leg > radix) {
        leg = (radix - leg) % radix;
        value = conjugate(value);
    }
    define_slot(p, value);
    if (family->interleaved)
        printf("store_bins(to, to_leg, %d, %d, x%d, ", leg, radix, GAIN);
    else if (family->to_columns)
        printf("store_halves(to + %d * to_leg, upper, ", leg);
    else
        printf("store_slot(to + %d * to_leg, ", leg);
    print_slot(p, value);
    printf(");\n");
}

static void mark_live(Function *f, Value value) {
    Node *node = ir_node(f, value);
    if (node->live)
        return;
    node->live = true;
    for (int i = 0; node->operand[i]; i++)
        mark_live(f, node->operand[i]);
}

// Of each bin of real points and its mirror image, keeps the one that is ready first. The points went in as
// imaginary parts, or the butterfly would have kept the lower half, which costs more.
static void keep_half(Complex *x, int *ready, int radix) {
    for (int k = 0; k < radix; k++)
        x[k] = (Complex){x[k].im, -x[k].re};
    for (int k = 1; 2 * k < radix; k++)
        ready[ready[k] > ready[radix - k] ? k : radix - k] = NEVER;
}

// The butterfly's nodes keep their order, which is depth first. Each output is stored once it is ready.
static Radix print_butterfly(Arena *arena, CodeletKind kind, int radix) {
    const Family *family = &families[kind];
    Function *f = ir_function(arena, SKFFT_F64);
    Complex gain = parameter(f, GAIN);
    Complex x[MAX_RADIX];
    for (int k = 0; k < radix; k++) {
        x[k] = parameter(f, k);
        if (family->is_real)
            x[k] = (Complex){ZERO, x[k].re};
        if (kind == CODELET_ENTER)
            x[k] = (Complex){ir_mul(f, x[k].re, gain.re), ir_mul(f, x[k].im, gain.im)};
        if (family->twiddled && k > 0)
            x[k] = complex_mul(f, x[k], parameter(f, TWIDDLES + k));
    }
    int first = f->count;
    butterfly_forward(f, x, radix);
    int end = f->count;
    int ready[MAX_RADIX];
    for (int k = 0; k < radix; k++)
        ready[k] = (int)max64(first - 1, max64(abs(x[k].re), abs(x[k].im)));
    if (family->is_real)
        keep_half(x, ready, radix);
    for (int k = 0; k < radix; k++) {
        if (family->to_columns)
            x[k].im = ir_mul(f, x[k].im, gain.im);
        if (ready[k] != NEVER) {
            mark_live(f, x[k].re);
            mark_live(f, x[k].im);
        }
    }
    Printer p = {f, kind, ARENA_NEW(arena, bool, f->count), .loaded[GAIN] = true};
    for (Value value = first - 1; value < end; value++) {
        if (value >= first && ir_node(f, value)->live)
            define(&p, value);
        for (int k = 0; k < radix; k++)
            if (ready[k] == value)
                print_store(&p, k, radix, x[k]);
    }
    return p.counts;
}

// Returns the counts of operations.
static Radix print_codelet(Arena *arena, CodeletKind kind, int radix) {
    const Family *family = &families[kind];
    printf("INLINE void %s_%d_body(BODY_PARAMETERS) {\n", family->name, radix);
    Radix counts = print_butterfly(arena, kind, radix);
    printf("}\nCODELET(%s_%d, %s, %d, %d)\n\n", family->name, radix, family->loop, kind, radix);
    return counts;
}

static skfft_status print_codelets(void *arena) {
    Radix costs[MAX_RADIX + 1] = {0};
    printf("#include \"cpu/simd/interleaved.h\"\n\n");
    for (int radix = 1; radix <= MAX_RADIX; radix++) {
        for (CodeletKind kind = CODELET_KINDS; kind-- > 0;) {
            if (!is_wanted(kind, radix))
                continue;
            printf("#if %s(%d)\n", families[kind].condition, radix);
            Radix counts = print_codelet(arena, kind, radix);
            printf("#else\n#define %s_%d NULL\n#endif\n", families[kind].name, radix);
            if (kind == CODELET_TURN_AND_LEAVE)
                costs[radix].real_operations = counts.operations;
            if (kind == CODELET_PLAIN) {
                costs[radix].operations = counts.operations;
                costs[radix].products = counts.products;
            }
        }
    }
    printf("const Radix RADICES[MAX_RADIX + 1] = {\n");
    for (int radix = 1; radix <= MAX_RADIX; radix++)
        for (CodeletKind kind = 0; kind < CODELET_KINDS; kind++)
            if (is_wanted(kind, radix))
                printf("[%d].codelet[%d] = %s_%d,\n", radix, kind, families[kind].name, radix);
    for (int radix = 2; radix <= MAX_RADIX; radix++)
        printf("[%d].operations = %d, [%d].products = %d, [%d].real_operations = %d,\n", radix,
               costs[radix].operations, radix, costs[radix].products, radix, costs[radix].real_operations);
    printf("};\n");
    return SKFFT_OK;
}

static skfft_status print_steps(void *arena) {
    static const char *const names[] = {[STEP_MULTIPLY] = "multiply",
                                        [STEP_SCALE] = "scale",
                                        [STEP_CONJUGATE] = "conjugate",
                                        [STEP_POWER] = "power",
                                        [STEP_MAGNITUDE] = "magnitude"};
    printf("#pragma once\n#include \"cpu/simd/vector.h\"\n");
    for (StepKind kind = 0; kind <= STEP_MAGNITUDE; kind++) {
        if (!names[kind])
            continue;
        Function *f = ir_function(arena, SKFFT_F64);
        Complex value = parameter(f, 0);
        value = step_apply(f, kind, value, parameter(f, 1));
        Printer p = {f, .printed = ARENA_NEW(arena, bool, f->count), .loaded = {true, true}};
        printf("\nINLINE Slot step_%s(Slot x0, Slot x1) {\n(void)x1;\n", names[kind]);
        define_slot(&p, value);
        printf("return ");
        print_slot(&p, value);
        printf(";\n}\n");
    }
    return SKFFT_OK;
}

int main(int argc, char **argv) {
    if (argc != 3 || !freopen(argv[2], "w", stdout)) {
        fprintf(stderr, "usage: %s codelets|steps WRITABLE_FILE\n", argv[0]);
        return EXIT_FAILURE;
    }
    Arena arena = {0};
    skfft_status status = arena_run(&arena, strcmp(argv[1], "steps") ? print_codelets : print_steps, &arena);
    arena_release(&arena);
    return status == SKFFT_OK && fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
