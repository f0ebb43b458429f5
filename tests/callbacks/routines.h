// One set of callbacks, compiled as host functions, as device functions and as LTO-IR. They keep their
// values away from the arrays that Exec is given, and count every visit.
#pragma once
#include "mufft.h"

enum { GAIN = 4 }; // that each callback applies

typedef struct {
    void *expected_data;
    void *values;
    int *visits;      // for each offset
    int shared_bytes; // that the callback was promised
    int complaints;
} Ledger;

#ifdef ROUTINE // the includer also gives Offset, COUNT, load_gain and store_gain
ROUTINE void *visit(void *data, Offset offset, void *info, void *shared) {
    Ledger *ledger = (Ledger *)info;
    volatile Offset on_stack[4]; // a callback may need local memory
    on_stack[offset % 4] = offset;
    COUNT(&ledger->visits[on_stack[offset % 4]]);
    if (data != ledger->expected_data || !shared != !ledger->shared_bytes)
        COUNT(&ledger->complaints);
    if (shared) // a transform that had the same bytes would go wrong
        ((volatile char *)shared)[offset * 61 % ledger->shared_bytes] = 0x7f;
    return ledger->values;
}

#define ROUTINES(letter, Element, SCALE)                                                                     \
    ROUTINE Element load_##letter(void *data, Offset offset, void *info, void *shared) {                     \
        Element value = ((Element *)visit(data, offset, info, shared))[offset];                              \
        SCALE(value, load_gain);                                                                             \
        return value;                                                                                        \
    }                                                                                                        \
    ROUTINE void store_##letter(void *data, Offset offset, Element value, void *info, void *shared) {        \
        SCALE(value, store_gain);                                                                            \
        ((Element *)visit(data, offset, info, shared))[offset] = value;                                      \
    }
#define SCALE_REAL(value, gain) ((value) *= (gain))
#define SCALE_COMPLEX(value, gain) ((value).x *= (gain), (value).y *= (gain))

ROUTINES(c, mufftComplex, SCALE_COMPLEX)
ROUTINES(z, mufftDoubleComplex, SCALE_COMPLEX)
ROUTINES(r, mufftReal, SCALE_REAL)
ROUTINES(d, mufftDoubleReal, SCALE_REAL)

// In the order of mufftXtCallbackType.
#define ALL_ROUTINES                                                                                         \
    {                                                                                                        \
        (void *)load_c, (void *)load_z, (void *)load_r, (void *)load_d, (void *)store_c, (void *)store_z,    \
            (void *)store_r, (void *)store_d                                                                 \
    }
#endif
