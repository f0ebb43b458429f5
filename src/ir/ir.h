// A small typed SSA form. Building an operation folds it and shares it with an equal one, so
// generators can be naive: known zeros, unused results and constant indices all vanish.
#pragma once
#include "support/text.h"

// A node's number. For a real, the negative number is its negation, which so costs nothing.
typedef int Value;
enum { NONE, ZERO, NO, YES }; // no value; the real zero; the two truths

// Integers have no width: each knows its range, and printers choose a width that holds it.
typedef enum { TYPE_VOID, TYPE_BOOL, TYPE_INT, TYPE_REAL } Type;

// a, b, c and d are the operands, and n is the node's number field.
typedef enum {
    // Reals
    OP_REAL, // a constant; n holds its bits as a double
    OP_ADD,  // a + b
    OP_MUL,  // a * b
    OP_FMA,  // a * b + c
    OP_SQRT,
    // Integers and truths
    OP_INTEGER,  // n
    OP_OFFSET,   // a + n
    OP_TERM,     // a * n + b, where b may be absent
    OP_PRODUCT,  // a * b
    OP_QUOTIENT, // a / n, with a >= 0
    OP_WITHIN,   // a, wherever it is known to be in [0, n)
    OP_TRUTH,    // n
    OP_BELOW,    // a < n
    OP_AND,
    OP_NOT,
    // Any type
    OP_SELECT,    // a ? b : c
    OP_PARAMETER, // number n
    // The GPU's geometry
    OP_THREAD,
    OP_BLOCK,
    OP_RANK,   // of this block in its cluster
    OP_SHARED, // the address of shared memory
    OP_REMOTE, // shared address a in the block of rank b
    // Reads, which are never shared but go if unused
    OP_LOAD,      // from address a if b, else zero; gives the real part
    OP_IMAGINARY, // of load a
    // Effects
    OP_STORE,          // c and d to address a, if b
    OP_IF,             // skip to the matching end unless a
    OP_END,            // of the `if` that is node n
    OP_BARRIER,        // for the block
    OP_CLUSTER_ARRIVE, // n says whether it releases the accesses to this block's shared memory
    OP_CLUSTER_WAIT,
    OP_MAILBOX,    // make a mailbox at a
    OP_EXPECT,     // it is to receive b bytes
    OP_SEND,       // c, and d if any, to remote address a, counted by remote mailbox b
    OP_RECEIVE,    // wait until the mailbox at a is full
    OP_TICKET,     // increment the counter at a, and give its old value
    OP_SIGNAL,     // increment the counter at a, releasing this block's writes
    OP_AWAIT,      // wait until the counter at a reaches b, acquiring the signallers' writes
    OP_GRID_START, // let the next kernel start, and wait for the previous one to finish
    OP_COUNT,
} Op;

typedef enum {
    SPACE_SHARED,
    SPACE_CLUSTER,  // shared, of any block of the cluster
    SPACE_STREAM,   // global, touched once
    SPACE_GLOBAL,   // global, with neighbours that are touched soon after
    SPACE_DENSE,    // global, in a long run that this block and its neighbours read whole
    SPACE_HANDOVER, // global, passed between blocks through L2
    SPACE_CONSTANT, // global, never written
    SPACE_CALLBACK, // global, reached only by a caller's function
} Space;

// How a load or store meets memory. The default type is a 32-bit integer.
typedef struct {
    Space space;
    skfft_type type;
    bool is_complex;
    short origin_parameter, info_parameter; // what a callback is told
} Access;

typedef struct {
    int64_t low, high; // both included
} Range;

// It fills one cache line: a warm plan spends most of its time on nodes.
typedef struct {
    Op op : 8;
    Type type : 8;
    bool closed; // made inside an `if` that has ended, so no longer usable
    bool live;   // after ir_mark_live
    Value twin;  // the previous node with the same hash
    Value operand[4];
    int64_t number;
    Range range;
    union {
        long double real; // of OP_REAL
        Access access;    // of OP_LOAD and OP_STORE
    };
} Node;

