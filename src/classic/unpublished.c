// cuFFT exports two functions that are in none of its headers. Libraries that import them, such as
// libcufftw, must still load beside a drop-in. Their arguments are unknown, so both refuse.
#include "classic/report.h"

MUFFTAPI mufftResult cufftDebug(void);
MUFFTAPI mufftResult cufftXtMakePlanGuru64(void);

mufftResult cufftDebug(void) {
    return refuse(MUFFT_NOT_IMPLEMENTED, "cufftDebug is not offered: use SKFFT_LOG=1");
}

mufftResult cufftXtMakePlanGuru64(void) {
    return refuse(MUFFT_NOT_IMPLEMENTED, "cufftXtMakePlanGuru64 is not offered: use MakePlanMany64");
}
