// A tile's points in shared memory, and their way from one block of a cluster to another.
#include "gpu/builder.h"

// Where the item's point is in the shared memory at `base`, of the block of that rank.
static Value slot_of(const Builder *b, const Item *item, int share, Value base, Value rank, bool is_real) {
    Function *f = b->f;
    int bytes = point_bytes(b->pass->job);
    Value address = ir_affine(f, base, 1, first_slot(b->pass));
    for (int d = 0; d < b->tile->digit_count; d++) {
        Value digit = b->tile->digits[d].inner_count ? item->seat[d] : item->digit[d];
        if (is_owner(b->tile, d, share))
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

Complex read_slot(const Builder *b, const Item *item, int share, bool is_real, Value live) {
    Value slot = slot_of(b, item, share, shared_base(b->g), rank_of(b->g), is_real);
    return ir_load(b->f, shared_access(b, is_real), slot, live);
}

void write_slot(const Builder *b, const Item *item, int share, bool is_real, Value live, Complex value) {
    Value slot = slot_of(b, item, share, shared_base(b->g), rank_of(b->g), is_real);
    ir_store(b->f, shared_access(b, is_real), slot, live, value);
}

// Each exchange has a mailbox that counts the bytes of this block's share. The last block's may be short.
void expect_points(const Builder *b) {
    Function *f = b->f;
    int count = (b->tile->cluster > 1 ? count_exchanges(b->pass) : 0) + ships(b->pass);
    if (!count)
        return;
    make_mailboxes(b->g, count);
    Value leader = if_leader(b->g, YES);
    for (int s = 0; s < b->stage_count; s++) {
        if (!exchanges_after(b->stages, b->stage_count, s))
            continue;
        const Stage *next = &b->stages[s + 1];
        int owner = b->tile->owner[next->share];
        int each = next->extent[owner];
        int last = kept_size(b->pass, b->tile, owner) - each * (b->tile->cluster - 1);
        int64_t bytes = (int64_t)next->items * next->extent[next->digit] / each * point_bytes(b->pass->job);
        Value full = ir_integer(f, bytes * each);
        Value is_full = ir_below(f, rank_of(b->g), b->tile->cluster - 1);
        open_mailbox(b->g, ir_select(f, is_full, full, ir_integer(f, bytes * last)));
    }
    if (ships(b->pass))
        open_mailbox(b->g, shipped_bytes(b->g, b->pass));
    ir_end(f, leader);
}

void send_point(const Builder *b, const Item *item, int share, Complex value) {
    int owner = b->tile->owner[share];
    Value rank = ir_quotient(b->f, item->digit[owner], block_extent(b->pass, b->tile, owner, share));
    Value base = in_block(b->g, rank, shared_base(b->g));
    send_value(b->g, base, slot_of(b, item, share, base, rank, false), value);
}
