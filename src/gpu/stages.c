// The one tile generator: load, butterflies and exchanges, store.
#include "gpu/builder.h"
#include "gpu/twiddle.h"
#include "math/integer.h"

// Whether the points on that side of the stage are real numbers.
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
        } else if (stage->unfolds) {
            item->x[j] = read_unfolded(b, stage, item);
        } else {
            item->x[j] = read_slot(b, item, stage->share, is_real, live);
        }
    }
}

static void write_item(const Builder *b, int s, Item *item) {
    const Stage *stage = &b->stages[s];
    const End *end = &b->pass->store;
    bool is_real = holds_reals(b, stage, !stage->backward);
    int points = stage_points(b->pass, b->tile, stage, !stage->backward);
    bool mirrors = s == b->stage_count - 1 && end->mirror != MIRROR_NONE;
    for (int i = 0; i < points; i++) {
        // Points from opposite ends of the butterfly then share sectors, which L2 merges best at once.
        int j = !mirrors ? i : i % 2 ? points - 1 - i / 2 : i / 2;
        select_point(b, stage, item, j);
        if (s == b->stage_count - 1) {
            Place place = place_of(b, item, end->is_late, YES);
            if (stage->unfolds) // it stores each point for itself, as if it were its own mirror image
                place.halved_digit = ir_integer(b->f, 0);
            Complex value = choose_output(b, s, item, j, &place);
            store_at(b->g, b->site, &place, as_signal(b, end, value));
        } else if (exchanges_after(b->stages, b->stage_count, s)) {
            send_point(b, item, b->stages[s + 1].share, item->x[j]);
        } else {
            write_slot(b, item, stage->share, is_real, YES, item->x[j]);
        }
    }
}

void twiddle_item(const Builder *b, const Stage *stage, Item *item, Value k, bool undo) {
    Twiddles twiddles = plan_twiddles(b->pass, b->tile, stage);
    apply_twiddles(&b->g->port, &twiddles, k, item->x, undo);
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

// Rounds that have the same threads active share one branch, and so their addresses. The wait for the other
// blocks comes as late as it can while every thread still passes it.
static void finish_rounds(Builder *b, int s, Item *items, int count, bool are_read, bool waits) {
    Function *f = b->f;
    const Stage *stage = &b->stages[s];
    if (waits && items->active != YES)
        ir_effect(f, OP_CLUSTER_WAIT, NONE, NONE);
    for (Item *item = items; item < items + count;) {
        Value active = item->active;
        Value start = ir_if(f, active);
        for (; item < items + count && item->active == active; item++) {
            if (!are_read)
                read_item(b, s, item, YES);
            (stage->inner == NO_DIGIT ? transform_item : transform_inner)(b, stage, item);
            if (waits && item == items && active == YES)
                ir_effect(f, OP_CLUSTER_WAIT, NONE, NONE);
            write_item(b, s, item);
        }
        ir_end(f, start);
    }
}

// A block ships once the others have read their input. A tile that spans the cluster has met them for its
// exchange, which also keeps a block from ending while another reads its shelf.
static bool meets_to_ship(const Builder *b) {
    return ships(b->pass) && b->tile->cluster == 1;
}

// The first stage reads ahead, to have many loads in flight, unless they are from its own shelf. One that
// vacates reads all of its rounds before it lets the other blocks go on.
static void generate_rounds(Builder *b, int s, bool sends) {
    const Stage *stage = &b->stages[s];
    int rounds = deal_of(b, s).rounds;
    bool reaches_others = sends || (meets_to_ship(b) && s == b->stage_count - 1);
    bool reads_all = vacates(b->pass, b->stages, b->stage_count, s);
    bool reads_ahead = reads_all || (s == 0 && !reads_own_shelf(b->pass));
    int together = rounds_held(b->pass, s == 0, reads_all, rounds, stage_words(b->pass, stage));
    Item *items = ARENA_NEW(b->f->arena, Item, together);
    for (int first = 0; first < rounds; first += together) {
        int count = (int)min64(together, rounds - first);
        for (int i = 0; i < count; i++) {
            number_item(b, s, first + i, &items[i]);
            if (reads_ahead)
                read_item(b, s, &items[i], items[i].active);
        }
        if (reads_all) // this block's points are in registers, so the others may send
            arrive(b->g, true);
        finish_rounds(b, s, items, count, reads_ahead, reaches_others && first == 0);
    }
}

static void generate_stage(Builder *b, int s) {
    bool sends = exchanges_after(b->stages, b->stage_count, s);
    bool is_last = s == b->stage_count - 1;
    // A wait for other blocks shares the last barrier, if there is one.
    if (b->stage_count == 1 && b->site->before_store.counter) {
        await_counter(b->g, &b->site->before_store);
        ir_effect(b->f, OP_BARRIER, NONE, NONE);
    }
    generate_rounds(b, s, sends);
    if (s == 0 && meets_to_ship(b) && b->site->turn) // the shelf is free for what the others ship
        arrive(b->g, true);
    if (s == b->stage_count - 2)
        await_counter(b->g, &b->site->before_store);
    if (sends)
        await_mailbox(b->g);
    else if (!is_last)
        ir_effect(b->f, OP_BARRIER, NONE, NONE);
}

void generate_tile(Generator *g, const Launch *launch, const Site *site) {
    Builder b = {.g = g, .f = g->port.f, .site = site, .pass = site->pass, .tile = site->tile};
    g->site = site;
    b.stage_count = list_stages(b.pass, b.tile, b.stages);
    int bytes = point_bytes(b.pass->job);
    int room = shared_allowance(&launch->demand, &g->schedule->limits) - first_slot(b.pass);
    choose_layout(b.f->arena, &b.layout, b.pass, b.tile, b.stages, b.stage_count, room / bytes);
    expect_points(&b);
    if (!site->turn && (exchanges_after(b.stages, b.stage_count, 0) || meets_to_ship(&b)))
        arrive(g, false);
    for (int s = 0; s < b.stage_count; s++)
        generate_stage(&b, s);
    g->kernel->shared_bytes =
        (int)max64(g->kernel->shared_bytes, first_slot(b.pass) + b.layout.points * bytes);
}
