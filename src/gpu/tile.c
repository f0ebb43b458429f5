// The geometry of a tile, which the cost model and the generator both read.
#include "gpu/tile.h"

#include "math/integer.h"

int kept_size(const Pass *pass, const Tile *tile, int digit) {
    int size = tile->digits[digit].size;
    return is_halved(pass, digit) ? size / 2 + 1 : size;
}

int block_extent(const Pass *pass, const Tile *tile, int digit, int share) {
    int size = kept_size(pass, tile, digit);
    return tile->cluster > 1 && digit == tile->owner[share] ? (size + tile->cluster - 1) / tile->cluster
                                                            : size;
}

int block_points(const Pass *pass, const Tile *tile) {
    int before = 1;
    int after = 1;
    for (int d = 0; d < tile->digit_count; d++) {
        before *= block_extent(pass, tile, d, 0);
        after *= block_extent(pass, tile, d, 1);
    }
    return (int)max64(before, after);
}

int tile_width(const Tile *tile, int piece) {
    for (int d = tile->radix_count; d < tile->digit_count; d++)
        if (tile->digits[d].piece == piece)
            return tile->digits[d].size;
    return 1;
}

// Positions count the forward transform's stages: -1 and radix_count are the two copies.
static void make_stage(Stage *stage, const Pass *pass, const Tile *tile, int position, bool forward,
                       bool backward) {
    bool copies = position < 0 || position >= tile->radix_count;
    *stage = (Stage){.digit = copies ? NO_DIGIT : position,
                     .forward = forward,
                     .backward = backward,
                     .is_real = position < 0 && is_halved(pass, 0),
                     .share = tile->cluster > 1 && position >= tile->cut,
                     .end = forward && backward ? &pass->turn : NULL,
                     .items = 1};
    for (int d = 0; d < tile->digit_count; d++) {
        stage->extent[d] =
            d == 0 && stage->is_real ? tile->digits[d].size : block_extent(pass, tile, d, stage->share);
        stage->items *= d == stage->digit ? 1 : stage->extent[d];
    }
}

int list_stages(const Pass *pass, const Tile *tile, Stage *stages) {
    int first = tile->staged_early ? -1 : 0;
    int last = tile->staged_late || !tile->radix_count ? tile->radix_count : tile->radix_count - 1;
    bool turns = pass->kind == JOB_CONVOLVE;
    int count = 0;
    for (int at = first; pass->kind != JOB_BACKWARD && at <= last; at++)
        make_stage(&stages[count++], pass, tile, at, true, turns && at == last);
    for (int at = last - turns; pass->kind != JOB_FORWARD && at >= first; at--)
        make_stage(&stages[count++], pass, tile, at, false, true);
    stages[0].end = &pass->load;
    stages[count - 1].end = &pass->store;
    return count;
}

int64_t digit_stride(const Tile *tile, int digit, const End *end) {
    const Digit *d = &tile->digits[digit];
    return end->stride[d->piece] * (end->is_late ? d->late_weight : d->early_weight);
}

// A stride of zero is a broadcast, which says nothing about a good order: it goes last.
static uint64_t sort_key(const Tile *tile, int digit, const End *end) {
    return (uint64_t)digit_stride(tile, digit, end) - 1;
}

Order memory_order(const Tile *tile, const End *end, int except) {
    Order order = {0};
    for (int d = 0; d < tile->digit_count; d++) {
        if (d == except)
            continue;
        int i = order.count++;
        for (; i > 0 && sort_key(tile, order.digits[i - 1], end) > sort_key(tile, d, end); i--)
            order.digits[i] = order.digits[i - 1];
        order.digits[i] = d;
    }
    return order;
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
    for (int i = 0; i < order.count; i++) {
        int d = order.digits[i];
        if (digit_stride(tile, d, end) != stretch.bytes)
            break;
        // A halved digit and its mirror image are apart in one access, but together fill its size.
        bool fills = whole && is_halved(pass, d) && stage->extent[d] == kept_size(pass, tile, d) &&
                     (!end->is_late || tile->digits[d].size < pass->extent[tile->digits[d].piece]);
        stretch.bytes *= fills ? tile->digits[d].size : stage->extent[d];
    }
    int64_t starts = stretch.bytes | (end->mirror == MIRROR_NONE ? 0 : 1);
    for (int i = 0; i < pass->split.piece_count; i++)
        if (pass->extent[i] > 1 && end->stride[i] >= stretch.bytes)
            starts |= end->stride[i];
    stretch.aligned = starts % SECTOR_BYTES == 0;
    return stretch;
}
