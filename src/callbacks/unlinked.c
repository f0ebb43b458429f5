// The two calls that the device-linked archive replaces.
#include "callbacks/transfer.h"

mufftResult mufftXtSetCallback(mufftHandle plan, void **routines, mufftXtCallbackType type,
                               void **callerInfo) {
    return mufftXtSetLinkedCallback(plan, routines, type, callerInfo, false, NULL);
}

mufftResult mufftXtClearCallback(mufftHandle plan, mufftXtCallbackType type) {
    return mufftXtSetLinkedCallback(plan, NULL, type, NULL, true, NULL);
}
