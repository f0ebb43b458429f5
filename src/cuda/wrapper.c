#include "cuda/wrapper.h"

#include "support/error.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

// A wrapper leaves the mangling of the callback's name to the compiler, and is a kernel so that the link
// keeps it. It takes its operands from the registers that gpu/ptx_call.c names. The compiler turns
// origin + (at - origin) back into `at`, so most callbacks never compute their offset.
typedef struct {
    const View *in, *out;
    Text source;
} Wrappers;

static const char *element_name(const View *view) {
    if (view->type == SKFFT_F64)
        return view->is_complex ? "double2" : "double";
    return view->is_complex ? "float2" : "float";
}

// The name may be qualified: each namespace is opened around the declaration.
static void declare(Text *source, const char *name, const char *result, const char *element) {
    const char *colons = strstr(name, "::");
    if (colons) {
        text_add(source, "namespace %.*s {\n", (int)(colons - name), name);
        declare(source, colons + 2, result, element);
        text_add(source, "}\n");
    } else {
        text_add(source, "__device__ %s %s(void *, unsigned long long, %s%s void *, void *);\n", result, name,
                 element, *element ? "," : "");
    }
}

static void begin_wrapper(Text *source, const char *name, const View *view) {
    static const char *const pointers[] = {"at", "origin", "info"};
    const char *element = element_name(view);
    text_add(source, "extern \"C\" __global__ void %s() {\n%s value, *at, *origin;\nvoid *info;\n", name,
             element);
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++)
        text_add(
            source,
            "asm volatile(\"mov.b64 %%0, skipper_%s;\" : \"=l\"(%s));\n__builtin_assume(__isGlobal(%s));\n",
            pointers[i], pointers[i], pointers[i]);
    if (view->callback->shared_bytes)
        text_add(source, "__shared__ __align__(16) char shared[%zu];\n", view->callback->shared_bytes);
    else
        text_add(source, "void *shared = 0;\n");
}

static void move_value(Text *source, const View *view, bool is_result) {
    bool is_double = view->type == SKFFT_F64;
    for (int i = 0; i < (view->is_complex ? 2 : 1); i++)
        text_add(source,
                 is_result ? "asm volatile(\"mov.%s skipper_%s, %%0;\" :: \"%c\"(value%s));\n"
                           : "asm volatile(\"mov.%s %%0, skipper_%s;\" : \"=%c\"(value%s));\n",
                 is_double ? "f64" : "f32", i ? "im" : "re", is_double ? 'd' : 'f',
                 !view->is_complex ? ""
                 : i               ? ".y"
                                   : ".x");
}

static void wrap_load(Text *source, const View *view) {
    declare(source, view->callback->name, element_name(view), "");
    begin_wrapper(source, "skipper_load", view);
    text_add(source, "value = ::%s(origin, at - origin, info, shared);\n", view->callback->name);
    move_value(source, view, true);
    text_add(source, "}\n");
}

static void wrap_store(Text *source, const View *view) {
    declare(source, view->callback->name, "void", element_name(view));
    begin_wrapper(source, "skipper_store", view);
    move_value(source, view, false);
    text_add(source, "::%s(origin, at - origin, value, info, shared);\n}\n", view->callback->name);
}

static skfft_status write_wrappers(void *context) {
    Wrappers *wrappers = context;
    if (wrappers->in)
        wrap_load(&wrappers->source, wrappers->in);
    if (wrappers->out)
        wrap_store(&wrappers->source, wrappers->out);
    return SKFFT_OK;
}

static bool same_code(Code a, const Callback *b) {
    return a.bytes == b->code_bytes && memcmp(a.data, b->code, a.bytes) == 0;
}

static skfft_status link_wrappers(const Wrappers *wrappers, int capability, Code *ptx) {
    Code inputs[3];
    int count = 1;
    TRY(toolkit_compile_to_lto(wrappers->source.chars, capability, &inputs[0]));
    const View *views[] = {wrappers->in, wrappers->out};
    for (int i = 0; i < 2; i++) // one piece of code may hold both callbacks
        if (views[i] && !same_code(inputs[count - 1], views[i]->callback))
            inputs[count++] = (Code){views[i]->callback->code, views[i]->callback->code_bytes};
    skfft_status status = toolkit_link_to_ptx(inputs, count, capability, ptx);
    free((void *)inputs[0].data);
    return status;
}

skfft_status wrap_callbacks(const View *in, const View *out, int capability, Code *ptx) {
    Arena arena = {0};
    Wrappers wrappers = {in, out, {.arena = &arena}};
    skfft_status status = arena_run(&arena, write_wrappers, &wrappers);
    if (status == SKFFT_OK)
        status = link_wrappers(&wrappers, capability, ptx);
    arena_release(&arena);
    return status;
}
