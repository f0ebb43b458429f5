// Callbacks as LTO-IR, from the file that CALLBACK_FATBIN names.
#include "kind.h"

const bool kind_needs_gpu = true, kind_is_jit = true;

mufftResult attach(mufftHandle plan, mufftXtCallbackType type, void *info) {
    static const char *const names[] = {
        "load_c", "load_z", "outer::inner::load_r", "load_d", "store_c", "store_z", "store_r", "store_d"};
    static char code[1 << 20];
    const char *path = getenv("CALLBACK_FATBIN");
    FILE *file = path ? fopen(path, "rb") : NULL;
    EXPECT(file);
    size_t bytes = fread(code, 1, sizeof code, file);
    fclose(file);
    return mufftXtSetJITCallback(plan, names[type], code, bytes, type, &info);
}
