// The one tile generator: load, butterflies and exchanges, store.
#include "gpu/banks.h"
#include "gpu/generator.h"
#include "gpu/twiddle.h"
#include "math/integer.h"
#include "steps/butterfly.h"

#include <stdlib.h>

enum { MAILBOX_BYTES = 8 };

typedef struct {
    Generator *g;
    Function *f;
    const Site *site;
    const Pass *pass;
    const Tile *tile;
    Stage stages[MAX_STAGES];
    int stage_count;
    Layout layout;
    int exchanges; // that have been generated
} Builder;

// One butterfly of one thread.
typedef struct {
    Value digit[MAX_DIGITS]; // counted over the whole cluster
    Value active;            // the thread has such a butterfly
    Complex x[MAX_BUTTERFLY];
} Item;

static Value thread_of(const Builder *b) {
    return ir_given(b->f, OP_THREAD, 0, (Range){0, b->tile->threads - 1});
}

static Value rank_of(const Builder *b) {
    return ir_given(b->f, OP_RANK, 0, (Range){0, b->tile->cluster - 1});
}

static bool is_owner(const Builder *b, int digit, int share) {
    return b->tile->cluster > 1 && digit == b->tile->owner[share];
}

// Finds the digits of butterfly number round * threads + thread.
static void number_item(const Builder *b, const Stage *stage, const Order *order, int round, Item *item) {
    Function *f = b->f;
    int first = round * b->tile->threads;
    int64_t left = stage->items - first;
    item->active = ir_below(f, thread_of(b), left);
    Value rest = ir_affine(f, ir_within(f, thread_of(b), left), 1, first);
    for (int i = 0; i < order->count; i++) {
        int d = order->digits[i];
        item->digit[d] = ir_remainder(f, rest, stage->extent[d]);
        rest = ir_quotient(f, rest, stage->extent[d]);
        if (is_owner(b, d, stage->share)) {
            item->digit[d] = ir_term(f, rank_of(b), stage->extent[d], item->digit[d]);
            item->active =
                ir_and(f, item->active, ir_below(f, item->digit[d], kept_size(b->pass, b->tile, d)));
        }
    }
}

static void select_point(const Builder *b, const Stage *stage, Item *item, int j) {
    if (stage->digit != NO_DIGIT)
        item->digit[stage->digit] = ir_integer(b->f, j);
}

// Columns past the end of their piece are computed like the rest, but are not live.
static Place place_of(const Builder *b, const Item *item, bool is_late, Value live) {
    Function *f = b->f;
    Place place = {.live = live, .halved_digit = item->digit[0]};
    for (int i = 0; i < b->pass->split.piece_count; i++)
        place.index[i] = b->site->origin[i];
    for (int d = 0; d < b->tile->digit_count; d++) {
        const Digit *digit = &b->tile->digits[d];
        Value *index = &place.index[digit->piece];
        *index = ir_term(f, item->digit[d], is_late ? digit->late_weight : digit->early_weight, *index);
    }
    for (int i = 0; i < b->pass->split.piece_count; i++)
        if (!transforms(b->pass, i) && ir_below(f, place.index[i], b->pass->extent[i]) != YES) {
            Value extent = b->g->port.variable(&b->g->port, b->pass->extent[i]);
            place.live = ir_and(f, place.live, ir_below(f, ir_term(f, extent, -1, place.index[i]), 0));
        }
    return place;
}

// Shared memory

static Value shared_base(const Builder *b) {
    return ir_given(b->f, OP_SHARED, 0, SHARED_RANGE);
}

static Value mailbox_in(const Builder *b, Value base, int number) {
    return ir_affine(b->f, base, 1, (int64_t)number * MAILBOX_BYTES);
}

