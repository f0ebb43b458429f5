// How a kernel reaches what a call supplies. Whatever can differ between similar problems is an
// argument, so that they have the same PTX and share a module.
#include "gpu/generator.h"

#include <string.h>

// A variable's leading bits are known to the code, which lets most comparisons with it fold.
enum { KNOWN_BITS = 4 };
// Shorter rows are often copied several at a time, which is cheap only with a known stride.
enum { LONG_ROW = 1024 };
// Leaves room to add any offset.
static const Range POINTER_RANGE = {0, INT64_C(1) << 60};

static bool same_argument(const Argument *a, const Argument *b) {
    return a->kind == b->kind && a->integer == b->integer && a->real[0] == b->real[0] &&
           a->real[1] == b->real[1] && a->buffer == b->buffer &&
           !memcmp(&a->table, &b->table, sizeof a->table);
}

static int argument_number(Generator *g, Argument argument) {
    Kernel *kernel = g->kernel;
    for (int i = 0; i < kernel->argument_count; i++)
        if (same_argument(&kernel->arguments[i], &argument))
            return i;
    kernel->arguments = arena_grow(g->port.f->arena, kernel->arguments, kernel->argument_count,
                                   &g->argument_capacity, sizeof argument);
    kernel->arguments[kernel->argument_count] = argument;
    return kernel->argument_count++;
}

static Value by_direction(Port *port, double forward, double inverse) {
    Argument argument = {.kind = ARGUMENT_REAL, .real = {forward, inverse}};
    return ir_real_parameter(port->f, argument_number((Generator *)port, argument));
}

static Value variable(Port *port, int64_t value) {
    int64_t unit = 1;
    while (value / unit >> KNOWN_BITS > 0)
        unit *= 2;
    if (unit == 1)
        return ir_integer(port->f, value);
    int number = argument_number((Generator *)port, (Argument){.kind = ARGUMENT_INTEGER, .integer = value});
    int64_t low = value / unit * unit;
    return ir_given(port->f, OP_PARAMETER, number, (Range){low, low + unit - 1});
}

Value hidden_zero(Generator *g) {
    return ir_given(g->port.f, OP_PARAMETER, argument_number(g, (Argument){.kind = ARGUMENT_INTEGER}),
                    (Range){0, 1});
}

static Value pointer(Generator *g, Argument argument) {
    argument.kind = ARGUMENT_POINTER;
    return ir_given(g->port.f, OP_PARAMETER, argument_number(g, argument), POINTER_RANGE);
}

Value buffer_pointer(Generator *g, Buffer buffer, int64_t offset) {
    return pointer(g, (Argument){.buffer = buffer, .integer = offset});
}

// Batch strides vary with the padding of real rows, and with the length inside a padded transform.
static bool has_variable_stride(const Generator *g, const View *view, int axis) {
    const Job *job = g->site->pass->job;
    bool is_data = view == &job->in.view || view == &job->out.view;
    return is_data && !(job->transformed >> axis & 1) &&
           (job->kind == JOB_CONVOLVE || (!view->is_complex && view->stride[axis] >= LONG_ROW));
}

static Value address_of(Generator *g, const View *view, const Point *point) {
    Function *f = g->port.f;
    Argument base = {.buffer = view->buffer, .integer = view->offset};
    if (view->buffer == BUFFER_TABLE)
        base.table = view->table;
    Value address = pointer(g, base);
    if (view == g->view && g->ring_offset)
        address = ir_term(f, g->ring_offset, 1, address);
    for (int axis = 0; axis < MAX_AXES; axis++) {
        Value index = point->index[axis];
        int64_t stride = view->stride[axis];
        if (!index || !stride)
            continue;
        if (has_variable_stride(g, view, axis))
            address =
                ir_term(f, ir_product(f, index, variable(&g->port, stride)), element_bytes(view), address);
        else
            address = ir_term(f, index, stride * element_bytes(view), address);
    }
    return address;
}

// The compiler loads constants well ahead, past barriers and stores. A caller's factors are constant too,
// unless the kernel starts while an earlier one may still be writing them.
static Space space_of(const Generator *g, const View *view) {
    if (view->buffer == BUFFER_TABLE || (is_factor(view->buffer) && !g->kernel->starts_early))
        return SPACE_CONSTANT;
    return view == g->view ? g->space : SPACE_GLOBAL;
}

static Access access_of(Generator *g, const View *view) {
    Access access = {.space = space_of(g, view), .type = view->type, .is_complex = view->is_complex};
    if (view->callback) {
        Argument origin = {ARGUMENT_POINTER,
                           .buffer = view->buffer == BUFFER_IN ? BUFFER_IN_ORIGIN : BUFFER_OUT_ORIGIN};
        // Its buffer keeps it from merging with an equal number, which would make the PTX depend on it.
        Argument info = {ARGUMENT_INTEGER, .integer = (intptr_t)view->callback->info,
                         .buffer = origin.buffer};
        access.space = SPACE_CALLBACK;
        access.origin_parameter = (short)argument_number(g, origin);
        access.info_parameter = (short)argument_number(g, info);
    }
    return access;
}

static Complex load(Port *port, const View *view, const Point *point) {
    Generator *g = (Generator *)port;
    if (view->buffer == BUFFER_SHELF)
        return load_from_shelf(g, view, point);
    return ir_load(port->f, access_of(g, view), address_of(g, view, point), point->live);
}

static void store(Port *port, const View *view, const Point *point, Complex value) {
    Generator *g = (Generator *)port;
    if (view->buffer == BUFFER_SHELF)
        store_on_shelf(g, view, point, value);
    else
        ir_store(port->f, access_of(g, view), address_of(g, view, point), point->live, value);
}

void start_generator(Generator *g, Function *f, const Schedule *schedule, Kernel *kernel) {
    f->has_one_pipe = true;
    *g =
        (Generator){.port = {f, load, store, by_direction, variable}, .schedule = schedule, .kernel = kernel};
}
