// The radices of a tile.
#pragma once
#include "gpu/tile.h"

typedef struct {
    int cap;     // on a radix that is not a prime
    int leader;  // the piece that gives a real pass a large digit to halve, or -1 for no such choice
    bool rising; // each piece's smallest radix comes first
} Factoring;

// Starts a tile with its radices. Returns false if they do not fit.
bool make_radices(const Pass *pass, Tile *tile, Factoring factoring);
