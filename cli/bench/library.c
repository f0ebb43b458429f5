#include "bench/library.h"
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

bool load_library(const char *const *files, const char *prefix, const Symbol *symbols, int count) {
    void *library = NULL;
    // Bound at once, since FFTW and MKL export the same names.
    for (; *files && !library; files++)
        library = dlopen(*files, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL("%s", dlerror());
    for (int i = 0; i < count; i++) {
        char name[128];
        snprintf(name, sizeof name, "%s%s", prefix, symbols[i].name);
        void *address = dlsym(library, name);
        if (!address)
            return FAIL("%s", dlerror());
        memcpy(symbols[i].pointer, &address, sizeof address);
    }
    return true;
}
