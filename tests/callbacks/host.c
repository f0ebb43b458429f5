// Callbacks as host functions.
#include "kind.h"

#define ROUTINE static
#define COUNT(counter) (++*(counter))
typedef size_t Offset;
static const float load_gain = 4, store_gain = 4;
#include "routines.h"

const bool kind_needs_gpu = false, kind_is_jit = false;

mufftResult attach(mufftHandle plan, mufftXtCallbackType type, void *info) {
    void *routines[] = ALL_ROUTINES;
    return mufftXtSetCallback(plan, &routines[type], type, &info);
}
