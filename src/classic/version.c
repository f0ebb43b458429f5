// The one file that is compiled anew for each library, because the version is all that differs.
#include "classic/handle.h"

#ifndef CLASSIC_VERSION
#define CLASSIC_VERSION (1000 * SKFFT_VERSION_MAJOR + 100 * SKFFT_VERSION_MINOR + SKFFT_VERSION_PATCH)
#endif

const int classic_version = CLASSIC_VERSION;

mufftResult mufftGetVersion(int *version) {
    if (version) // cuFFT lets NULL pass here
        *version = classic_version;
    return MUFFT_SUCCESS;
}

mufftResult mufftGetProperty(libraryPropertyType type, int *value) {
    REQUIRE_POINTER(value);
    if ((unsigned)type > PATCH_LEVEL)
        return refuse(MUFFT_INVALID_TYPE, "library property %d is unknown", type);
    const int parts[] = {classic_version / 1000, classic_version / 100 % 10, classic_version % 100};
    *value = parts[type];
    return MUFFT_SUCCESS;
}
