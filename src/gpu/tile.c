// The geometry of a tile, which the cost model and the generator both read.
#include "gpu/tile.h"

#include "math/integer.h"

#include <stdlib.h>

int kept_size(const Pass *pass, const Tile *tile, int digit) {
    int size = tile->digits[digit].size;
    return is_halved(pass, digit) ? size / 2 + 1 : size;
}

int block_extent(const Pass *pass, const Tile *tile, int digit, int share) {
    int size = kept_size(pass, tile, digit);
    return is_owner(tile, digit, share) ? (size + tile->cluster - 1) / tile->cluster : size;
}

// An odd stride keeps neighbouring threads in different banks.
int inner_stride(const Digit *digit, int inner) {
    int stride = 1;
    for (int i = digit->inner_count - 1; i > inner; i--)
        stride = stride * digit->inner[i] | 1;
    return stride;
}

int inner_weight(const Digit *digit, int inner) {
    int weight = 1;
    for (int i = 0; i < inner; i++)
        weight *= digit->inner[i];
    return weight;
}

int block_slots(const Pass *pass, const Tile *tile, int digit, int share) {
    const Digit *d = &tile->digits[digit];
    return d->inner_count ? inner_stride(d, 0) * d->inner[0] + 1 : block_extent(pass, tile, digit, share);
}

int block_points(const Pass *pass, const Tile *tile) {
    int before = 1;
    int after = 1;
    for (int d = 0; d < tile->digit_count; d++) {
        before *= block_slots(pass, tile, d, 0);
        after *= block_slots(pass, tile, d, 1);
    }
    return (int)max64(before, after);
}

int64_t earlier_values(const Pass *pass, const Tile *tile, int digit) {
    const Digit *d = &tile->digits[digit];
    return pass->split.pieces[d->piece].weight[DOMAIN_FREQUENCY] * d->late_weight;
}

bool leads_piece(const Tile *tile, int digit) {
    for (int d = 0; d < digit; d++)
        if (tile->digits[d].piece == tile->digits[digit].piece)
            return false;
    return true;
}

int stage_points(const Pass *pass, const Tile *tile, const Stage *stage, bool is_late) {
    return is_late && is_halved(pass, stage->digit) ? kept_size(pass, tile, 0) : stage->radix;
}

int tile_width(const Tile *tile, int piece) {
    for (int d = tile->radix_count; d < tile->digit_count; d++)
        if (tile->digits[d].piece == piece)
            return tile->digits[d].size;
    return 1;
}

// Gives a stage, whose place in the transform is set, its radix and its butterflies.
static void measure_stage(Stage *stage, const Pass *pass, const Tile *tile) {
    stage->radix = stage->items = 1;
    for (int d = 0; d < tile->digit_count; d++) {
        const Digit *digit = &tile->digits[d];
        int extent = d == 0 && stage->is_real ? digit->size : block_extent(pass, tile, d, stage->share);
        if (d != stage->digit) {
            stage->items *= extent;
        } else if (stage->inner == NO_DIGIT) {
            stage->radix = digit->size;
        } else {
            stage->radix = digit->inner[stage->inner];
            extent = (extent - 1) / stage->radix;
            stage->items *= extent;
        }
        stage->extent[d] = extent;
    }
}

// A prime digit's convolution goes there and back, whichever way the digit is transformed.
static Stage *add_position(Stage *next, const Pass *pass, const Tile *tile, int position, bool forward,
                           bool backward) {
    bool copies = position == EARLY_COPY || position == tile->radix_count;
    bool is_prime = !copies && tile->digits[position].inner_count;
    int last = is_prime ? tile->digits[position].inner_count - 1 : 0;
    for (int step = -last; step <= last; step++, next++) {
        *next = (Stage){.position = position,
                        .digit = copies ? NO_DIGIT : position,
                        .inner = is_prime ? last - abs(step) : NO_DIGIT,
                        .forward = is_prime ? step <= 0 : forward,
                        .backward = is_prime ? step >= 0 : backward,
                        .inverse = is_prime && backward,
                        .is_real = position == EARLY_COPY && is_halved(pass, 0),
                        .share = tile->cluster > 1 && position >= tile->cut,
                        .end = forward && backward ? &pass->turn : NULL};
        measure_stage(next, pass, tile);
    }
    return next;
}

static void unfold(Stage *stage, const Pass *pass, const Tile *tile) {
    stage->unfolds = true;
    stage->items = 1;
    for (int d = 0; d < tile->digit_count; d++) {
        const Digit *digit = &tile->digits[d];
        int length = (int)pass->extent[digit->piece];
        if (d < tile->radix_count)
            stage->extent[d] = !leads_piece(tile, d)                ? 1
                               : digit->piece == pass->split.halved ? length / 2 + 1
                                                                    : length;
        stage->items *= stage->extent[d];
    }
}

