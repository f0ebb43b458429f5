// Jobs that take turns in one block or cluster, and their way to the shelf.
#include "gpu/generator.h"
#include "math/integer.h"

// The first index of the axis on the shelf of the block of that rank.
static Value shelf_start(const Generator *g, const Shelf *shelf, Value holder, int axis) {
    return axis == shelf->axis ? ir_affine(g->port.f, holder, shelf->width[axis], 0) : g->corner[axis];
}

// How many points away from where the strides put it: (index + turns) mod sector - index mod sector.
static Value rotation_of(const Generator *g, const Shelf *shelf, const View *view, const Point *point,
                         Value index) {
    Function *f = g->port.f;
    Value row = ir_integer(f, 0);
    // Counted over the whole cluster, rows need not wait for a division to find their block.
    for (int axis = 0; axis < g->site->pass->job->rank; axis++)
        row = ir_term(f, ir_term(f, g->corner[axis], -1, point->index[axis]),
                      view->stride[axis] * element_bytes(view) / shelf->pitch_bytes, row);
    int64_t sector = SECTOR_BYTES / (view->stride[shelf->rotated_axis] * element_bytes(view));
    Value turns = ir_floor(f, row, SECTORS_A_LINE);
    Value laps = ir_term(f, ir_floor(f, index, sector), -1, ir_floor(f, ir_term(f, turns, 1, index), sector));
    return ir_term(f, laps, -sector, turns);
}

static Value address_on(const Generator *g, const Shelf *shelf, Value holder, Value base, const View *view,
                        const Point *point) {
    Function *f = g->port.f;
    Value address = ir_affine(f, base, 1, SHARED_HEADER_BYTES);
    for (int axis = 0; axis < g->site->pass->job->rank; axis++) {
        Value index = ir_term(f, shelf_start(g, shelf, holder, axis), -1, point->index[axis]);
        if (axis == shelf->rotated_axis)
            index = ir_term(f, rotation_of(g, shelf, view, point, index), 1, index);
        address = ir_term(f, index, view->stride[axis] * element_bytes(view), address);
    }
    return address;
}

// For a point that is not live this may be no rank at all, and its address goes unused.
static Value holder_of(Function *f, const Shelf *shelf, const Point *point) {
    return ir_floor(f, point->index[shelf->axis], shelf->width[shelf->axis]);
}

// The assembler widens a remote load's address before it adds any offset, so that must be whole.
Complex load_from_shelf(const Generator *g, const View *view, const Point *point) {
    Function *f = g->port.f;
    const Shelf *shelf = g->site->pass->shelf;
    Value holder = shelf->is_spanned ? holder_of(f, shelf, point) : rank_of(g);
    Value address = address_on(g, shelf, holder, shared_base(g), view, point);
    Access access = {shelf->is_spanned ? SPACE_CLUSTER : SPACE_SHARED, view->type,
                     .is_complex = view->is_complex};
    return ir_load(f, access, shelf->is_spanned ? in_block(g, holder, address) : address, point->live);
}

void store_on_shelf(const Generator *g, const View *view, const Point *point, Complex value) {
    Function *f = g->port.f;
    const Shelf *shelf = g->site->pass->shelf;
    if (!shelf->receiver) {
        Access access = {SPACE_SHARED, view->type, .is_complex = view->is_complex};
        ir_store(f, access, address_on(g, shelf, rank_of(g), shared_base(g), view, point), point->live,
                 value);
        return;
    }
    Value holder = holder_of(f, shelf->receiver, point);
    Value base = in_block(g, holder, shared_base(g));
    Value address = address_on(g, shelf->receiver, holder, base, view, point);
    Value is_live = ir_if(f, point->live);
    send_value(g, base, address, (Complex){value.re, view->is_complex ? value.im : NONE});
    ir_end(f, is_live);
}

// Each element of a job's output is stored once.
Value shipped_bytes(Generator *g, const Pass *pass) {
    Function *f = g->port.f;
    const Job *job = pass->job;
    const Shelf *receiver = pass->shelf->receiver;
    Value bytes = ir_integer(f, element_bytes(&job->out.view));
    for (int axis = 0; axis < job->rank; axis++) {
        int64_t width = min64(receiver->width[axis], job->output_extent[axis]);
        Value count = ir_integer(f, width);
        if (job->output_extent[axis] % width) {
            Value extent = g->port.variable(&g->port, job->output_extent[axis]);
            Value left = ir_term(f, shelf_start(g, receiver, rank_of(g), axis), -1, extent);
            count = ir_select(f, ir_below(f, left, width), left, count);
        }
        bytes = ir_product(f, count, bytes);
    }
    return bytes;
}

void generate_turns(Generator *g, const Launch *launch, const Value *corner) {
    const Split *split = &launch->passes->split;
    for (int i = 0; i < split->piece_count; i++)
        g->corner[split->pieces[i].axis] = corner[i];
    for (int p = 0; p < launch->pass_count; p++) {
        const Pass *pass = &launch->passes[p];
        Site site = {.pass = pass, .tile = &launch->tiles[p], .turn = p};
        for (int i = 0; i < pass->split.piece_count; i++)
            site.origin[i] = transforms(pass, i)
                                 ? ir_integer(g->port.f, 0)
                                 : shelf_start(g, pass->shelf, rank_of(g), pass->split.pieces[i].axis);
        generate_tile(g, launch, &site);
        if (p + 1 < launch->pass_count)
            ir_effect(g->port.f, OP_BARRIER, NONE, NONE);
        if (ships(pass))
            await_mailbox(g);
        if (ships(pass) && pass->shelf->receiver->is_spanned) {
            arrive(g, true);
            ir_effect(g->port.f, OP_CLUSTER_WAIT, NONE, NONE);
        }
    }
}
