// What a problem's output should be, from its definition, in long double.
#pragma once
#include "check/layout.h"

typedef struct {
    const Layout *layout;
    Dft *first[SKFFT_MAX_RANK];
    Dft *second[SKFFT_MAX_RANK]; // the way back, after a filter
} Reference;

Reference reference_create(const Layout *layout);
void reference_destroy(Reference *reference);

// One member of the batch, named by the batch axes of an index.
typedef struct {
    Complex *signal;
    // The mean square of an output, before cropping. Errors are relative to no less than this: what
    // is kept may by chance be near zero.
    long double typical;
} Member;

Member reference_member(const Reference *reference, const Index *index);
Complex reference_output(const Reference *reference, const Member *member, const Index *index);
void member_destroy(Member *member);

// The root of unity that joins an input to an output.
Complex fourier_term(const skfft_problem *p, const Index *in, const Index *out);
// One output of a Fourier transform with no fused steps, in linear time and no memory.
Complex direct_sum(const Layout *layout, const Index *index);
