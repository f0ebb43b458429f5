#include "cuda/splice.h"

#include "support/error.h"

#include <stdlib.h>
#include <string.h>

// Kernels call C++ wrappers, which leave the mangling of the callbacks' names to the compiler.
typedef struct {
    const View *in, *out;
    Text source;
} Wrappers;

static const char *real_name(const View *view) {
    return view->type == SKFFT_F64 ? "double" : "float";
}

static const char *element_name(const View *view) {
    return !view->is_complex ? real_name(view) : view->type == SKFFT_F64 ? "double2" : "float2";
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

static void add_shared(Text *source, const Callback *callback) {
    if (callback->shared_bytes)
        text_add(source, "__shared__ __align__(16) char shared[%zu];\n", callback->shared_bytes);
    else
        text_add(source, "void *shared = 0;\n");
}

// Unless a kernel takes its address, the link drops a wrapper as unused.
static void end_wrapper(Text *source, const char *name) {
    text_add(source, "}\nextern \"C\" __global__ void %s_keeper(void **kept) { *kept = (void *)%s; }\n", name,
             name);
}

static void wrap_load(Text *source, const View *view) {
    const char *element = element_name(view);
    declare(source, view->callback->name, element, "");
    text_add(source, "extern \"C\" __device__ %s2 skipper_load(%s *at, %s *origin, void *info) {\n",
             real_name(view), element, element);
    add_shared(source, view->callback);
    text_add(source, "%s value = ::%s(origin, at - origin, info, shared);\nreturn %s;\n", element,
             view->callback->name, view->is_complex ? "value" : "{value, 0}");
    end_wrapper(source, "skipper_load");
}

static void wrap_store(Text *source, const View *view) {
    const char *element = element_name(view);
    declare(source, view->callback->name, "void", element);
    text_add(source,
             "extern \"C\" __device__ void skipper_store(%s *at, %s *origin, void *info, %s re, %s im) {\n",
             element, element, real_name(view), real_name(view));
    add_shared(source, view->callback);
    text_add(source, "::%s(origin, at - origin, %s, info, shared);\n", view->callback->name,
             view->is_complex ? "{re, im}" : "re");
    end_wrapper(source, "skipper_store");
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

static skfft_status link_wrappers(const Wrappers *wrappers, int capability, Code *prelude) {
    Code inputs[3];
    int count = 1;
    TRY(toolkit_compile_to_lto(wrappers->source.chars, capability, &inputs[0]));
    const View *views[] = {wrappers->in, wrappers->out};
    for (int i = 0; i < 2; i++) // one piece of code may hold both callbacks
        if (views[i] && !same_code(inputs[count - 1], views[i]->callback))
            inputs[count++] = (Code){views[i]->callback->code, views[i]->callback->code_bytes};
    skfft_status status = toolkit_link_to_ptx(inputs, count, capability, prelude);
    free((void *)inputs[0].data);
    return status;
}

skfft_status splice_prepare(const View *in, const View *out, int capability, Code *prelude) {
    Arena arena = {0};
    Wrappers wrappers = {in, out, {.arena = &arena}};
    skfft_status status = arena_run(&arena, write_wrappers, &wrappers);
    if (status == SKFFT_OK)
        status = link_wrappers(&wrappers, capability, prelude);
    arena_release(&arena);
    return status;
}

bool calls_back(const char *ptx) {
    return strstr(ptx, "skipper_load") || strstr(ptx, "skipper_store");
}

const char *splice_kernel(Arena *arena, const Code *prelude, const char *ptx) {
    Text joined = {.arena = arena};
    text_add(&joined, "%s%s", (const char *)prelude->data, strchr(strstr(ptx, ".address_size"), '\n'));
    return joined.chars;
}
