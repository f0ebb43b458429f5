#include "gpu/factoring.h"

#include "gpu/radices.h"
#include "math/integer.h"

enum { LARGEST_LEADER = 100 }; // larger real butterflies spill

typedef struct {
    const Pass *pass;
    Tile *tile;
    int64_t left[MAX_PIECES]; // of each piece's length
} Maker;

static Digit *add_radix(Maker *m, int piece, int radix) {
    Tile *tile = m->tile;
    int done = (int)(m->pass->extent[piece] / m->left[piece]);
    m->left[piece] /= radix;
    tile->digits[tile->radix_count] = (Digit){piece, radix, (int)m->left[piece], done, .inner_count = 0};
    tile->digit_count = ++tile->radix_count;
    return &tile->digits[tile->radix_count - 1];
}

// Reals take half the registers, so it may be twice the cap, and the larger it is the less halving
// wastes. If the piece is one large prime, it is 1 and halves nothing.
static void add_leader(Maker *m, int piece, int cap) {
    int lead = (int)min64(2 * (int64_t)cap, LARGEST_LEADER);
    while (m->left[piece] % lead || beyond_butterflies(lead, m->pass->job->precision) > 1)
        lead--;
    add_radix(m, piece, lead);
}

static bool add_prime(Maker *m, int piece, int prime, int cap) {
    int radices[MAX_INNER];
    int count = choose_radices(prime - 1, cap, radices, MAX_INNER);
    bool is_halved_digit = !m->tile->radix_count && is_halved(m->pass, 0);
    if (count < 0 || is_halved_digit || m->tile->radix_count >= MAX_PRIMES + is_halved(m->pass, 0))
        return false;
    Digit *digit = add_radix(m, piece, prime);
    for (digit->inner_count = 0; digit->inner_count < count; digit->inner_count++)
        digit->inner[digit->inner_count] = (unsigned char)radices[digit->inner_count];
    return true;
}

// Slow pieces go first, which leaves the fast ones to neighbouring threads.
bool make_radices(const Pass *pass, Tile *tile, Factoring factoring) {
    *tile = (Tile){.cluster = 1};
    Maker m = {.pass = pass, .tile = tile};
    int piece_count = pass->split.piece_count;
    for (int i = 0; i < piece_count; i++)
        m.left[i] = transforms(pass, i) ? pass->extent[i] : 1;
    if (factoring.leader >= 0)
        add_leader(&m, factoring.leader, factoring.cap);
    for (int i = 0; i < piece_count; i++) {
        int prime = (int)beyond_butterflies(m.left[i], pass->job->precision);
        if (prime > 1 && !add_prime(&m, i, prime, factoring.cap))
            return false;
    }
    for (int i = 0; i < piece_count; i++) {
        int radices[MAX_RADICES];
        int count = choose_radices(m.left[i], factoring.cap, radices, MAX_RADICES - tile->radix_count);
        if (count < 0)
            return false;
        for (int r = 0; r < count; r++)
            add_radix(&m, i, radices[factoring.rising ? count - 1 - r : r]);
    }
    tile->staged_early = tile->digits[0].inner_count > 0;
    tile->staged_late = tile->radix_count && tile->digits[tile->radix_count - 1].inner_count;
    return true;
}
