// Loading and storing one point through a side's steps, as IR.
#pragma once
#include "ir/ir.h"
#include "steps/job.h"

// Where a value goes in an array with the job's axes, and whether it goes at all.
typedef struct {
    Value index[MAX_AXES];
    Value live;
} Point;

// How generated code reaches what a call supplies.
typedef struct Port Port;
struct Port {
    Function *f;
    Complex (*load)(Port *port, const View *view, const Point *point);
    void (*store)(Port *port, const View *view, const Point *point, Complex value);
    // A real that is `forward` or `inverse` according to the call.
    Value (*by_direction)(Port *port, double forward, double inverse);
    // An integer that similar problems may give other values, so that they can share the code.
    Value (*variable)(Port *port, int64_t value);
};

Complex side_load(Port *port, const Side *side, const Point *point);
void side_store(Port *port, const Side *side, const Point *point, Complex value);

// The arithmetic of a step that leaves the index alone: one from STEP_MULTIPLY on. The operand is
// the multiplier, or in its real part the scale, or the sign that the direction gives.
Complex step_apply(Function *f, StepKind kind, Complex value, Complex operand);
