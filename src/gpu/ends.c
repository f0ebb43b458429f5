// From a place in a pass to global memory, by way of the mirror of a real transform.
//
// A real transform computes the half of its spectrum in which one digit is low, and stores the half
// in which the real axis is low. A point of the one is a point of the other, or the conjugate of the
// point at its negative index, so the two meet without a pass or a stage of their own.
#include "gpu/generator.h"

// In a shorter run, too much of what is fetched ahead would lie beyond its ends.
enum { DENSE_BYTES = 4096 };

// The indices, of pieces or of axes, that are negated together.
typedef struct {
    int64_t length[MAX_PIECES]; // or 0 for one that is not negated
    int real;                   // the one that is stored as a half
    bool alone;                 // no other is negated
    bool holds_digit;           // the halved digit is its lowest
    Value own_image;            // the digit is its own negative, so the mirror image is computed too
} Symmetry;

typedef struct {
    Place direct, mirrored;
    Value is_low;  // the real index is in the stored half
    Value on_edge; // it is its own negative
} Images;

Value negative_index(Function *f, Value index, int64_t length) {
    Value at_zero = ir_below(f, index, 1);
    Value negative = ir_affine(f, index, -1, length);
    return ir_select(f, at_zero, ir_integer(f, 0), negative);
}

static Value is_own_negative(Function *f, Value index, int64_t length) {
    Value at_zero = ir_below(f, index, 1);
    return length % 2 ? at_zero : ir_or(f, at_zero, ir_equals(f, index, length / 2));
}

static Symmetry symmetry_of(Function *f, const Site *site, Mirror mirror, const Place *place) {
    const Pass *pass = site->pass;
    const Split *split = &pass->split;
    bool by_axes = mirror == MIRROR_AXES;
    Symmetry s = {.real = by_axes ? pass->job->real_axis : split->halved, .alone = true};
    for (int i = 0; i < split->piece_count; i++) {
        const Piece *piece = &split->pieces[i];
        if (by_axes ? piece->pass == NEVER : !transforms(pass, i))
            continue;
        int index = by_axes ? piece->axis : i;
        s.length[index] = by_axes ? pass->job->length[index] : piece->length;
        s.alone &= index == s.real;
    }
    const Digit *digit = &site->tile->digits[0];
    s.holds_digit = by_axes || digit->piece == split->halved;
    s.own_image = by_axes
                      ? is_own_negative(f, place->index[split->halved], split->pieces[split->halved].length)
                      : is_own_negative(f, place->halved_digit, digit->size);
    return s;
}

static Images reflect(Function *f, const Symmetry *s, const Place *place) {
    Value index = place->index[s->real];
    Value low = ir_below(f, index, s->length[s->real] / 2 + 1);
    Images images = {*place, *place, low, is_own_negative(f, index, s->length[s->real])};
    // On the edge, an index and its negative are both in the stored half.
    Value high = s->holds_digit ? ir_not(f, low) : ir_or(f, ir_not(f, low), images.on_edge);
    images.direct.live = ir_and(f, place->live, low);
    images.mirrored.live = ir_and(f, place->live, high);
    for (int i = 0; i < MAX_PIECES; i++)
        if (s->length[i])
            images.mirrored.index[i] = negative_index(f, place->index[i], s->length[i]);
    return images;
}

// Renumbers a place by axes.
static Place join_pieces(Function *f, const Site *site, const End *end, const Place *place) {
    const Split *split = &site->pass->split;
    Place joined = {.live = place->live};
    for (int axis = 0; axis < site->pass->job->rank; axis++)
        joined.index[axis] = ir_integer(f, 0);
    for (int i = 0; i < split->piece_count; i++) {
        const Piece *piece = &split->pieces[i];
        Value index = place->index[i];
        if (site->ring_offset && end->domain == DOMAIN_MIDDLE)
            index = ir_term(f, site->group_origin[i], -1, index);
        joined.index[piece->axis] = ir_term(f, index, piece->weight[end->domain], joined.index[piece->axis]);
    }
    return joined;
}

static Point to_point(const Place *by_axes) {
    Point point = {.live = by_axes->live};
    for (int axis = 0; axis < MAX_AXES; axis++)
        point.index[axis] = by_axes->index[axis];
    return point;
}

// The one or two points in memory that stand for a place, and the symmetry that relates them.
typedef struct {
    Point direct, mirrored;
    Symmetry symmetry;
    Value is_low, on_edge;
} Target;

