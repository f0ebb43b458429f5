#include "cpu/side.h"

#include "cpu/pass.h"

#include <string.h>

static Patch patch_of(const Route *route, int step, const Cursor *cursor) {
    const View *view = view_at(route->side, step);
    return (Patch){view_origin(view, route->tables[step], route->run) + view_offset(view, cursor->index),
                   cursor->along.slope * view->stride[cursor->along.axis],
                   cursor->across.slope * view->stride[cursor->across.axis], view->type, view->is_complex};
}

static void cut_edge(Edge *edge, int axis, int64_t index, int64_t bound) {
    int64_t slope = axis == edge->axis ? edge->slope : 0;
    int64_t last = index + slope * (edge->count - 1);
    if (slope > 0 && index < bound && last >= bound)
        edge->count = (int)ceil_div(bound - index, slope);
    else if (slope < 0 && index >= bound && last < bound)
        edge->count = (int)((index - bound) / -slope + 1);
}

// Whether the rectangle's indices on the axis are below the bound. It is cut to make that all or none.
static bool is_below(Cursor *cursor, int axis, int64_t bound) {
    cut_edge(&cursor->along, axis, cursor->index[axis], bound);
    cut_edge(&cursor->across, axis, cursor->index[axis], bound);
    return cursor->index[axis] < bound;
}

static void move(Cursor *cursor, int axis, Affine map) {
    cursor->index[axis] = map.scale * cursor->index[axis] + map.offset;
    cursor->along.slope *= axis == cursor->along.axis ? map.scale : 1;
    cursor->across.slope *= axis == cursor->across.axis ? map.scale : 1;
}

static Cursor moved(const Cursor *cursor, int axis, Affine map) {
    Cursor result = *cursor;
    move(&result, axis, map);
    return result;
}

// What a step does to a rectangle, besides moving it.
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

static void keep_counts(Cursor *to, const Cursor *from) {
    to->along.count = from->along.count;
    to->across.count = from->across.count;
}

static void cut_from(const Side *side, int index, Cursor *cursor) {
    for (; index < side->step_count; index++) {
        const Step *step = &side->steps[index];
        if (step->kind == STEP_PAIR) {
            Cursor second = moved(cursor, step->axis, step->second);
            cut_from(side, index + 1, &second);
            keep_counts(cursor, &second);
            move(cursor, step->axis, step->first);
        } else if (pass_index(step, cursor) == DROP) {
            return;
        }
    }
}

void cut_rectangle(const Side *side, Cursor *cursor) {
    Cursor outer = *cursor;
    cut_from(side, 0, &outer);
    keep_counts(cursor, &outer);
}

// Or -1 if the point is dropped.
static int64_t last_reached(const Side *side, int index, int axis, Cursor point) {
    for (; index < side->step_count; index++) {
        const Step *step = &side->steps[index];
        if (step->kind == STEP_PAIR)
            return max64(last_reached(side, index + 1, axis, moved(&point, axis, step->first)),
                         last_reached(side, index + 1, axis, moved(&point, axis, step->second)));
        if (pass_index(step, &point) == DROP)
            return -1;
    }
    return point.index[axis];
}

int64_t count_reached(const Side *side, int axis, int64_t points) {
    int64_t last = -1;
    for (Cursor point = {0}; point.index[axis] < points; point.index[axis]++)
        last = max64(last, last_reached(side, 0, axis, point));
    return last + 1;
}

// Functions with planes of their own are not inlined, or every step would take those from the stack.
#define OUT_OF_LINE __attribute__((noinline))

OUT_OF_LINE static void multiply(const Route *route, int index, const Cursor *cursor, Planes *planes) {
    Plane storage[2];
    Patch patch = patch_of(route, index, cursor);
    Planes operand = {storage[0].bytes, storage[1].bytes, planes->count,
                      .rows = patch.row_stride ? planes->rows : 1};
    route->kernels->read(&operand, &patch);
    route->kernels->apply(patch.is_complex ? STEP_MULTIPLY : STEP_SCALE, planes, &operand, 0);
}

