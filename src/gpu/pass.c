// What each pass of a split reads and writes.
#include "gpu/pass.h"

#include "math/integer.h"

#include <stdlib.h>

// Long rows of scratch are padded to whole sectors, so that a tile of columns shares none.
enum { PITCH_BYTES = 32, PADDED_FROM = 32 };

static bool continues_axis(const Split *split, int piece) {
    return piece > 0 && piece < split->piece_count &&
           split->pieces[piece - 1].axis == split->pieces[piece].axis;
}

static bool cuts_real_axis(const Split *split) {
    return continues_axis(split, split->halved + 1);
}

static bool cuts_an_axis(const Split *split) {
    for (int i = 0; i < split->piece_count; i++)
        if (continues_axis(split, i))
            return true;
    return false;
}

bool is_phase(const Pass *pass, int piece) {
    for (int later = piece + 1; continues_axis(&pass->split, later); later++)
        if (transforms(pass, later))
            return true;
    return false;
}

int list_factors(const Pass *pass, const View **factors) {
    int count = 0;
    const Side *sides[] = {pass->load.side, pass->store.side};
    for (int i = 0; i < 2; i++)
        for (const Step *step = sides[i]->steps; step < sides[i]->steps + sides[i]->step_count; step++)
            if (step->kind == STEP_MULTIPLY)
                factors[count++] = &step->view;
    if (pass->turn.side)
        factors[count++] = &pass->turn.side->view;
    return count;
}

bool has_step(const Side *side, StepKind kind) {
    for (int i = 0; i < side->step_count; i++)
        if (side->steps[i].kind == kind)
            return true;
    return false;
}

// Whether the side has a step of this kind or of one listed before it.
static bool has_step_up_to(const Side *side, StepKind last) {
    for (int i = 0; i < side->step_count; i++)
        if (side->steps[i].kind <= last)
            return true;
    return false;
}

// Some index is dropped, or is not where the view's strides put it.
static bool moves_indices(const Side *side) {
    return has_step_up_to(side, STEP_PAIR);
}

static bool reads_indices(const Side *side) {
    return has_step_up_to(side, STEP_MULTIPLY);
}

bool output_holds_middle(const Job *job, const Split *split) {
    const View *out = &job->out.view;
    if (out->callback || !out->is_complex || out->type != job->precision || moves_indices(&job->out) ||
        cuts_real_axis(split) || (job->kind != JOB_FORWARD && job->real_axis >= 0))
        return false;
    if (job->in_place && moves_indices(&job->in))
        return false;
    // The pieces of an axis trade places between time and the middle, which no tile can do in place.
    return !cuts_an_axis(split) || (!job->in_place && job->kind == JOB_FORWARD);
}

static int64_t stored_extent(const Split *split, int piece) {
    int64_t length = split->pieces[piece].length;
    return piece == split->halved ? length / 2 + 1 : length;
}

// The first pass does the fastest axis and part of the next, so later ones see long rows without padding.
static bool rows_merge(const Split *split) {
    int pieces = 0;
    for (int i = 0; i < split->piece_count; i++)
        pieces += split->pieces[i].pass == 0;
    return pieces > 1;
}

int64_t scratch_middle(const Job *job, const Split *split, const int64_t *batch, bool merges, View *view) {
    *view = (View){.buffer = BUFFER_SCRATCH, .type = job->precision, .is_complex = true};
    int64_t size = 1;
    for (int i = split->piece_count - 1; i >= 0; i--) {
        const Piece *piece = &split->pieces[i];
        if (continues_axis(split, i + 1))
            continue;
        int64_t extent = piece->weight[DOMAIN_MIDDLE] * stored_extent(split, i);
        if (piece->pass == NEVER)
            extent = batch[piece->axis];
        view->stride[piece->axis] = size;
        bool pads = size == 1 && extent >= PADDED_FROM && !(merges && rows_merge(split));
        size *= pads ? round_up(extent, PITCH_BYTES / element_bytes(view)) : extent;
    }
    return size * element_bytes(view);
}

