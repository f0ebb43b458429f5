// Feeds a batch of rows to a pass that takes a few at a time. While it works on those, the next are
// prefetched; and output that would only flush the caches is streamed past them.
#include "cpu/pass.h"

typedef struct {
    Pass pass;
    Axis lines;
    int64_t group;
    Ahead next;          // for any group, but for its address
    bool fetches_output; // as the input's twin
    size_t buffer_bytes; // for the output, if it is streamed
} Batch;

static void run(const Pass *pass, const Call *call) {
    const Batch *self = (const Batch *)pass;
    const Pass *child = pass->children[0];
    Axis lines = self->lines;
    bool streams = self->buffer_bytes && call->in != call->out;
    Ahead ahead = {0};
    Call part = copy_call(call);
    part.scratch += self->buffer_bytes;
    for (int64_t line = 0; line < call->lines; line += self->group) {
        char *out = call->out + line * lines.out;
        part.in = call->in + line * lines.in;
        part.out = streams ? call->scratch : out;
        part.lines = min64(self->group, call->lines - line);
        if (self->next.rows && !call->ahead) {
            part.ahead = renew(&ahead, &self->next);
            ahead.row = part.in + self->group * lines.in;
            ahead.twin = self->fetches_output && !streams ? out + self->group * lines.out - ahead.row : 0;
        }
        run_pass(child, &part);
        if (streams)
            pass->kernels->stream(out, part.out, part.lines * lines.out, line + part.lines == call->lines);
    }
}

Pass *plan_batch(const Planner *planner, Lines rows, Pass *child) {
    static const PassKind kind = {"batch", run, NULL};
    static const PassKind streamed = {"streamed batch", run, NULL};
    Axis lines = rows.lines;
    if (lines.length <= child->lines)
        return child;
    int64_t in_bytes = row_bytes(rows).in;
    int64_t out_bytes = row_bytes(rows).out;
    Batch *self = NEW_PASS(planner, Batch, &kind, NULL, lines.length);
    self->lines = lines;
    self->group = child->lines;
    if (planner->job_bytes > planner->set->caches->unaided_batch && in_bytes <= L2_BYTES / 2) {
        bool is_dense = lines.in > 0 && lines.in <= in_bytes + CACHE_LINE;
        self->next = is_dense ? (Ahead){.rows = 1, .bytes = (self->group - 1) * lines.in + in_bytes}
                              : (Ahead){.rows = self->group, .bytes = in_bytes, .stride = lines.in};
        self->fetches_output =
            lines.out == lines.in || self->group == 1 || (is_dense && lines.out == out_bytes);
    }
    if (lines.out == out_bytes && lines.length * out_bytes >= STREAMED_BYTES && out_bytes <= L2_BYTES / 4) {
        self->buffer_bytes = whole_lines(self->group * out_bytes);
        self->pass.kind = &streamed;
    }
    self->pass.children[0] = child;
    self->pass.lines = lines.length;
    self->pass.cost = child->cost * ceil_div(lines.length, self->group);
    self->pass.scratch_bytes = self->buffer_bytes + child->scratch_bytes;
    return &self->pass;
}
