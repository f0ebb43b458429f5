#include "cpu/side.h"

#include "cpu/pass.h"

#include <string.h>

static Strand strand_of(const Route *route, int step, const Cursor *cursor) {
    const View *view = view_at(route->side, step);
    return (Strand){view_origin(view, route->tables[step], route->run) + view_offset(view, cursor->index),
                    cursor->slope * view->stride[cursor->axis], view->type, view->is_complex};
}

// Whether the run's indices on the axis are below the bound. It is cut to make that all or none.
static bool is_below(Cursor *cursor, int axis, int64_t bound) {
    int64_t index = cursor->index[axis];
    int64_t slope = axis == cursor->axis ? cursor->slope : 0;
    if (index < bound && slope > 0)
        cursor->count = (int)min64(cursor->count, ceil_div(bound - index, slope));
    else if (index >= bound && slope < 0)
        cursor->count = (int)min64(cursor->count, (index - bound) / -slope + 1);
    return index < bound;
}

static void move(Cursor *cursor, int axis, Affine map) {
    cursor->index[axis] = map.scale * cursor->index[axis] + map.offset;
    cursor->slope *= axis == cursor->axis ? map.scale : 1;
}

// What a step does to a run, besides moving it.
typedef enum { KEEP, WEIGH, DROP } Fate;

static Fate pass_index(const Step *step, Cursor *cursor) {
    int axis = step->axis;
    if (step->kind == STEP_LIMIT)
        return is_below(cursor, axis, 0) || !is_below(cursor, axis, step->at) ? DROP : KEEP;
    if (step->kind == STEP_WEIGH)
        return is_below(cursor, axis, step->at) || !is_below(cursor, axis, step->at + 1) ? KEEP : WEIGH;
    if (step->kind != STEP_FOLD)
        return KEEP;
    bool is_first = is_below(cursor, axis, step->at);
    move(cursor, axis, is_first ? step->first : step->second);
    return is_first ? KEEP : WEIGH;
}

static void multiply(const Route *route, int index, const Cursor *cursor, Planes *planes) {
    Planes operand;
    Strand strand = strand_of(route, index, cursor);
    route->kernels->read(&operand, cursor->count, strand);
    route->kernels->apply(strand.is_complex ? STEP_MULTIPLY : STEP_SCALE, planes, cursor->count, &operand, 0);
}

static void pass_value(const Route *route, int index, Fate fate, const Cursor *cursor, Planes *planes) {
    const Step *step = &route->side->steps[index];
    bool inverse = route->run->inverse;
    double factor = step->kind == STEP_SCALE && inverse ? step->inverse_factor : step->factor;
    if (step->kind == STEP_MULTIPLY)
        multiply(route, index, cursor, planes);
    else if ((fate == WEIGH || step->kind == STEP_SCALE) && factor != 1)
        route->kernels->apply(STEP_SCALE, planes, cursor->count, NULL, factor);
    else if (step->kind == STEP_DIRECTION && inverse)
        route->kernels->apply(STEP_CONJUGATE, planes, cursor->count, NULL, 0);
    else if (step->kind == STEP_CONJUGATE || step->kind == STEP_POWER || step->kind == STEP_MAGNITUDE)
        route->kernels->apply(step->kind, planes, cursor->count, NULL, 0);
}

// Of one plane, in whole vectors.
static size_t plane_bytes(const Route *route, int count) {
    return whole_lines(count * point_bytes(route->kernels) / 2);
}

static int load_from(const Route *route, int index, Cursor cursor, Planes *planes);
static int store_from(const Route *route, int index, Cursor cursor, Planes *planes);

// Not inlined, so that the other steps do not each take planes from the stack.
__attribute__((noinline)) static int load_pair(const Route *route, int index, Cursor first, Planes *planes) {
    const Step *step = &route->side->steps[index];
    Cursor second = first;
    move(&first, step->axis, step->first);
    move(&second, step->axis, step->second);
    Planes partner;
    second.count = load_from(route, index + 1, first, planes);
    int count = load_from(route, index + 1, second, &partner);
    memcpy(planes->im, partner.re, plane_bytes(route, count));
    return count;
}

// The real parts go last, so that they win where the two meet.
__attribute__((noinline)) static int store_pair(const Route *route, int index, Cursor first, Planes *planes) {
    const Step *step = &route->side->steps[index];
    size_t bytes = plane_bytes(route, first.count);
    Cursor second = first;
    move(&first, step->axis, step->first);
    move(&second, step->axis, step->second);
    Planes partner;
    memcpy(partner.re, planes->im, bytes);
    memset(partner.im, 0, bytes);
    memset(planes->im, 0, bytes);
    first.count = store_from(route, index + 1, second, &partner);
    return store_from(route, index + 1, first, planes);
}

static int load_from(const Route *route, int index, Cursor cursor, Planes *planes) {
    if (index == route->side->step_count) {
        route->kernels->read(planes, cursor.count, strand_of(route, index, &cursor));
        return cursor.count;
    }
    if (route->side->steps[index].kind == STEP_PAIR)
        return load_pair(route, index, cursor, planes);
    Fate fate = pass_index(&route->side->steps[index], &cursor);
    if (fate == DROP) {
        memset(planes->re, 0, plane_bytes(route, cursor.count));
        memset(planes->im, 0, plane_bytes(route, cursor.count));
        return cursor.count;
    }
    cursor.count = load_from(route, index + 1, cursor, planes);
    pass_value(route, index, fate, &cursor, planes);
    return cursor.count;
}

static int store_from(const Route *route, int index, Cursor cursor, Planes *planes) {
    for (; index < route->side->step_count; index++) {
        if (route->side->steps[index].kind == STEP_PAIR)
            return store_pair(route, index, cursor, planes);
        Fate fate = pass_index(&route->side->steps[index], &cursor);
        if (fate == DROP)
            return cursor.count;
        pass_value(route, index, fate, &cursor, planes);
    }
    route->kernels->write(planes, cursor.count, strand_of(route, index, &cursor));
    return cursor.count;
}

int load_run(const Route *route, const Cursor *cursor, Planes *planes) {
    return load_from(route, 0, *cursor, planes);
}

int store_run(const Route *route, const Cursor *cursor, Planes *planes) {
    return store_from(route, 0, *cursor, planes);
}
