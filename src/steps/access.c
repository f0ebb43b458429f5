#include "steps/access.h"

Complex step_apply(Function *f, StepKind kind, Complex value, Complex operand) {
    switch (kind) {
    case STEP_MULTIPLY:
        return complex_mul(f, value, operand);
    case STEP_SCALE:
        return complex_scale(f, value, operand.re);
    case STEP_CONJUGATE:
        return conjugate(value);
    case STEP_DIRECTION:
        return (Complex){value.re, ir_mul(f, value.im, operand.re)};
    case STEP_POWER:
        return (Complex){complex_mul(f, value, conjugate(value)).re, ZERO};
    case STEP_MAGNITUDE:
        return (Complex){ir_sqrt(f, step_apply(f, STEP_POWER, value, operand).re), ZERO};
    default:
        return value;
    }
}

static Value map(Function *f, Affine affine, Value index) {
    return ir_affine(f, index, affine.scale, affine.offset);
}

static Point moved(const Point *point, int axis, Value index) {
    Point result = *point;
    result.index[axis] = index;
    return result;
}

// Where the point is on the outer side of the step. Of a pair, this is the real part's place.
static Point pass_index(Port *port, const Step *step, const Point *point) {
    Function *f = port->f;
    Value i = point->index[step->axis];
    Point outer = *point;
    if (step->kind == STEP_LIMIT) {
        Value not_negative = ir_not(f, ir_below(f, i, 0));
        Value under = ir_below(f, ir_term(f, port->variable(port, step->at), -1, i), 0);
        outer.live = ir_and(f, point->live, ir_and(f, not_negative, under));
    } else if (step->kind == STEP_FOLD) {
        Value is_first = ir_below(f, i, step->at);
        Value first = map(f, step->first, ir_where(f, is_first, i));
        Value second = map(f, step->second, ir_where(f, ir_not(f, is_first), i));
        outer.index[step->axis] = ir_select_index(f, is_first, first, second);
    } else if (step->kind == STEP_PAIR) {
        outer.index[step->axis] = map(f, step->first, i);
    }
    return outer;
}

static Complex scale_if(Function *f, Value condition, double factor, Complex value) {
    Value one = ir_real(f, 1);
    return complex_scale(f, value, ir_select(f, condition, ir_real(f, factor), one));
}

static Complex pass_value(Port *port, const Step *step, const Point *point, Complex value) {
    Function *f = port->f;
    Value i = point->index[step->axis];
    Complex operand = {ZERO, ZERO};
    if (step->kind == STEP_FOLD)
        return scale_if(f, ir_not(f, ir_below(f, i, step->at)), step->factor, value);
    if (step->kind == STEP_REAL)
        value.im = ir_select(f, ir_equals(f, i, step->at), ZERO, value.im);
    if (step->kind == STEP_WEIGH || step->kind == STEP_REAL)
        return scale_if(f, ir_equals(f, i, step->at), step->factor, value);
    if (step->kind == STEP_MULTIPLY)
        operand = port->load(port, &step->view, point);
    else if (step->kind == STEP_SCALE)
        operand.re = port->by_direction(port, step->factor, step->inverse_factor);
    else if (step->kind == STEP_DIRECTION)
        operand.re = port->by_direction(port, 1, -1);
    return step_apply(f, step->kind, value, operand);
}

static Complex load_from(Port *port, const Side *side, int first_step, const Point *point) {
    if (point->live == NO)
        return (Complex){ZERO, ZERO};
    if (first_step == side->step_count)
        return port->load(port, &side->view, point);
    const Step *step = &side->steps[first_step];
    Point outer = pass_index(port, step, point);
    Complex value = load_from(port, side, first_step + 1, &outer);
    if (step->kind != STEP_PAIR)
        return pass_value(port, step, point, value);
    Point partner = moved(point, step->axis, map(port->f, step->second, point->index[step->axis]));
    return (Complex){value.re, load_from(port, side, first_step + 1, &partner).re};
}

static void store_from(Port *port, const Side *side, int first_step, const Point *point, Complex value) {
    if (point->live == NO)
        return;
    if (first_step == side->step_count) {
        port->store(port, &side->view, point, value);
        return;
    }
    Function *f = port->f;
    const Step *step = &side->steps[first_step];
    Point outer = pass_index(port, step, point);
    if (step->kind != STEP_PAIR) {
        store_from(port, side, first_step + 1, &outer, pass_value(port, step, point, value));
        return;
    }
    Point partner = moved(point, step->axis, map(f, step->second, point->index[step->axis]));
    Value gap = ir_term(f, partner.index[step->axis], -1, outer.index[step->axis]);
    partner.live = ir_and(f, partner.live, ir_not(f, ir_equals(f, gap, 0)));
    store_from(port, side, first_step + 1, &outer, (Complex){value.re, ZERO});
    store_from(port, side, first_step + 1, &partner, (Complex){value.im, ZERO});
}

Complex side_load(Port *port, const Side *side, const Point *point) {
    return load_from(port, side, 0, point);
}

void side_store(Port *port, const Side *side, const Point *point, Complex value) {
    store_from(port, side, 0, point, value);
}
