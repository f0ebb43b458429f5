// A tile is the part of a pass that one block, or one cluster, does: whole transforms along the
// pass's pieces, side by side in some columns.
//
// Its points are numbered by digits. Each stage gives every thread some butterflies along one digit,
// which it reads from shared memory and writes back to the same slots; the first stage reads global
// memory instead, and the last writes it.
#pragma once
#include "gpu/limits.h"
#include "gpu/pass.h"

enum {
    WARP = 32,
    SECTOR_BYTES = 32,
    LINE_BYTES = 128,
    SECTORS_A_LINE = LINE_BYTES / SECTOR_BYTES,
    MAX_RADICES = 12, // a pass that needs more is cut in two
    MAX_COLUMN_DIGITS = 4,
    MAX_DIGITS = MAX_RADICES + MAX_COLUMN_DIGITS,
    MAX_PRIMES = 3, // digits that are convolutions
    MAX_INNER = 4,  // radices in each
    // There and back, with a copy at each end and one at the turn. A prime digit goes there and back itself.
    MAX_STAGES = 2 * (MAX_RADICES + MAX_PRIMES * (2 * MAX_INNER - 2)) + 3,
    NO_DIGIT = -1,
    EARLY_COPY = -1,                  // the position before digit 0
    FEW_ROUNDS = 4,                   // of a stage, whose addresses all fit in registers
    MOST_WORDS_IN_FLIGHT = 32,        // that a thread loads ahead, in a stage of more rounds
    SHARED_HEADER_BYTES = LINE_BYTES, // mailboxes or a ticket, and the points stay aligned
    MAILBOX_BYTES = 8,
    MAX_MAILBOXES = SHARED_HEADER_BYTES / MAILBOX_BYTES,
};

typedef struct {
    int piece;
    int size;
    int early_weight, late_weight; // in the piece's index, before and after its transform
    // A prime too large for a butterfly is a convolution of length size - 1, with these radices.
    int inner_count;
    unsigned char inner[MAX_INNER];
} Digit;

typedef struct {
    // The radices, in the order of the forward transform, and then the columns. In the first pass of
    // a real job, digit 0 has real inputs and only its outputs up to size/2 go on. Prime digits come
    // straight after that one, or else first, and are never next to global memory.
    Digit digits[MAX_DIGITS];
    int radix_count, digit_count;
    // An extra stage at that end only copies, in the order that suits global memory.
    bool staged_early, staged_late;
    // The blocks of a cluster share out digit owner[0] for the first `cut` radices, exchange, and
    // share out owner[1] for the rest.
    int cluster, cut, owner[2];
    int threads;
} Tile;

typedef struct {
    int position; // in the forward transform: its digit, or for a copy EARLY_COPY or radix_count
    int digit;    // that its butterflies run along, or NO_DIGIT in a copy
    int inner;    // which radix of a prime digit, or NO_DIGIT
    int radix;
    bool forward, backward; // a convolution's turn is both
    bool inverse;           // the prime digit is being transformed backward
    // A copy that stores a real signal's spectrum in the order of memory, rather than in the runs that the
    // halved digit and its mirror image make. The first digit of each piece stands for the whole piece.
    bool unfolds;
    bool is_real;           // a copy of the real signal
    int share;              // which owner applies
    const End *end;         // whose order the threads follow, if any
    int extent[MAX_DIGITS]; // of each digit in one block
    int items;              // butterflies in one block
} Stage;

// In the order in which they run.
int list_stages(const Pass *pass, const Tile *tile, Stage *stages);

// The digit has real inputs, and keeps half of its outputs.
static inline bool is_halved(const Pass *pass, int digit) {
    return digit == 0 && pass->number == 0 && pass->split.halved >= 0;
}
// The stage is the last on the time side of where prime digits go.
static inline bool precedes_primes(const Pass *pass, const Stage *stage) {
    return stage->position == (is_halved(pass, 0) ? 0 : EARLY_COPY);
}
static inline bool is_owner(const Tile *tile, int digit, int share) {
    return tile->cluster > 1 && digit == tile->owner[share];
}
static inline bool exchanges_after(const Stage *stages, int count, int stage) {
    return stage + 1 < count && stages[stage + 1].share != stages[stage].share;
}
// The stage sends, and has read shared memory that the other blocks may then overwrite, or leave by ending.
static inline bool vacates(const Pass *pass, const Stage *stages, int count, int stage) {
    return exchanges_after(stages, count, stage) && (stage > 0 || is_on_shelf(&pass->load));
}
// Of a cluster's tile.
static inline int count_exchanges(const Pass *pass) {
    return pass->kind == JOB_CONVOLVE ? 2 : 1;
}
static inline int point_bytes(const Job *job) {
    return 2 * type_bytes(job->precision);
}