static void pass_value(const Route *route, int index, Fate fate, const Cursor *cursor, Planes *planes) {
    const Step *step = &route->side->steps[index];
    bool inverse = route->run->inverse;
    double factor = step->kind == STEP_SCALE && inverse ? step->inverse_factor : step->factor;
    if (step->kind == STEP_MULTIPLY)
        multiply(route, index, cursor, planes);
    else if ((fate == WEIGH || step->kind == STEP_SCALE) && factor != 1)
        route->kernels->apply(STEP_SCALE, planes, NULL, factor);
    else if (step->kind == STEP_DIRECTION && inverse)
        route->kernels->apply(STEP_CONJUGATE, planes, NULL, 0);
    else if (step->kind == STEP_CONJUGATE || step->kind == STEP_POWER || step->kind == STEP_MAGNITUDE)
        route->kernels->apply(step->kind, planes, NULL, 0);
}

static void clear(const Route *route, const Planes *planes, char *plane) {
    const Kernels *kernels = route->kernels;
    memset(plane, 0, planes->rows * round_up(planes->count, kernels->lanes) * point_bytes(kernels) / 2);
}

typedef void Mover(const Route *route, int index, Cursor cursor, Planes *planes);

// Each plane goes on as a real value. The real parts go last, so that they win where two stores meet.
OUT_OF_LINE static void move_pair(Mover *mover, const Route *route, int index, const Cursor *cursor,
                                  Planes *planes) {
    const Step *step = &route->side->steps[index];
    Plane spare;
    mover(route, index + 1, moved(cursor, step->axis, step->second),
          &(Planes){planes->im, spare.bytes, planes->count, planes->rows, true});
    mover(route, index + 1, moved(cursor, step->axis, step->first),
          &(Planes){planes->re, spare.bytes, planes->count, planes->rows, true});
    planes->is_real = false;
}

static void load_from(const Route *route, int index, Cursor cursor, Planes *planes) {
    if (index == route->side->step_count) {
        Patch patch = patch_of(route, index, &cursor);
        route->kernels->read(planes, &patch);
        return;
    }
    const Step *step = &route->side->steps[index];
    Fate fate = pass_index(step, &cursor);
    if (step->kind == STEP_PAIR) {
        move_pair(load_from, route, index, &cursor, planes);
    } else if (fate == DROP) {
        clear(route, planes, planes->re);
        planes->is_real = true;
    } else {
        load_from(route, index + 1, cursor, planes);
        pass_value(route, index, fate, &cursor, planes);
    }
}

static void store_from(const Route *route, int index, Cursor cursor, Planes *planes) {
    for (; index < route->side->step_count; index++) {
        const Step *step = &route->side->steps[index];
        if (step->kind == STEP_PAIR) {
            if (planes->is_real)
                clear(route, planes, planes->im);
            move_pair(store_from, route, index, &cursor, planes);
            return;
        }
        Fate fate = pass_index(step, &cursor);
        if (fate == DROP)
            return;
        pass_value(route, index, fate, &cursor, planes);
    }
    Patch patch = patch_of(route, index, &cursor);
    route->kernels->write(planes, &patch);
}

void load_rectangle(const Route *route, const Cursor *cursor, Planes *planes) {
    load_from(route, 0, *cursor, planes);
}

void store_rectangle(const Route *route, const Cursor *cursor, Planes *planes) {
    store_from(route, 0, *cursor, planes);
}

bool multiply_directly(const Route *route, const Cursor *cursor, const Patch *points) {
    const Side *side = route->side;
    bool conjugates = side->step_count == 1 && side->steps[0].kind == STEP_CONJUGATE;
    Patch factors = patch_of(route, side->step_count, cursor);
    if (side->step_count > conjugates || factors.type != points->type || !factors.is_complex ||
        factors.stride != 1 || points->stride != 1)
        return false;
    ptrdiff_t point = point_bytes(route->kernels);
    for (int64_t row = 0; row < cursor->across.count; row++) {
        char *first = points->first + row * points->row_stride * point;
        route->kernels->multiply(first, first, factors.first + row * factors.row_stride * point,
                                 cursor->along.count, conjugates);
    }
    return true;
}
