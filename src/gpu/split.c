// Where to cut a job into passes. The axes are lined up, fastest first, and each pass takes the
// next stretch of their factors, so a pass may end in the middle of an axis.
#include "gpu/pass.h"
#include "math/integer.h"

#include <math.h>
#include <stdlib.h>

// Pass lengths to try, as multiples of an even share. Early passes have contiguous data and need no
// columns, so they can be the longer. With more than two passes, the first two try only the first few,
// and the others take an even share.
static const double SHARES[] = {1, 4, 0.5, 2, 8, 16, 0.25};
enum { SHARE_COUNT = sizeof SHARES / sizeof *SHARES, SHARES_OF_MANY_PASSES = 3 };

typedef struct {
    const Job *job;
    int axes[MAX_AXES]; // the transformed ones, in line
    int axis_count;
    int pass_count;
    int64_t longest;
    int64_t lengths[MAX_SPLIT];
    void (*visit)(void *, const Split *);
    void *context;
} Cutter;

// The real axis leads, because the first pass is the one that can halve the data.
static void line_up(Cutter *c) {
    const Job *job = c->job;
    const int64_t *stride = (job->kind == JOB_BACKWARD ? &job->out : &job->in)->view.stride;
    for (int axis = job->rank - 1; axis >= 0; axis--) {
        if (!(job->transformed >> axis & 1) || job->length[axis] == 1)
            continue;
        int i = c->axis_count++;
        for (; i > 0 && c->axes[i - 1] != job->real_axis &&
               (axis == job->real_axis || llabs(stride[axis]) < llabs(stride[c->axes[i - 1]]));
             i--)
            c->axes[i] = c->axes[i - 1];
        c->axes[i] = axis;
    }
}

// Makes the pieces of one axis, given the length of it that each pass takes.
static void add_axis(Split *split, const Job *job, int axis, const int64_t *length_in_pass) {
    int64_t done = 1;
    int64_t stored = 1;
    for (int pass = 0; pass <= NEVER; pass++) {
        int64_t length = length_in_pass[pass];
        if (length <= 1)
            continue;
        bool halved = axis == job->real_axis && done == 1;
        if (halved)
            split->halved = split->piece_count;
        split->pieces[split->piece_count++] =
            (Piece){axis, pass, length, {job->length[axis] / done / length, stored, done}};
        done *= length;
        stored *= halved ? length / 2 + 1 : length;
    }
}

// Turns the lengths of the passes into pieces.
static void finish(const Cutter *c) {
    int64_t length[MAX_AXES][NEVER + 1] = {{0}};
    for (int axis = 0; axis < c->job->rank; axis++)
        length[axis][NEVER] = c->job->length[axis];
    for (int pass = 0; pass < c->pass_count; pass++) {
        int64_t wanted = c->lengths[pass];
        for (int i = 0; i < c->axis_count; i++) {
            int64_t *of_axis = length[c->axes[i]];
            of_axis[pass] = min64(wanted, of_axis[NEVER]);
            of_axis[NEVER] /= of_axis[pass];
            wanted /= of_axis[pass];
        }
    }
    Split split = {.pass_count = c->pass_count, .halved = -1};
    for (int axis = 0; axis < c->job->rank; axis++)
        add_axis(&split, c->job, axis, length[axis]);
    c->visit(c->context, &split);
}

static double distance(int64_t length, double target) {
    return fmax((double)length / target, target / (double)length);
}

// The divisor of n, times `whole`, that is nearest to the target; or `best` if that is nearer.
static int64_t nearest_divisor(int64_t n, int64_t whole, int64_t longest, double target, int64_t best) {
    if (whole > longest)
        return best;
    if (n == 1)
        return whole > 1 && (!best || distance(whole, target) < distance(best, target)) ? whole : best;
    int64_t p = smallest_factor(n);
    int powers = 0;
    for (; n % p == 0; n /= p)
        powers++;
    for (; powers >= 0; powers--, whole *= p)
        best = nearest_divisor(n, whole, longest, target, best);
    return best;
}

static int add_option(int64_t *options, int count, int64_t length) {
    for (int i = 0; i < count; i++)
        if (options[i] == length)
            return count;
    options[count] = length;
    return count + (length > 1);
}

// The lengths worth trying for the next pass, when the first `done` points of the line are taken.
static int list_options(const Cutter *c, int64_t done, double share, int shares, int64_t *options) {
    int count = 0;
    for (int s = 0; s < shares; s++) {
        int64_t best = 0;
        int64_t whole = 1;
        int64_t skip = done;
        for (int i = 0; i < c->axis_count; i++) {
            int64_t length = c->job->length[c->axes[i]];
            int64_t left = max64(1, length / skip);
            skip = max64(1, skip / length);
            best = nearest_divisor(left, whole, c->longest, share * SHARES[s], best);
            whole *= left;
            if (whole <= c->longest)
                count = add_option(options, count, whole);
        }
        count = add_option(options, count, best);
    }
    return count;
}

static void cut(Cutter *c, int pass, int64_t done, int64_t left) {
    int passes_left = c->pass_count - pass;
    if ((double)left > pow((double)c->longest, passes_left))
        return;
    if (passes_left == 1) {
        c->lengths[pass] = left;
        finish(c);
        return;
    }
    int64_t options[SHARE_COUNT + MAX_AXES + 1];
    int shares = c->pass_count == 2 ? SHARE_COUNT : pass < 2 ? SHARES_OF_MANY_PASSES : 1;
    int count = list_options(c, done, pow((double)left, 1.0 / passes_left), shares, options);
    for (int i = 0; i < count; i++) {
        c->lengths[pass] = options[i];
        if (options[i] < left)
            cut(c, pass + 1, done * options[i], left / options[i]);
    }
}

int64_t transform_points(const Job *job) {
    int64_t points = 1;
    for (int axis = 0; axis < job->rank; axis++)
        points *= job->transformed >> axis & 1 ? job->length[axis] : 1;
    return points;
}

void each_split(const Job *job, int pass_count, int64_t longest, void (*visit)(void *, const Split *),
                void *context) {
    Cutter c = {.job = job, .pass_count = pass_count, .longest = longest, .visit = visit, .context = context};
    line_up(&c);
    cut(&c, 0, 1, transform_points(job));
}
