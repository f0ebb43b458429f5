// A CPU schedule is a tree of passes. Each transforms some lines of plain arrays, by itself or through
// its children, and each kind has a file of its own.
#pragma once
#include "cpu/instruction_set.h"
#include "math/integer.h"
#include "support/text.h"

enum {
    // What we count on having. Sizes are not detected, so a plan is the same on every such processor.
    L1_BYTES = 32 << 10,
    L2_BYTES = 512 << 10,
    PREFETCHED_BYTES = 8 * L2_BYTES,      // columns that span more than this are worth prefetching
    PREFETCHED_SLAB_BYTES = L2_BYTES / 4, // the cache must hold both sides of a slab and of the next
    UNCACHED_BYTES = 16 << 20,            // a job this large comes from main memory
    STREAMED_BYTES = 32 << 20,            // output this large would not be in any cache when it is next read
    LARGEST_FAST_FACTOR = 13,             // lengths with none above this are never faster as convolutions
    // A thread must have this much data to earn the microsecond or two that it takes to start.
    BYTES_PER_THREAD = 64 << 10,
    // Threads that split one transform pass its data between their caches, which must be earned too.
    SPLIT_TRANSFORM_BYTES = 512 << 10,
    // These keep the work area under the promised 64 MiB, unless single transforms need more: the
    // scratch of all threads beyond two, and that of each level which takes several transforms at once.
    SHARED_SCRATCH_LIMIT = 24 << 20,
    GROUP_SCRATCH_LIMIT = 8 << 20,
};

// copy_call() lists these fields.
typedef struct {
    const char *in;
    char *out;
    char *scratch; // aligned to a cache line
    int64_t lines; // at most as many as were planned for
    double gain;
    bool inverse; // always, in a backward real transform
    Ahead *ahead; // what to prefetch meanwhile, if anything
} Call;

typedef struct Pass Pass;
typedef struct {
    const char *name;
    void (*run)(const Pass *pass, const Call *call);
    skfft_status (*fill)(Pass *pass, HostDft *dft); // its table
} PassKind;

// Each kind's own struct starts with this.
struct Pass {
    const PassKind *kind;
    const Kernels *kernels;
    int point_bytes;
    int64_t length;            // of the lines, or of the loop
    int64_t lines;             // the most that a pass over rows takes in one call
    const struct Lanes *lanes; // if it has any
    Pass *children[2];
    int threads;
    double cost; // estimated cycles for a call
    size_t scratch_bytes, table_bytes;
    char *table;
};

typedef struct {
    Arena *arena;
    const InstructionSet *set;
    skfft_type precision;
    int point_bytes;
    int64_t job_bytes; // of its data, which tells where that will be found
} Planner;

typedef enum { COMPLEX, REAL_FORWARD, REAL_BACKWARD } Form;

typedef struct Matrix Matrix; // to multiply real lines by, in place of the DFT

// An axis, with its steps in bytes.
typedef struct {
    int64_t length;
    ptrdiff_t in, out;
} Axis;

// One-dimensional transforms: either rows, whose points are contiguous, or columns, whose lines
// are. A real line's length is that of its signal.
typedef struct {
    Form form;
    Axis points, lines;
    bool in_place; // perhaps
    int threads;   // for within a line
    Matrix *matrix;
} Lines;

// Transforms over several axes, which run from the outermost to a contiguous one. The last
// of those transformed is the real one.
typedef struct {
    Form form;
    int rank;
    Axis axes[MAX_AXES + 1];
    unsigned transformed;
    // On each transformed axis, how many leading inputs can be other than zero, and outputs are wanted.
    int64_t given[MAX_AXES + 1], wanted[MAX_AXES + 1];
    int variable; // the batch axis whose length is the call's `lines`, or -1
    bool in_place;
    bool may_destroy; // the input
    int threads;
    Matrix *matrix;
} Shape;

// Field by field: wider loads would wait for the stores that have just made the call to reach the cache.
static inline Call copy_call(const Call *call) {
    return (Call){call->in, call->out, call->scratch, call->lines, call->gain, call->inverse, call->ahead};
}

static inline void run_pass(const Pass *pass, const Call *call) {
    pass->kind->run(pass, call);
}

// The bytes of a row on each side.
static inline Axis row_bytes(Lines rows) {
    int64_t n = rows.points.length;
    return (Axis){n, (rows.form == REAL_BACKWARD ? n / 2 + 1 : n) * rows.points.in,
                  (rows.form == REAL_FORWARD ? n / 2 + 1 : n) * rows.points.out};
}

static inline Gain entry_gain(const Call *call) {
    return (Gain){call->gain, call->inverse ? -call->gain : call->gain};
}

static inline Gain exit_gain(const Call *call) {
    return (Gain){1, call->inverse ? -1 : 1};
}

static inline size_t whole_lines(int64_t bytes) {
    return round_up(bytes, CACHE_LINE);
}