// A side's steps may spread or reverse an axis, but neighbours stay about as near as the view says.
static End make_end(const Split *split, const Side *side, Domain domain, bool is_late, Mirror mirror) {
    End end = {.side = side, .domain = domain, .mirror = mirror, .is_late = is_late};
    for (int i = 0; i < split->piece_count; i++) {
        const Piece *piece = &split->pieces[i];
        int64_t stride = llabs(side->view.stride[piece->axis]);
        end.stride[i] = stride * piece->weight[domain] * element_bytes(&side->view);
    }
    return end;
}

static End early_end(const Pass *pass, const Side *signal, const Side *middle) {
    bool first = pass->number == 0;
    return make_end(&pass->split, first ? signal : middle, first ? DOMAIN_TIME : DOMAIN_MIDDLE, false,
                    MIRROR_NONE);
}

static End late_end(const Pass *pass, const Side *spectrum, const Side *middle) {
    const Split *split = &pass->split;
    bool last = pass->number == split->pass_count - 1;
    Mirror mirror = MIRROR_NONE;
    if (pass->number == 0 && split->halved >= 0)
        mirror = MIRROR_PIECES;
    else if (last && cuts_real_axis(split))
        mirror = MIRROR_AXES;
    return make_end(split, last ? spectrum : middle, last ? DOMAIN_FREQUENCY : DOMAIN_MIDDLE, true, mirror);
}

void make_pass(Pass *pass, const Job *job, const Split *split, const Side *middle, int index) {
    int last = split->pass_count - 1;
    *pass = (Pass){.job = job, .split = *split, .number = index, .kind = job->kind};
    if (job->kind == JOB_BACKWARD) {
        pass->number = last - index;
    } else if (job->kind == JOB_CONVOLVE && index != last) {
        pass->number = last - abs(last - index);
        pass->kind = index < last ? JOB_FORWARD : JOB_BACKWARD;
    }
    for (int i = 0; i < split->piece_count; i++)
        pass->extent[i] = transforms(pass, i) ? split->pieces[i].length : stored_extent(split, i);
    pass->load = (pass->kind == JOB_BACKWARD ? late_end : early_end)(pass, &job->in, middle);
    pass->store = (pass->kind == JOB_FORWARD ? late_end : early_end)(pass, &job->out, middle);
    if (pass->kind == JOB_CONVOLVE)
        pass->turn = late_end(pass, &job->filter, middle);
}

static bool continues_at(const Pass *pass, const End *end, int inner, int outer) {
    if (!end->side)
        return true;
    const Piece *a = &pass->split.pieces[inner];
    const Piece *b = &pass->split.pieces[outer];
    const int64_t *stride = end->side->view.stride;
    bool axes_matter = end->mirror == MIRROR_AXES || reads_indices(end->side);
    // Addresses alone do not show this where the stride is zero.
    bool index_continues =
        a->axis == b->axis && a->weight[end->domain] * pass->extent[inner] == b->weight[end->domain];
    return (index_continues || !axes_matter) &&
           stride[a->axis] * a->weight[end->domain] * pass->extent[inner] ==
               stride[b->axis] * b->weight[end->domain];
}

static bool is_carried(const Pass *pass, int piece) {
    bool decides_mirror = piece == pass->split.halved && cuts_real_axis(&pass->split);
    return pass->extent[piece] > 1 && !transforms(pass, piece) && !is_phase(pass, piece) && !decides_mirror;
}

void merge_pieces(Pass *pass) {
    int count = pass->split.piece_count;
    for (int inner = count - 1; inner >= 0; inner--)
        for (int outer = count - 1; outer >= 0; outer--)
            if (inner != outer && is_carried(pass, inner) && is_carried(pass, outer) &&
                continues_at(pass, &pass->load, inner, outer) &&
                continues_at(pass, &pass->turn, inner, outer) &&
                continues_at(pass, &pass->store, inner, outer)) {
                pass->extent[inner] *= pass->extent[outer];
                pass->extent[outer] = 1;
            }
}