// Where the item's point is in the shared memory at `base`, of the block of that rank.
static Value slot_of(const Builder *b, const Item *item, int share, Value base, Value rank, bool is_real) {
    Function *f = b->f;
    int bytes = point_bytes(b->pass->job);
    Value address = ir_affine(f, base, 1, SHARED_HEADER_BYTES);
    for (int d = 0; d < b->tile->digit_count; d++) {
        Value digit = item->digit[d];
        if (is_owner(b, d, share))
            digit = ir_term(f, rank, -block_extent(b->pass, b->tile, d, share), digit);
        if (d == 0 && is_real) { // two reals share a point
            address = ir_term(f, ir_remainder(f, digit, 2), bytes / 2, address);
            digit = ir_quotient(f, digit, 2);
        }
        address = ir_term(f, digit, (int64_t)b->layout.stride[share][d] * bytes, address);
    }
    return address;
}

static Access shared_access(const Builder *b, bool is_real) {
    return (Access){.space = SPACE_SHARED, .type = b->f->precision, .is_complex = !is_real};
}

static void send(const Builder *b, const Item *item, int share, Complex value) {
    Function *f = b->f;
    int owner = b->tile->owner[share];
    Value rank = ir_quotient(f, item->digit[owner], block_extent(b->pass, b->tile, owner, share));
    Value base = ir_emit(
        f,
        (Node){.op = OP_REMOTE, .type = TYPE_INT, .operand = {shared_base(b), rank}, .range = SHARED_RANGE});
    Value slot = slot_of(b, item, share, base, rank, false);
    ir_emit(f,
            (Node){.op = OP_SEND, .operand = {slot, mailbox_in(b, base, b->exchanges), value.re, value.im}});
}

// Each exchange has a mailbox that counts the bytes of this block's share. The last block's may be short.
static void open_mailboxes(const Builder *b) {
    Function *f = b->f;
    Value leader = ir_if(f, ir_below(f, thread_of(b), 1));
    for (int s = 0, number = 0; s < b->stage_count; s++) {
        if (!exchanges_after(b->stages, b->stage_count, s))
            continue;
        const Stage *next = &b->stages[s + 1];
        int owner = b->tile->owner[next->share];
        int each = next->extent[owner];
        int last = kept_size(b->pass, b->tile, owner) - each * (b->tile->cluster - 1);
        int64_t bytes = (int64_t)next->items * next->extent[next->digit] / each * point_bytes(b->pass->job);
        Value full = ir_integer(f, bytes * each);
        Value is_full = ir_below(f, rank_of(b), b->tile->cluster - 1);
        Value expected = ir_select(f, is_full, full, ir_integer(f, bytes * last));
        ir_effect(f, OP_MAILBOX, mailbox_in(b, shared_base(b), number++), expected);
    }
    ir_end(f, leader);
}

// One stage

// The points of a butterfly on its time side or its frequency side.
static int count_points(const Builder *b, const Stage *stage, bool is_late) {
    return is_late && stage->digit != NO_DIGIT ? kept_size(b->pass, b->tile, stage->digit)
                                               : stage_radix(b->tile, stage);
}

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
    for (int j = 0; j < count_points(b, stage, !stage->forward); j++) {
        select_point(b, stage, item, j);
        if (s == 0) {
            Place place = place_of(b, item, end->is_late, live);
            item->x[j] = as_signal(b, end, load_at(b->g, b->site, end, &place));
        } else {
            Value slot = slot_of(b, item, stage->share, shared_base(b), rank_of(b), is_real);
            item->x[j] = ir_load(b->f, shared_access(b, is_real), slot, live);
        }
    }
}

static void write_item(const Builder *b, int s, Item *item) {
    const Stage *stage = &b->stages[s];
    const End *end = &b->pass->store;

    bool is_real = holds_reals(b, stage, !stage->backward);
    for (int j = 0; j < count_points(b, stage, !stage->backward); j++) {
        select_point(b, stage, item, j);
        if (s == b->stage_count - 1) {
            Place place = place_of(b, item, end->is_late, YES);
            store_at(b->g, b->site, &place, as_signal(b, end, item->x[j]));
        } else if (exchanges_after(b->stages, b->stage_count, s)) {
            send(b, item, b->stages[s + 1].share, item->x[j]);
        } else {
            Value slot = slot_of(b, item, stage->share, shared_base(b), rank_of(b), is_real);
            ir_store(b->f, shared_access(b, is_real), slot, YES, item->x[j]);
        }
    }
}

