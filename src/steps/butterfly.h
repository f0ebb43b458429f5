// Small DFTs as straight-line IR, for any radix, device and precision.
#pragma once
#include "ir/ir.h"

enum { MAX_BUTTERFLY = 128 };

// Transforms x[0..n) in place, with a negative exponent or a positive one. An input that is visibly
// real (imaginary parts ZERO) or Hermitian (x[n-k] is conjugate(x[k])) costs about half as much.
void butterfly_forward(Function *f, Complex *x, int n);
void butterfly_backward(Function *f, Complex *x, int n);

// Whether the butterfly of this prime, on complex points, is Rader's convolution.
bool butterfly_convolves(int prime);

// Makes x Hermitian from its lower half, visibly so, which leaves any code for the upper half unused.
void make_hermitian(Complex *x, int n);
