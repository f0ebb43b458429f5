#include "problem/layout.h"

#include "math/integer.h"

#include <stdlib.h>

// Deciding overlap is a knapsack problem. Nested and two-way interleaved layouts take a few steps
// each, and this many take a millisecond or two.
enum { SEARCH_STEPS = 1 << 15 };

typedef struct {
    int64_t extent, stride;
    int64_t reach;   // the farthest that the finer axes move together
    int64_t grain;   // this axis and the finer ones move in multiples of this
    int64_t period;  // the finer axes can only make up for one move in this many
    int64_t inverse; // of stride / grain, modulo the period
} SearchAxis;

// Two elements collide if moves along the axes, not all zero, add up to nothing.
typedef struct {
    int rank, steps;
    SearchAxis axes[SKFFT_MAX_RANK + 1]; // largest stride first; one walks an element's bytes
} Search;

Span layout_span(const Layout *layout) {
    Span span = {0, layout->element_bytes};
    for (int i = 0; i < layout->rank; i++) {
        int64_t far = (layout->extent[i] - 1) * layout->stride[i];
        *(far < 0 ? &span.low : &span.high) += far;
    }
    return span;
}

static int64_t floor_div(int64_t a, int64_t b) {
    return (a - floor_mod(a, b)) / b;
}

static int64_t inverse_mod(int64_t a, int64_t modulus) {
    a %= modulus;
    if (a <= 1)
        return a;
    return modulus - (int64_t)(__extension__(__int128) inverse_mod(modulus, a) * modulus / a);
}

static void insert_axis(Search *search, int64_t extent, int64_t stride) {
    if (extent == 1)
        return;
    int at = search->rank++;
    for (; at > 0 && search->axes[at - 1].stride < stride; at--)
        search->axes[at] = search->axes[at - 1];
    search->axes[at] = (SearchAxis){.extent = extent, .stride = stride};
}

static void prepare(Search *search) {
    int64_t reach = 0;
    int64_t finer_grain = 0;
    for (int i = search->rank - 1; i >= 0; i--) {
        SearchAxis *axis = &search->axes[i];
        axis->reach = reach;
        axis->grain = gcd(axis->stride, finer_grain);
        axis->period = max64(1, finer_grain / axis->grain);
        axis->inverse = inverse_mod(axis->stride / axis->grain, axis->period);
        reach += (axis->extent - 1) * axis->stride;
        finer_grain = axis->grain;
    }
}

// Whether the axes from `first` on can move by `distance`, with or without moving forward on `first`.
static bool can_move(Search *search, int first, int64_t distance, bool must_advance) {
    if (first == search->rank)
        return distance == 0;
    const SearchAxis *axis = &search->axes[first];
    int64_t least = must_advance ? 1 : 1 - axis->extent;
    least = max64(least, -floor_div(axis->reach - distance, axis->stride));
    int64_t most = min64(axis->extent - 1, floor_div(axis->reach + distance, axis->stride));
    int64_t residue = multiply_mod(distance / axis->grain, axis->inverse, axis->period);
    int64_t move = least + floor_mod(residue - least, axis->period);
    for (; move <= most && ++search->steps < SEARCH_STEPS; move += axis->period)
        if (can_move(search, first + 1, distance - move * axis->stride, false))
            return true;
    return false;
}

Overlap layout_overlap(const Layout *layout) {
    Search search = {0};
    int64_t grain = 0;
    for (int i = 0; i < layout->rank; i++) {
        if (layout->extent[i] == 1)
            continue;
        if (layout->stride[i] == 0)
            return OVERLAPPING;
        insert_axis(&search, layout->extent[i], llabs(layout->stride[i]));
        grain = gcd(llabs(layout->stride[i]), grain);
    }
    if (grain == 0)
        return DISTINCT;
    insert_axis(&search, ceil_div(layout->element_bytes, grain), grain);
    prepare(&search);
    for (int first = 0; first < search.rank; first++)
        if (can_move(&search, first, 0, true))
            return OVERLAPPING;
    return search.steps < SEARCH_STEPS ? DISTINCT : TOO_TANGLED_TO_TELL;
}

// Axes that step alike in both arrays make one layout, whose element covers the other axes.
bool layouts_coincide(const Layout *a, const Layout *b, unsigned piece_axes) {
    Layout both = {.rank = a->rank};
    Layout rest_of_a = *a;
    Layout rest_of_b = *b;
    for (int i = 0; i < a->rank; i++) {
        both.extent[i] = 1;
        if (a->stride[i] == b->stride[i] || min64(a->extent[i], b->extent[i]) == 1) {
            both.extent[i] = max64(a->extent[i], b->extent[i]);
            both.stride[i] = a->extent[i] > 1 ? a->stride[i] : b->stride[i];
            rest_of_a.extent[i] = rest_of_b.extent[i] = 1;
        } else if (!(piece_axes >> i & 1)) {
            return false;
        }
    }
    Span span_a = layout_span(&rest_of_a);
    Span span_b = layout_span(&rest_of_b);
    both.element_bytes = max64(span_a.high, span_b.high) - min64(span_a.low, span_b.low);
    return layout_overlap(&both) == DISTINCT;
}