// Where the tile's points start in shared memory.
static inline int first_slot(const Pass *pass) {
    return SHARED_HEADER_BYTES + (pass->shelf ? pass->shelf->bytes : 0);
}

// The registers that a stage's butterfly fills.
static inline int stage_words(const Pass *pass, const Stage *stage) {
    return stage->radix * point_bytes(pass->job) / (stage->is_real || is_halved(pass, stage->digit) ? 8 : 4);
}
// The rounds of a first stage that load together, in turns of equal size.
static inline int rounds_in_flight(int rounds, int words) {
    int most = MOST_WORDS_IN_FLIGHT / words > FEW_ROUNDS ? MOST_WORDS_IN_FLIGHT / words : FEW_ROUNDS;
    int turns = (rounds + most - 1) / most;
    return (rounds + turns - 1) / turns;
}

// The rounds of any stage whose points a thread holds at once.
static inline int rounds_held(const Pass *pass, bool is_first, bool is_vacating, int rounds, int words) {
    if (is_vacating)
        return rounds;
    return is_first && !reads_own_shelf(pass) ? rounds_in_flight(rounds, words) : 1;
}

static inline bool can_unfold(const Pass *pass, const Tile *tile) {
    return pass->store.mirror == MIRROR_PIECES && tile->cluster == 1;
}

// The values of a digit that are kept between stages, in all blocks together.
int kept_size(const Pass *pass, const Tile *tile, int digit);
// And in one block.
int block_extent(const Pass *pass, const Tile *tile, int digit, int share);
// The slots that those take in a block's shared memory, which for a prime digit includes padding.
int block_slots(const Pass *pass, const Tile *tile, int digit, int share);
// Of one of a prime digit's radices: its stride in slots, and the product of the radices before it.
int inner_stride(const Digit *digit, int inner);
int inner_weight(const Digit *digit, int inner);
// How many values the frequency index takes that the axis's digits before this one make.
int64_t earlier_values(const Pass *pass, const Tile *tile, int digit);
// Whether the digit is its piece's first.
bool leads_piece(const Tile *tile, int digit);
// The points of a stage's butterfly on its time side or its frequency side.
int stage_points(const Pass *pass, const Tile *tile, const Stage *stage, bool is_late);
// The points that one block holds between stages.
int block_points(const Pass *pass, const Tile *tile);
// How many values of an untransformed piece one tile covers.
int tile_width(const Tile *tile, int piece);
// The next width to try. An extent that is barely more than double is taken whole, rather than left a sliver.
static inline int64_t doubled_width(int64_t width, int64_t extent) {
    return extent < 3 * width ? extent : 2 * width;
}
// Bytes between neighbouring values of the digit.
int64_t digit_stride(const Tile *tile, int digit, const End *end);

typedef struct {
    int count;
    int digits[MAX_DIGITS]; // fastest first
} Order;

// The digits other than `except`, as they lie in memory at that end.
Order memory_order(const Tile *tile, const End *end, int except);

// How a stage's butterflies are dealt to the threads: `step` in a round, starting afresh with each row.
typedef struct {
    int step, row, rounds;
} Deal;

// The first stage, which gives its order, has several rounds in flight. If they are many, they are
// dealt so that each is a constant away from the first, and needs no registers but its data's.
Deal deal_items(const Stage *stage, const Order *order, int threads);

// Of a stage that sends to other blocks. Unless global memory dictates it, this is the order of the
// end that the data is heading for, with the digits that are shared out last: neighbouring threads
// then send to neighbouring points of one block, which needs no padding between them.
Order sending_order(const Pass *pass, const Tile *tile, const Stage *stage);

// Contiguous bytes at an end, and whether each such run starts on a sector.
typedef struct {
    int64_t bytes;
    bool aligned;
} Stretch;

// What a stage's neighbouring threads touch in one access, or with `whole`, what its block does in all.
Stretch stretch_at(const Pass *pass, const Tile *tile, const Stage *stage, const End *end, bool whole);