static void twiddle_item(const Builder *b, const Stage *stage, Item *item, bool undo) {
    if (stage->digit == NO_DIGIT)
        return;
    Function *f = b->f;
    const Piece *pieces = b->pass->split.pieces;
    int piece = b->tile->digits[stage->digit].piece;
    select_point(b, stage, item, 0);
    Place place = place_of(b, item, true, YES);
    Value zero = ir_integer(f, 0);
    Value k = zero;
    for (int i = piece - 1; i >= 0 && pieces[i].axis == pieces[piece].axis; i--) {
        Value inside = ir_below(f, place.index[i], b->pass->extent[i]);
        k = ir_term(f, ir_select(f, inside, place.index[i], zero), pieces[i].weight[DOMAIN_FREQUENCY], k);
    }

    for (int d = 0; d < stage->digit; d++)
        if (b->tile->digits[d].piece == piece)
            k = ir_term(f, item->digit[d],
                        b->tile->digits[d].late_weight * pieces[piece].weight[DOMAIN_FREQUENCY], k);

    Twiddles twiddles = plan_twiddles(b->pass, b->tile, stage->digit);
    Complex w[MAX_BUTTERFLY];
    load_twiddles(&b->g->port, &twiddles, k, w);
    for (int j = 1; j < twiddles.radix; j++)
        item->x[j] = complex_mul(f, item->x[j], undo ? conjugate(w[j]) : w[j]);
}

static void filter_item(const Builder *b, const Stage *stage, Item *item) {
    for (int j = 0; j < count_points(b, stage, true); j++) {
        select_point(b, stage, item, j);
        Place place = place_of(b, item, true, YES);

        item->x[j] = complex_mul(b->f, item->x[j], load_at(b->g, b->site, &b->pass->turn, &place));
    }
}

// Backward is forward's exact reverse, so its twiddles come after the butterfly.
static void transform_item(const Builder *b, const Stage *stage, Item *item) {
    int radix = stage_radix(b->tile, stage);
    if (stage->forward) {
        twiddle_item(b, stage, item, false);
        butterfly_forward(b->f, item->x, radix);
    }
    if (stage->forward && stage->backward)
        filter_item(b, stage, item);
    if (stage->backward) {
        if (is_halved(b->pass, stage->digit))
            make_hermitian(item->x, radix);
        butterfly_backward(b->f, item->x, radix);
        twiddle_item(b, stage, item, true);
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
        number_item(b, stage, &b->layout.order[s], round, &items[round]);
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
        transform_item(b, stage, &items[round]);
        if (sends && waits_late && round == 0)
            ir_effect(f, OP_CLUSTER_WAIT, NONE, NONE);
        write_item(b, s, &items[round]);
        ir_end(f, start);
    }
    if (s == b->stage_count - 2 && !sends)
        await_counter(b->g, &b->site->before_store);
    if (sends)
        ir_effect(f, OP_RECEIVE, mailbox_in(b, shared_base(b), b->exchanges++), NONE);
    else if (s + 1 < b->stage_count)
        ir_effect(f, OP_BARRIER, NONE, NONE);
}

static void start_builder(Builder *b, Generator *g, const Site *site) {
    *b = (Builder){.g = g, .f = g->port.f, .site = site, .pass = site->pass, .tile = site->tile};
    b->stage_count = list_stages(b->pass, b->tile, b->stages);
}

int generate_tile(Generator *g, const Site *site, int shared_allowance) {
    Builder b;
    start_builder(&b, g, site);
    int bytes = point_bytes(b.pass->job);
    choose_layout(&b.layout, b.pass, b.tile, b.stages, b.stage_count,
                  (shared_allowance - SHARED_HEADER_BYTES) / bytes);
    if (b.tile->cluster > 1)
        open_mailboxes(&b);
    if (exchanges_after(b.stages, b.stage_count, 0))
        ir_effect(b.f, OP_CLUSTER_ARRIVE, NONE, NONE);
    for (int s = 0; s < b.stage_count; s++)
        generate_stage(&b, s);
    return SHARED_HEADER_BYTES + b.layout.points * bytes;
}