// The bytes that a pass's pieces cover without a gap.
static int64_t dense_bytes(const Pass *pass, const End *end) {
    int64_t bytes = element_bytes(&end->side->view);
    for (int64_t before = 0; bytes != before;) {
        before = bytes;
        for (int i = 0; i < pass->split.piece_count; i++)
            bytes *= end->stride[i] == bytes ? pass->extent[i] : 1;
    }
    return bytes;
}

// What passes through a kernel only once must not push what it hands over out of L2. Elsewhere such
// hints gain nothing, and they cost up to a tenth where blocks share sectors. There, it pays to fetch the
// next block's columns with this one's, in the same burst.
static Space space_of(const Generator *g, const Pass *pass, const End *end) {
    if (end->is_handover)
        return SPACE_HANDOVER;
    if (relays(pass) && end != &pass->turn)
        return SPACE_STREAM;
    bool fetches_ahead = g->schedule->limits.target >= 90 && end == &pass->load;
    return fetches_ahead && dense_bytes(pass, end) >= DENSE_BYTES ? SPACE_DENSE : SPACE_GLOBAL;
}

static Target aim(Generator *g, const Site *site, const End *end, const Place *place) {
    Function *f = g->port.f;
    g->view = &end->side->view;
    g->space = space_of(g, site->pass, end);
    g->ring_offset = end->domain == DOMAIN_MIDDLE ? site->ring_offset : NONE;
    Place joined = join_pieces(f, site, end, place);
    if (end->mirror == MIRROR_NONE)
        return (Target){.direct = to_point(&joined), .mirrored.live = NO, .symmetry.own_image = NO};
    Symmetry symmetry = symmetry_of(f, site, end->mirror, place);
    Images images = reflect(f, &symmetry, end->mirror == MIRROR_AXES ? &joined : place);
    if (end->mirror == MIRROR_PIECES) {
        images.direct = join_pieces(f, site, end, &images.direct);
        images.mirrored = join_pieces(f, site, end, &images.mirrored);
    }
    return (Target){to_point(&images.direct), to_point(&images.mirrored), symmetry, images.is_low,
                    images.on_edge};
}

// A multiplier costs more than a choice of indices, so where threads differ in the one image that they
// take, the direct point stands for either. Where the returned condition fails, its value is conjugated.
static Value merge_images(Function *f, const End *end, Target *target) {
    Point *direct = &target->direct;
    Point *mirrored = &target->mirrored;
    if (direct->live == NO || mirrored->live == NO || !target->symmetry.holds_digit ||
        !has_step(end->side, STEP_MULTIPLY))
        return YES;
    for (int axis = 0; axis < MAX_AXES; axis++)
        direct->index[axis] = ir_select(f, target->is_low, direct->index[axis], mirrored->index[axis]);
    direct->live = ir_or(f, direct->live, mirrored->live);
    mirrored->live = NO;
    return target->is_low;
}

// On the edge only the Hermitian part of the spectrum counts. Where the halved digit is on the real
// axis, the last butterfly drops the rest; it is dropped here too if it may be anything at all.
Complex load_at(Generator *g, const Site *site, const End *end, const Place *place) {
    Function *f = g->port.f;
    Target target = aim(g, site, end, place);
    Value is_direct = merge_images(f, end, &target);
    Complex value = conjugate_unless(f, is_direct, side_load(&g->port, end->side, &target.direct));
    if (end->mirror == MIRROR_NONE)
        return value;
    value = complex_add(f, value, conjugate(side_load(&g->port, end->side, &target.mirrored)));
    if (target.symmetry.alone)
        value.im = ir_select(f, target.on_edge, ZERO, value.im);
    if (target.symmetry.holds_digit)
        return value;
    Value one = ir_real(f, 1);
    return complex_scale(f, value, ir_select(f, target.on_edge, ir_real(f, 0.5), one));
}

void store_at(Generator *g, const Site *site, const Place *place, Complex value) {
    Function *f = g->port.f;
    const End *end = &site->pass->store;
    Target target = aim(g, site, end, place);
    target.mirrored.live = ir_and(f, target.mirrored.live, ir_not(f, target.symmetry.own_image));
    Value is_direct = merge_images(f, end, &target);
    side_store(&g->port, end->side, &target.direct, conjugate_unless(f, is_direct, value));
    side_store(&g->port, end->side, &target.mirrored, conjugate(value));
}