int list_stages(const Pass *pass, const Tile *tile, Stage *stages) {
    int first = tile->staged_early ? EARLY_COPY : 0;
    int last = tile->staged_late || !tile->radix_count ? tile->radix_count : tile->radix_count - 1;
    bool turns = pass->kind == JOB_CONVOLVE;
    Stage *next = stages;
    for (int at = first; pass->kind != JOB_BACKWARD && at <= last; at++)
        next = add_position(next, pass, tile, at, true, turns && at == last);
    for (int at = last - turns; pass->kind != JOB_FORWARD && at >= first; at--)
        next = add_position(next, pass, tile, at, false, true);
    if (tile->staged_late && can_unfold(pass, tile))
        unfold(&next[-1], pass, tile);
    stages[0].end = &pass->load;
    next[-1].end = &pass->store;
    return (int)(next - stages);
}

int64_t digit_stride(const Tile *tile, int digit, const End *end) {
    const Digit *d = &tile->digits[digit];
    return end->stride[d->piece] * (end->is_late ? d->late_weight : d->early_weight);
}

// A stride of zero is a broadcast, which says nothing about a good order: it goes last.
static uint64_t sort_key(const Tile *tile, int digit, const End *end) {
    return (uint64_t)digit_stride(tile, digit, end) - 1;
}

// Appends digits [from, to), sorted.
static void add_digits(Order *order, const Tile *tile, const End *end, int from, int to, int except) {
    int first = order->count;
    for (int d = from; d < to; d++) {
        if (d == except)
            continue;
        int i = order->count++;
        for (; i > first && sort_key(tile, order->digits[i - 1], end) > sort_key(tile, d, end); i--)
            order->digits[i] = order->digits[i - 1];
        order->digits[i] = d;
    }
}

Order memory_order(const Tile *tile, const End *end, int except) {
    int leader = end->columns_lead ? tile->radix_count : 0;
    Order order = {0};
    add_digits(&order, tile, end, leader, tile->digit_count, except);
    add_digits(&order, tile, end, 0, leader, except);
    return order;
}

Deal deal_items(const Stage *stage, const Order *order, int threads) {
    Deal deal = {threads, stage->items, (stage->items + threads - 1) / threads};
    if (!order || deal.rounds <= FEW_ROUNDS)
        return deal;
    // A round takes the fastest digits whole, and as much of the next as fits. Those make a row.
    int inner = 1;
    const int *next = order->digits;
    for (; inner * stage->extent[*next] <= threads; next++)
        inner *= stage->extent[*next];
    int rounds_a_row = (int)ceil_div(stage->extent[*next], threads / inner);
    deal.step = inner * (int)ceil_div(stage->extent[*next], rounds_a_row);
    deal.row = inner * stage->extent[*next];
    deal.rounds = stage->items / deal.row * rounds_a_row;
    return deal;
}

Order sending_order(const Pass *pass, const Tile *tile, const Stage *stage) {
    if (stage->end)
        return memory_order(tile, stage->end, stage->digit);
    Order all = memory_order(tile, stage->forward ? late_side(pass) : early_side(pass), stage->digit);
    Order order = {0};
    for (int i = 0; i < all.count; i++)
        if (all.digits[i] != tile->owner[0] && all.digits[i] != tile->owner[1])
            order.digits[order.count++] = all.digits[i];
    for (int i = 0; i < 2; i++) {
        int owner = tile->owner[i ? !stage->share : stage->share];
        if (owner != stage->digit)
            order.digits[order.count++] = owner;
    }
    return order;
}

Stretch stretch_at(const Pass *pass, const Tile *tile, const Stage *stage, const End *end, bool whole) {
    Order order = memory_order(tile, whole ? end : stage->end, whole ? NO_DIGIT : stage->digit);
    Stretch stretch = {element_bytes(&end->side->view), true};
    bool may_double = whole && pairs_reals(end->side);
    for (int i = 0; i < order.count; i++) {
        int d = order.digits[i];
        int64_t stride = digit_stride(tile, d, end);
        if (stage->extent[d] == 1)
            continue;
        // Points that are pairs of reals fill a line of twice as many elements.
        if (may_double && i > 0 && stride > stretch.bytes && stride <= 2 * stretch.bytes) {
            stretch.bytes = stride;
            may_double = false;
        }
        if (stride != stretch.bytes)
            break;
        // A halved digit and its mirror image are apart in one access, but together fill its size.
        bool fills = whole && !stage->unfolds && is_halved(pass, d) &&
                     stage->extent[d] == kept_size(pass, tile, d) &&
                     (!end->is_late || tile->digits[d].size < pass->extent[tile->digits[d].piece]);
        stretch.bytes *= fills ? tile->digits[d].size : stage->extent[d];
    }
    // A mirror image may start anywhere along the axes of the transform.
    bool mirrors = end->mirror != MIRROR_NONE && !stage->unfolds;
    int64_t starts = stretch.bytes;
    for (int i = 0; i < pass->split.piece_count; i++)
        if (pass->extent[i] > 1 &&
            (end->stride[i] >= stretch.bytes || (mirrors && pass->split.pieces[i].pass != NEVER)))
            starts |= end->stride[i];
    stretch.aligned = starts % SECTOR_BYTES == 0;
    return stretch;
}
