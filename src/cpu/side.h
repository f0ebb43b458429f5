// Rectangles of points through a side's steps. A rectangle is cut short where a step would treat its
// points differently, so that each step is one vector loop and each access has fixed strides.
#pragma once
#include "cpu/kernels.h"
#include "steps/engine.h"

// A side, with what its steps need at run time.
typedef struct {
    const Kernels *kernels;
    const Side *side;
    char *const *tables; // for each step's view, and then for the side's own
    const Run *run;
} Route;

// One edge of a rectangle: the indices i, i + slope and so on, on one axis.
typedef struct {
    int axis, count;
    int64_t slope;
} Edge;

typedef struct {
    int64_t index[MAX_AXES];
    Edge along, across; // a row, and from row to row
} Cursor;

// The view of a step, or after the last step that of the side.
static inline const View *view_at(const Side *side, int step) {
    return step < side->step_count ? &side->steps[step].view : &side->view;
}

static inline char *view_origin(const View *view, char *table, const Run *run) {
    return (view->buffer == BUFFER_TABLE ? table : run->buffers[view->buffer]) + view->offset;
}

static inline ptrdiff_t view_offset(const View *view, const int64_t index[MAX_AXES]) {
    int64_t element = 0;
    for (int axis = 0; axis < MAX_AXES; axis++)
        element += index[axis] * view->stride[axis];
    return element * element_bytes(view);
}

// How many leading indices of the side's memory are reached from so many points on the axis.
int64_t count_reached(const Side *side, int axis, int64_t points);
// Shortens the edges until every step treats all the points alike.
void cut_rectangle(const Side *side, Cursor *cursor);
// Both want a cut rectangle, and planes of its size. Storing spoils them.
void load_rectangle(const Route *route, const Cursor *cursor, Planes *planes);
void store_rectangle(const Route *route, const Cursor *cursor, Planes *planes);
// Multiplies interleaved points by the side, if that needs no planes.
bool multiply_directly(const Route *route, const Cursor *cursor, const Patch *points);
