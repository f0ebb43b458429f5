// Runs a pass over batch axes, and shares them between threads.
#include "cpu/pass.h"
#include "cpu/threads.h"

typedef struct {
    Pass pass;
    Loop loop;
} LoopPass;

typedef struct {
    const LoopPass *self;
    const Call *call;
} Context;

static int64_t length_of(const Loop *loop, int axis, int64_t lines) {
    return axis == loop->variable && lines ? loop->multiple * lines : loop->axes[axis].length;
}

// With no lines, as planned.
static int64_t count_grains(const Loop *loop, int64_t lines) {
    int64_t count = ceil_div(length_of(loop, loop->rank - 1, lines), loop->grain);
    for (int axis = 0; axis < loop->rank - 1; axis++)
        count *= length_of(loop, axis, lines);
    return count;
}

static void advance(Call *call, Axis axis, int64_t count) {
    call->in += count * axis.in;
    call->out += count * axis.out;
}

static void run_share(const void *context, int64_t first, int64_t end, int worker) {
    const Call *call = ((const Context *)context)->call;
    const Loop *loop = &((const Context *)context)->self->loop;
    const Pass *child = ((const Context *)context)->self->pass.children[0];
    int64_t lines = length_of(loop, loop->rank - 1, call->lines);
    int64_t grains = ceil_div(lines, loop->grain);
    Axis last = loop->axes[loop->rank - 1];
    Axis next = loop->rank > 1 ? loop->axes[loop->rank - 2] : (Axis){0};
    int64_t next_length = loop->rank > 1 ? length_of(loop, loop->rank - 2, call->lines) : 1;
    Ahead ahead = {0};
    while (first < end) {
        int64_t line = first % grains * loop->grain;
        int64_t outer = first / grains;
        Call part = copy_call(call);
        advance(&part, last, line);
        part.scratch += worker * worker_pitch(child->scratch_bytes);
        part.lines = min64(min64(loop->most, lines - line), (end - first) * loop->grain);
        // Calls that take the whole of the last axis follow each other along the next, with no dividing.
        int64_t calls =
            part.lines < lines ? 1 : min64(next_length - outer % next_length, (end - first) / grains);
        for (int axis = loop->rank - 2; axis >= 0; axis--) {
            int64_t length = length_of(loop, axis, call->lines);
            advance(&part, loop->axes[axis], outer % length);
            outer /= length;
        }
        first += calls * ceil_div(part.lines, loop->grain);
        for (; calls > 0; calls--, advance(&part, next, 1)) {
            if (loop->next.rows && !call->ahead) {
                part.ahead = renew(&ahead, &loop->next);
                ahead.row = part.in + part.lines * last.in;
                ahead.twin = part.out + part.lines * last.out - ahead.row;
            }
            run_pass(child, &part);
        }
    }
}

static void run(const Pass *pass, const Call *call) {
    const LoopPass *self = (const LoopPass *)pass;
    share_out(pass->threads, count_grains(&self->loop, call->lines), run_share, &(Context){self, call});
}

// One call does it all, and a small transform would notice the divisions that sharing takes.
static void run_whole(const Pass *pass, const Call *call) {
    Call whole = copy_call(call);
    whole.lines = length_of(&((const LoopPass *)pass)->loop, 0, call->lines);
    run_pass(pass->children[0], &whole);
}

int loop_threads(const Loop *loop, const Pass *child) {
    return (int)min64(affordable_threads(child->scratch_bytes, loop->threads), count_grains(loop, 0));
}

Pass *plan_loop(const Planner *planner, Loop loop, Pass *child) {
    static const PassKind kinds[] = {{"loop", run, NULL}, {"loop", run_whole, NULL}};
    bool is_whole = loop.rank == 1 && loop.threads == 1 && loop.most >= loop.axes[0].length;
    if (is_whole && (loop.variable == 0 ? loop.multiple == 1 : loop.axes[0].length == 1))
        return child;
    LoopPass *self = NEW_PASS(planner, LoopPass, &kinds[is_whole], NULL, 1);
    for (int axis = 0; axis < loop.rank; axis++)
        self->pass.length *= loop.axes[axis].length;
    self->loop = loop;
    self->pass.children[0] = child;
    self->pass.threads = loop.threads;
    self->pass.scratch_bytes = team_scratch(loop.threads, child->scratch_bytes);
    return &self->pass;
}

Pass *loop_or_child(const Planner *planner, Loop loop, Pass *serial, Pass *threaded) {
    bool child_is_threaded = threaded && most_threads(threaded) > loop_threads(&loop, serial);
    loop.threads = child_is_threaded ? 1 : loop_threads(&loop, serial);
    return plan_loop(planner, loop, child_is_threaded ? threaded : serial);
}
