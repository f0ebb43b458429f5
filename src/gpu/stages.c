// The one tile generator: load, butterflies and exchanges, store.
#include "gpu/builder.h"
#include "gpu/twiddle.h"
#include "math/integer.h"

static bool holds_reals(const Builder *b, const Stage *stage, bool is_late) {
    return stage->is_real || (!is_late && is_halved(b->pass, stage->digit));
}

static Complex as_signal(const Builder *b, const End *end, Complex value) {
    bool is_real = end->domain == DOMAIN_TIME && b->pass->job->real_axis >= 0;
    return (Complex){value.re, is_real ? ZERO : value.im};
}

static void read_item(const Builder *b, int s, Item *item, Value live) {
    const Stage *stage = &b->stages[s];
    const End *end = &b->pass->load;

    bool is_real = holds_reals(b, stage, !stage->forward);
    for (int j = 0; j < stage_points(b->pass, b->tile, stage, !stage->forward); j++) {
        select_point(b, stage, item, j);
        if (s == 0) {
            Place place = place_of(b, item, end->is_late, live);
            item->x[j] = as_signal(b, end, load_at(b->g, b->site, end, &place));
        } else {
            item->x[j] = read_slot(b, item, stage->share, is_real, live);
        }
    }
}

static void write_item(const Builder *b, int s, Item *item) {
    const Stage *stage = &b->stages[s];
    const End *end = &b->pass->store;

    bool is_real = holds_reals(b, stage, !stage->backward);
    for (int j = 0; j < stage_points(b->pass, b->tile, stage, !stage->backward); j++) {
        select_point(b, stage, item, j);
        if (s == b->stage_count - 1) {
            Place place = place_of(b, item, end->is_late, YES);
            store_at(b->g, b->site, &place, as_signal(b, end, item->x[j]));
        } else if (exchanges_after(b->stages, b->stage_count, s)) {
            send_point(b, item, b->stages[s + 1].share, item->x[j]);
        } else {
            write_slot(b, item, stage->share, is_real, YES, item->x[j]);
        }
    }
}

void twiddle_item(const Builder *b, const Stage *stage, Item *item, Value k, bool undo) {
    Twiddles twiddles = plan_twiddles(b->pass, b->tile, stage);
    Complex w[MAX_BUTTERFLY];
    load_twiddles(&b->g->port, &twiddles, k, w);
    for (int j = 1; j < stage->radix; j++)
        item->x[j] = complex_mul(b->f, item->x[j], undo ? conjugate(w[j]) : w[j]);
}

static void filter_item(const Builder *b, const Stage *stage, Item *item) {
    for (int j = 0; j < stage_points(b->pass, b->tile, stage, true); j++) {
        select_point(b, stage, item, j);
        Place place = place_of(b, item, true, YES);

        item->x[j] = complex_mul(b->f, item->x[j], load_at(b->g, b->site, &b->pass->turn, &place));
    }
}

// Backward is forward's exact reverse, so its twiddles come after the butterfly.
static void transform_item(const Builder *b, const Stage *stage, Item *item) {
    select_point(b, stage, item, 0);
    Value k = stage->digit == NO_DIGIT ? NONE : earlier_frequency(b, item, stage->digit);
    if (stage->forward) {
        twiddle_item(b, stage, item, k, false);
        butterfly_forward(b->f, item->x, stage->radix);
        twiddle_primes(b, stage, item, false);
    }
    if (stage->forward && stage->backward)
        filter_item(b, stage, item);
    if (stage->backward) {
        twiddle_primes(b, stage, item, true);
        if (is_halved(b->pass, stage->digit))
            make_hermitian(item->x, stage->radix);
        butterfly_backward(b->f, item->x, stage->radix);
        twiddle_item(b, stage, item, k, true);
    }
}

// The first stage reads all its rounds at once, to have many loads in flight. So does one that sends,
// because the other blocks are about to write where it reads.
static void generate_stage(Builder *b, int s) {
    Function *f = b->f;
    const Stage *stage = &b->stages[s];
    int rounds = (int)ceil_div(stage->items, b->tile->threads);
    bool sends = exchanges_after(b->stages, b->stage_count, s);
    bool reads_ahead = s == 0 || sends;
    Item *items = ARENA_NEW(f->arena, Item, rounds);
    for (int round = 0; round < rounds; round++) {
        number_item(b, s, round, &items[round]);
        if (reads_ahead)
            read_item(b, s, &items[round], items[round].active);
    }
    if (sends && s > 0)
        ir_emit(f, (Node){.op = OP_CLUSTER_ARRIVE, .number = true});
    // The wait comes as late as it can while every thread still passes it.
    bool waits_late = items[0].active == YES;
    if (b->stage_count == 1 && b->site->before_store.counter) {
        await_counter(b->g, &b->site->before_store);
        ir_effect(f, OP_BARRIER, NONE, NONE);
    }
    if (sends && !waits_late)
        ir_effect(f, OP_CLUSTER_WAIT, NONE, NONE);

    for (int round = 0; round < rounds; round++) {
        Value start = ir_if(f, items[round].active);
        if (!reads_ahead)
            read_item(b, s, &items[round], YES);
        (stage->inner == NO_DIGIT ? transform_item : transform_inner)(b, stage, &items[round]);
        if (sends && waits_late && round == 0)
            ir_effect(f, OP_CLUSTER_WAIT, NONE, NONE);
        write_item(b, s, &items[round]);
        ir_end(f, start);
    }
    if (s == b->stage_count - 2 && !sends)
        await_counter(b->g, &b->site->before_store);
    if (sends)
        receive_points(b);
    else if (s + 1 < b->stage_count)
        ir_effect(f, OP_BARRIER, NONE, NONE);
}

int generate_tile(Generator *g, const Site *site, int shared_allowance) {
    Builder b = {.g = g, .f = g->port.f, .site = site, .pass = site->pass, .tile = site->tile};
    b.stage_count = list_stages(b.pass, b.tile, b.stages);
    int bytes = point_bytes(b.pass->job);
    choose_layout(b.f->arena, &b.layout, b.pass, b.tile, b.stages, b.stage_count,
                  (shared_allowance - SHARED_HEADER_BYTES) / bytes);
    if (b.tile->cluster > 1)
        open_mailboxes(&b);
    if (exchanges_after(b.stages, b.stage_count, 0))
        ir_effect(b.f, OP_CLUSTER_ARRIVE, NONE, NONE);
    for (int s = 0; s < b.stage_count; s++)
        generate_stage(&b, s);
    return SHARED_HEADER_BYTES + b.layout.points * bytes;
}
