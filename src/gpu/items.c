// Which butterflies a thread has, and where their points are in the pass.
#include "gpu/builder.h"
#include "math/integer.h"

// The compiler would otherwise keep what two stages both compute in registers, and spill it.
static Value thread_in_stage(const Builder *b, int s) {
    int number = b->site->turn * MAX_STAGES + s;
    Value thread = number ? ir_term(b->f, hidden_zero(b->g), number, thread_of(b->g)) : thread_of(b->g);
    return ir_within(b->f, thread, b->tile->threads);
}

Deal deal_of(const Builder *b, int s) {
    return deal_items(&b->stages[s], s == 0 ? &b->layout.order[s] : NULL, b->tile->threads);
}

// How many butterflies in a row are neighbours along the piece. After a short crop, a column may come
// between.
static int64_t neighbours_along(const Builder *b, int s, int piece) {
    const Order *order = &b->layout.order[s];
    int64_t count = 1;
    for (int i = 0; i < order->count; i++) {
        const Digit *digit = &b->tile->digits[order->digits[i]];
        if (digit->piece != piece || digit->early_weight != count)
            break;
        count *= digit->size;
    }
    return count;
}

// A cosine transform stores point j of n at 2j, and point n - 1 - j beside it. Where the threads run along
// whole lines of those, returns how many butterflies each line has, and otherwise 1.
static int64_t interleaved_items(const Builder *b, int s) {
    const Pass *pass = b->pass;
    const Side *side = pass->store.side;
    if (s < b->stage_count - 1 || pass->kind != JOB_BACKWARD || b->tile->cluster > 1 || !side->step_count)
        return 1;
    int piece = b->tile->digits->piece;
    int axis = pass->split.pieces[piece].axis;
    int64_t items = neighbours_along(b, s, piece);
    bool interleaves = side->steps->kind == STEP_FOLD && side->steps->first.scale == 2 &&
                       side->steps->axis == axis && items * b->stages[s].radix == pass->job->length[axis];
    return interleaves ? items : 1;
}

// Odd threads take a line's butterflies from its far end, so that neighbours fill whole sectors.
// With one butterfly to a line, it all folds away.
static Value interleave(const Builder *b, int64_t items, Value number, Item *item) {
    Function *f = b->f;
    Value in_line = ir_remainder(f, number, items);
    item->from_end = ir_quotient(f, in_line, 2);
    item->is_reversed = ir_not(f, ir_below(f, ir_remainder(f, in_line, 2), 1));
    Value mirrored = ir_affine(f, item->from_end, -1, items - 1);
    Value taken = ir_select(f, item->is_reversed, mirrored, item->from_end);
    return ir_term(f, ir_quotient(f, number, items), items, taken);
}

void number_item(const Builder *b, int s, int round, Item *item) {
    Function *f = b->f;
    const Stage *stage = &b->stages[s];
    const Order *order = &b->layout.order[s];
    Deal deal = deal_of(b, s);
    int rounds_a_row = (deal.row + deal.step - 1) / deal.step;
    int in_row = round % rounds_a_row * deal.step;
    int64_t count = min64(deal.step, deal.row - in_row);
    Value thread = thread_in_stage(b, s);
    item->active = ir_below(f, thread, count);
    Value rest =
        ir_affine(f, ir_within(f, thread, count), 1, (int64_t)round / rounds_a_row * deal.row + in_row);
    rest = interleave(b, interleaved_items(b, s), rest, item);
    for (int i = 0; i < order->count; i++) {
        int d = order->digits[i];
        item->digit[d] = ir_remainder(f, rest, stage->extent[d]);
        rest = ir_quotient(f, rest, stage->extent[d]);
        if (is_owner(b->tile, d, stage->share)) {
            item->digit[d] = ir_term(f, rank_of(b->g), stage->extent[d], item->digit[d]);
            item->active =
                ir_and(f, item->active, ir_below(f, item->digit[d], kept_size(b->pass, b->tile, d)));
        }
        if (b->tile->digits[d].inner_count && d != stage->digit && !stage->unfolds)
            item->seat[d] = prime_seat(b, stage, item, d);
    }
}

void select_point(const Builder *b, const Stage *stage, Item *item, int j) {
    if (stage->inner != NO_DIGIT)
        item->seat[stage->digit] = inner_seat(b, stage, item, j);
    else if (stage->digit != NO_DIGIT)
        item->digit[stage->digit] = ir_integer(b->f, j);
}

Complex choose_output(const Builder *b, int s, const Item *item, int j, Place *place) {
    Function *f = b->f;
    if (item->is_reversed == NO)
        return item->x[j];
    int radix = b->stages[s].radix;
    int64_t items = interleaved_items(b, s);
    Value index = ir_affine(f, item->from_end, 1, j * items);
    place->index[b->tile->digits->piece] =
        ir_select(f, item->is_reversed, ir_affine(f, index, -1, radix * items - 1), index);
    Complex opposite = item->x[radix - 1 - j];
    Value re = ir_select(f, item->is_reversed, opposite.re, item->x[j].re);
    return (Complex){re, ir_select(f, item->is_reversed, opposite.im, item->x[j].im)};
}

Complex read_unfolded(const Builder *b, const Stage *stage, const Item *item) {
    Function *f = b->f;
    const Digit *digits = b->tile->digits;
    Place place = place_of(b, item, true, YES);
    Value halved = ir_remainder(f, place.index[digits->piece], digits->size);
    Value is_kept = ir_below(f, halved, kept_size(b->pass, b->tile, 0));
    Item source = *item;
    for (int d = 0; d < b->tile->radix_count; d++) {
        Value index = place.index[digits[d].piece];
        index = ir_select(f, is_kept, index, negative_index(f, index, b->pass->extent[digits[d].piece]));
        index = ir_within(f, index, b->pass->extent[digits[d].piece]);
        source.digit[d] = ir_remainder(f, ir_quotient(f, index, digits[d].late_weight), digits[d].size);
        if (digits[d].inner_count)
            source.seat[d] = prime_seat(b, stage, &source, d);
    }
    Complex value = read_slot(b, &source, stage->share, false, YES);
    return conjugate_unless(f, is_kept, value);
}

Place place_of(const Builder *b, const Item *item, bool is_late, Value live) {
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

Value earlier_frequency(const Builder *b, const Item *item, int digit) {
    Function *f = b->f;
    const Piece *pieces = b->pass->split.pieces;
    int piece = b->tile->digits[digit].piece;
    Place place = place_of(b, item, true, YES);
    Value zero = ir_integer(f, 0);
    Value k = zero;
    for (int i = piece - 1; i >= 0 && pieces[i].axis == pieces[piece].axis; i--) {
        Value inside = ir_below(f, place.index[i], b->pass->extent[i]); // or the table would end too soon
        k = ir_term(f, ir_select(f, inside, place.index[i], zero), pieces[i].weight[DOMAIN_FREQUENCY], k);
    }
    for (int d = 0; d < digit; d++)
        if (b->tile->digits[d].piece == piece)
            k = ir_term(f, item->digit[d], earlier_values(b->pass, b->tile, d), k);
    return k;
}
