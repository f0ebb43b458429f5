#include "bench/peer.h"
#include <stdlib.h>

const Peer *const peers[PEER_COUNT] = {[CUFFT] = &cufft_peer, [FFTW] = &fftw_peer, [MKL] = &mkl_peer};

typedef struct {
    const Peer *peer;
    void *plan;
    int64_t calls, in_bytes, out_bytes; // the loop, and how far each call moves on
} PeerPlan;

static bool add_batch_axis(Many *many, Dimension axis) {
    Dimension *group = many->loop.n > 1 ? &many->loop : &many->batch;
    if (group->n == 1)
        *group = axis;
    else if (axis.in == group->n * group->in && axis.out == group->n * group->out)
        group->n *= axis.n;
    else if (group == &many->batch)
        many->loop = axis;
    else
        return false;
    return true;
}

static bool describe_as_many(const Layout *layout, Many *many) {
    const skfft_problem *p = &layout->problem;
    bool is_usual_direction = p->direction == (p->kind == SKFFT_C2R ? SKFFT_INVERSE : SKFFT_FORWARD);
    if (has_fused_steps(layout) || layout_gain(layout) != 1 || p->in.type != p->out.type ||
        !(is_usual_direction || p->kind == SKFFT_C2C) || !(is_fourier(layout) || p->kind == SKFFT_R2R) ||
        (layout->halved && p->axes >= 2 * layout->halved))
        return false;
    *many = (Many){.layout = layout, .loop = {.n = 1}};
    many->batch = (Dimension){1, layout->arrays[IN].span, layout->arrays[OUT].span};
    for (int axis = 0; axis < p->rank; axis++)
        if (has_axis(p->axes, axis))
            many->transformed[many->rank++] =
                (Dimension){p->shape[axis], p->in.strides[axis], p->out.strides[axis]};
    for (int axis = p->rank - 1; axis >= 0; axis--)
        if (!has_axis(p->axes, axis) && p->shape[axis] > 1 &&
            !add_batch_axis(many, (Dimension){p->shape[axis], p->in.strides[axis], p->out.strides[axis]}))
            return false;
    if (many->loop.n > many->batch.n) {
        Dimension shorter = many->batch;
        many->batch = many->loop;
        many->loop = shorter;
    }
    return true;
}

static bool run_peer(const Trial *trial, void *state) {
    const PeerPlan *plan = state;
    for (int64_t i = 0; i < plan->calls; i++)
        if (!plan->peer->run(plan->plan, trial->pointers[IN] + i * plan->in_bytes,
                             trial->pointers[OUT] + i * plan->out_bytes))
            return false;
    return true;
}

bool peer_plan(const Peer *peer, const Layout *layout, const Trial *trial, Contender *contender) {
    Many many;
    double start = seconds_now();
    void *inner = describe_as_many(layout, &many) ? peer->plan(&many, trial) : NULL;
    if (!inner)
        return false;
    PeerPlan *plan = allocate(1, sizeof *plan);
    *plan = (PeerPlan){peer, inner, many.loop.n, many.loop.in * element_bytes(&layout->arrays[IN]),
                       many.loop.out * element_bytes(&layout->arrays[OUT])};
    *contender = (Contender){peer->name, run_peer, plan, .first_seconds = seconds_now() - start};
    if (!trial || !peer->bind || peer->bind(inner, trial->rig))
        return true;
    peer_destroy(contender);
    return false;
}

void peer_destroy(Contender *contender) {
    PeerPlan *plan = contender->plan;
    if (plan)
        plan->peer->destroy(plan->plan);
    free(plan);
    contender->plan = NULL;
}
