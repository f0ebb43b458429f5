// MUSA declares the Xt calls in a header of this name. Here they are all in mufft.h.
#include <mufft.h>