// Straight-line code with nested ifs. Nodes are in program order.
typedef struct {
    Arena *arena;
    skfft_type precision; // of every real
    bool has_one_pipe;    // for all arithmetic, so that an addition is no cheaper than a multiply-add
    Node *nodes;
    int count, capacity;
    Value *buckets;
} Function;

Function *ir_function(Arena *arena, skfft_type precision);
// Makes room for so many more nodes at once, which spares copying them as they grow.
void ir_reserve(Function *f, int count);
static inline Node *ir_node(const Function *f, Value value) {
    return &f->nodes[value < 0 ? -value : value];
}
// Appends the node as it is, or returns an equal one.
Value ir_emit(Function *f, Node node);
// A value that the code is given: a parameter, or the thread's place.
Value ir_given(Function *f, Op op, int64_t number, Range range);
// Marks the effects and all that they use.
void ir_mark_live(Function *f);

// Reals (real.c). Constants are positive, and in arithmetic only operand b is ever negated.
static inline bool is_zero(Value a) {
    return a == ZERO || a == -ZERO;
}
Value ir_real(Function *f, long double constant);
Value ir_add(Function *f, Value a, Value b);
Value ir_mul(Function *f, Value a, Value b);
Value ir_real_parameter(Function *f, int number);
Value ir_sqrt(Function *f, Value a);

typedef struct {
    Value re, im;
} Complex;

Complex complex_add(Function *f, Complex a, Complex b);
Complex complex_sub(Function *f, Complex a, Complex b);
// a and b become a + b and a - b.
void complex_add_and_sub(Function *f, Complex *a, Complex *b);
Complex complex_mul(Function *f, Complex a, Complex b);
Complex complex_scale(Function *f, Complex a, Value factor);
static inline Complex conjugate(Complex a) {
    return (Complex){a.re, -a.im};
}

// Integers (index.c), kept as sorted sums of terms with the constant outermost.
Value ir_integer(Function *f, int64_t n);
Value ir_affine(Function *f, Value a, int64_t scale, int64_t offset);
Value ir_term(Function *f, Value a, int64_t scale, Value b); // a * scale + b
Value ir_product(Function *f, Value a, Value b);
Value ir_quotient(Function *f, Value a, int64_t divisor);
// The quotient rounded down, of an integer of either sign.
Value ir_floor(Function *f, Value a, int64_t divisor);
Value ir_remainder(Function *f, Value a, int64_t divisor);
// A copy of a for use only where 0 <= a < bound, so that more folds there.
Value ir_within(Function *f, Value a, int64_t bound);
// Returns a without its constant, which goes to *offset. A constant leaves NONE.
Value ir_split_offset(const Function *f, Value a, int64_t *offset);

// Truths and control (logic.c)
Value ir_below(Function *f, Value a, int64_t bound);
Value ir_equals(Function *f, Value a, int64_t n);
Value ir_and(Function *f, Value a, Value b);
Value ir_or(Function *f, Value a, Value b);
Value ir_not(Function *f, Value a);
Value ir_select(Function *f, Value condition, Value a, Value b);
Complex conjugate_unless(Function *f, Value condition, Complex a);
// Keeps the constant outermost, so that choices which differ only by one share a register.
Value ir_select_index(Function *f, Value condition, Value a, Value b);
// What the integer a is where the condition holds.
Value ir_where(Function *f, Value condition, Value a);
Value ir_if(Function *f, Value condition); // returns what ir_end needs
void ir_end(Function *f, Value start);

// Memory (memory.c)
Complex ir_load(Function *f, Access access, Value address, Value condition);
void ir_store(Function *f, Access access, Value address, Value condition, Complex value);
Value ir_effect(Function *f, Op op, Value a, Value b);
