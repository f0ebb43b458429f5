// Runs of points through a side's steps. A run is cut short where a step would treat its points
// differently, so that each step is one vector loop and each access has one stride.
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

// The points index, index + slope and so on, along one axis.
typedef struct {
    int64_t index[MAX_AXES];
    int axis;
    int64_t slope;
    int count; // from 1 to PLANE_POINTS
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

// Both return how many points they moved, at least one. Storing spoils the planes.
int load_run(const Route *route, const Cursor *cursor, Planes *planes);
int store_run(const Route *route, const Cursor *cursor, Planes *planes);
