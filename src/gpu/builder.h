// A tile while its stages are being generated, and the butterflies of one thread.
#pragma once
#include "gpu/banks.h"
#include "gpu/generator.h"
#include "steps/butterfly.h"

typedef struct {
    Generator *g;
    Function *f;
    const Site *site;
    const Pass *pass;
    const Tile *tile;
    Stage stages[MAX_STAGES];
    int stage_count;
    Layout layout;
} Builder;

// One butterfly of one thread, and the point of it that is selected.
typedef struct {
    Value digit[MAX_DIGITS]; // counted over the whole cluster
    Value seat[MAX_DIGITS];  // where a prime digit's value is kept, in its own strides
    Value active;            // the thread has such a butterfly
    Value is_reversed;       // it stores its points from last to first
    Value from_end;          // its place in its line, counted from the far end if it is reversed
    Complex x[MAX_BUTTERFLY];
} Item;

// Numbering (items.c)
Deal deal_of(const Builder *b, int s);
// Finds the digits of the butterfly of stage s that this thread has in a round.
void number_item(const Builder *b, int s, int round, Item *item);
void select_point(const Builder *b, const Stage *stage, Item *item, int j);
// The value that the thread stores in turn j. If that is not point j, moves `place` to the point that it is.
Complex choose_output(const Builder *b, int s, const Item *item, int j, Place *place);
// The point that an unfolding stage stores: one that the tile holds, or the conjugate of its mirror image.
Complex read_unfolded(const Builder *b, const Stage *stage, const Item *item);
// Columns past the end of their piece are computed like the rest, but are not live.
Place place_of(const Builder *b, const Item *item, bool is_late, Value live);
// The frequency index that the axis's digits before this one make.
Value earlier_frequency(const Builder *b, const Item *item, int digit);

// Shared memory (exchange.c)
Complex read_slot(const Builder *b, const Item *item, int share, bool is_real, Value live);
void write_slot(const Builder *b, const Item *item, int share, bool is_real, Value live, Complex value);
void expect_points(const Builder *b);
void send_point(const Builder *b, const Item *item, int share, Complex value);

// Prime digits (rader.c)
Value prime_seat(const Builder *b, const Stage *stage, const Item *item, int digit);
Value inner_seat(const Builder *b, const Stage *stage, const Item *item, int j);
void transform_inner(const Builder *b, const Stage *stage, Item *item);
// Applies the twiddles of prime digits, if this is the stage next to them on the time side.
void twiddle_primes(const Builder *b, const Stage *stage, Item *item, bool undo);

// Multiplies a butterfly's points by the twiddles of frequency k, or by their conjugates (stages.c).
void twiddle_item(const Builder *b, const Stage *stage, Item *item, Value k, bool undo);