// Between the scratch of one thread and the next one's. A core prefetches several tiles past the end of
// those that it walks, and would keep taking them from its neighbour.
static inline size_t worker_pitch(size_t bytes) {
    return bytes + min64((int64_t)bytes, L2_BYTES);
}

static inline size_t team_scratch(int threads, size_t bytes_each) {
    return (threads - 1) * worker_pitch(bytes_each) + bytes_each;
}

static inline const Kernels *kernels_of(const Planner *planner, const InstructionSet *set) {
    return planner->precision == SKFFT_F64 ? set->f64 : set->f32;
}

static inline skfft_type precision_of(const Kernels *kernels) {
    return kernels->slot_bytes / kernels->lanes == 2 * sizeof(double) ? SKFFT_F64 : SKFFT_F32;
}

static inline int point_bytes(const Kernels *kernels) {
    return kernels->slot_bytes / kernels->lanes;
}

// pass.c
// With no kernels, the pass gets the widest.
void *new_pass(const Planner *planner, size_t size, const PassKind *kind, const Kernels *kernels,
               int64_t length);
#define NEW_PASS(planner, Type, ...) ((Type *)new_pass(planner, sizeof(Type), __VA_ARGS__))
Pass *cheaper(Pass *a, Pass *b); // either may be NULL
int threads_for(int64_t bytes, int most);
int threads_within(int64_t transform_bytes, int most);
int affordable_threads(size_t scratch_each, int most);
// exp(-2 pi i rows(row) columns(column) / order), as interleaved points.
skfft_status fill_roots(const Kernels *kernels, void *points, int64_t order, Progression rows,
                        Progression columns);
// The same in slots, ordered by vector of columns and then by row. The last vector is clamped.
skfft_status fill_root_slots(const Kernels *kernels, char *slots, int64_t order, Progression rows,
                             Progression columns);
int most_threads(const Pass *pass); // anywhere in its tree
size_t tree_table_bytes(const Pass *pass);
skfft_status fill_tree(Pass *pass, char *tables, HostDft *dft);
void describe_tree(const Pass *pass, int depth, Text *text);

// The planners. Those that take kernels, and those for primes, return NULL where they do not apply.
Pass *plan_axes(const Planner *planner, Shape shape);
Pass *plan_lines(const Planner *planner, Lines lines);
Pass *plan_batch(const Planner *planner, Lines rows, Pass *child);
Pass *plan_row(const Planner *planner, Form form, int64_t length, bool in_place, int threads); // one, forward
Pass *plan_columns(const Planner *planner, const Kernels *kernels, Lines lines);
// `width` columns that fill their rows, for calls with that many lines.
Pass *plan_packed_columns(const Planner *planner, const Kernels *kernels, int64_t length, int64_t width,
                          int threads);
Pass *plan_tall(const Planner *planner, const Kernels *kernels, int64_t length, int64_t width, int64_t piles,
                int threads);
Pass *plan_across(const Planner *planner, const Kernels *kernels, Lines lines);
Pass *plan_real_columns(const Planner *planner, const Kernels *kernels, Lines lines);
Pass *plan_short_rows(const Planner *planner, const Kernels *kernels, Lines lines);
Pass *plan_short_turn(const Planner *planner, const Kernels *kernels, Lines lines);
Pass *plan_short_columns(const Planner *planner, const Kernels *kernels, Lines lines, Pass *narrow);
Pass *plan_turn(const Planner *planner, const Kernels *kernels, Lines lines);
Pass *plan_four_step(const Planner *planner, const Kernels *kernels, Lines lines);
Pass *plan_even_real(const Planner *planner, const Kernels *kernels, Lines lines);
Pass *plan_odd_real(const Planner *planner, Lines lines);
Pass *plan_rader(const Planner *planner, Lines lines);
Pass *plan_bluestein(const Planner *planner, Lines lines);
Pass *plan_product(const Planner *planner, Lines lines);
// NULL for many real columns in place, which come only from blocks and so suit a tile.
Pass *plan_transposed(const Planner *planner, Lines lines);
int64_t fast_length(int64_t at_least);
// How many of a batch of transforms to take at a time.
int64_t slab_lines(const Planner *planner, int64_t bytes_each, int64_t count, bool are_interleaved);

// Runs the child for every index of the outer axes, on at most `most` of the last axis at a time.
// Threads share that axis in multiples of `grain`.
typedef struct {
    int rank;
    Axis axes[MAX_AXES];
    int variable; // the axis whose length is `multiple` times the call's lines, or -1
    int64_t multiple;
    int64_t grain, most;
    int threads;
    Ahead next; // for the child's next call, but for its address; no rows if that is not worth it
} Loop;

// How many of the loop's threads it can keep busy, each with the scratch that this child needs.
int loop_threads(const Loop *loop, const Pass *child);
Pass *plan_loop(const Planner *planner, Loop loop, Pass *child);
// A loop keeps the threads, unless a child that takes them itself keeps more of them busy. That may be NULL.
Pass *loop_or_child(const Planner *planner, Loop loop, Pass *serial, Pass *threaded);
