#include "check/full.h"
#include "check/compare.h"
#include <stdlib.h>
#include <string.h>

enum {
    POISON = 0xff, // a NaN in every floating-point type
    GUARD_BYTES = 1024,
    WORK = ARRAY_COUNT,
    BLOCK_COUNT,
};

// An allocation on the device, and its contents before and after a run.
typedef struct {
    int64_t bytes;
    int64_t origin; // where index 0 is
    char *device, *before, *after;
} Block;

typedef struct {
    Layout layout;
    const skfft_plan *plan;
    skfft_direction direction; // of the call
    Block blocks[BLOCK_COUNT];
    Block *out; // the input's, in place
    Random *random;
} Check;

static const char *const block_names[BLOCK_COUNT] = {
    "input", "output", "input's multiplier", "output's multiplier", "filter", "work area",
};

static bool block_create(Check *check, Block *block, int64_t origin, int64_t bytes) {
    *block = (Block){.bytes = bytes, .origin = origin};
    block->before = memset(allocate(bytes, 1), POISON, bytes);
    block->after = allocate(bytes, 1);
    return succeeded(skfft_allocate(check->layout.problem.device, (void **)&block->device, bytes));
}

static char *lowest_address(char *contents, const Block *block, const Array *array) {
    return contents + block->origin - bytes_below(array);
}

// A block for two arrays that share index 0, or for one that is named twice.
static bool place_arrays(Check *check, Block *block, const Array *a, const Array *b, int64_t guard) {
    int64_t alignment = most(element_bytes(a), element_bytes(b));
    int64_t below = most(bytes_below(a), bytes_below(b));
    int64_t above = most(span_bytes(a) - bytes_below(a), span_bytes(b) - bytes_below(b));
    int64_t misalignment = one_in(check->random, 2) ? 0 : random_between(check->random, 1, 7);
    int64_t origin = guard + ((below + alignment - 1) / alignment + misalignment) * alignment;
    return block_create(check, block, origin, origin + above + guard);
}

// Gaps stay poisoned, so that reading one shows in the result.
static void fill_array(Check *check, Role role, InputRule *rule) {
    Array *array = &check->layout.arrays[role];
    char *values = lowest_address(check->blocks[role].before, &check->blocks[role], array);
    array->values = values;
    Index index = {0};
    do {
        char *element = values + element_place(array, &index) * element_bytes(array);
        fill_randomly(element, array->type, array->parts, check->random);
        for (int part = 0; rule && part < array->parts; part++)
            write_number(element, array->type, part, rule(&index, part, check->random));
    } while (next_index(&index, array->shape, (1U << array->rank) - 1));
}

static bool create_blocks(Check *check, InputRule *rule) {
    const Array *arrays = check->layout.arrays;
    bool in_place = is_in_place(&check->layout);
    // Without guard bands, a sanitizer or the simulator sees stray reads too.
    int64_t guard = one_in(check->random, 3) ? 0 : GUARD_BYTES;
    check->out = &check->blocks[in_place ? IN : OUT];
    for (Role role = IN; role < ARRAY_COUNT; role++) {
        if (!arrays[role].parts || (role == OUT && in_place))
            continue;
        const Array *partner = &arrays[role == IN && in_place ? OUT : role];
        if (!place_arrays(check, &check->blocks[role], &arrays[role], partner, guard))
            return false;
        if (role != OUT)
            fill_array(check, role, role == IN ? rule : NULL);
    }
    int64_t work = (int64_t)skfft_work_size(check->plan);
    return !work || !check->layout.problem.caller_work_area ||
           block_create(check, &check->blocks[WORK], guard, work + 2 * guard);
}

static void *device_origin(const Block *block) {
    return block->device ? block->device + block->origin : NULL;
}

static bool execute(Check *check) {
    skfft_device device = check->layout.problem.device;
    Block *blocks = check->blocks;
    for (Block *b = blocks; b < blocks + BLOCK_COUNT; b++)
        if (b->device && !succeeded(skfft_copy(device, b->device, b->before, b->bytes, NULL)))
            return false;
    skfft_call call = {.work_area = device_origin(&blocks[WORK]),
                       .direction = check->direction,
                       .in_multiplier = device_origin(&blocks[IN_MULTIPLIER]),
                       .out_multiplier = device_origin(&blocks[OUT_MULTIPLIER]),
                       .filter = device_origin(&blocks[FILTER])};
    if (!succeeded(skfft_execute(check->plan, device_origin(&blocks[IN]), device_origin(check->out), &call)))
        return false;
    for (Block *b = blocks; b < blocks + BLOCK_COUNT; b++)
        if (b->device && !succeeded(skfft_copy(device, b->after, b->device, b->bytes, NULL)))
            return false;
    return succeeded(skfft_synchronize(device, NULL));
}

// From one image of a block to another.
static void copy_image(char *to, char *from, const Block *block, const Array *array, Index index,
                       unsigned axes) {
    copy_elements(lowest_address(to, block, array), lowest_address(from, block, array), array, index, axes);
}

// The offset from index 0 of the first byte that differs.
static long long first_difference(const char *a, const char *b, const Block *block) {
    int64_t at = 0;
    while (at < block->bytes && a[at] == b[at])
        at++;
    return at - block->origin;
}

static bool only_output_changed(const Check *check) {
    unsigned all_axes = (1U << check->layout.problem.rank) - 1;
    for (int i = 0; i < BLOCK_COUNT; i++) {
        const Block *block = &check->blocks[i];
        if (!block->device)
            continue;
        char *allowed = memcpy(allocate(block->bytes, 1), block->before, block->bytes);
        if (block == check->out)
            copy_image(allowed, block->after, block, &check->layout.arrays[OUT], (Index){0}, all_axes);
        if (block == check->out && i == IN)
            copy_image(allowed, block->after, block, &check->layout.arrays[IN], (Index){0}, all_axes);
        if (i == WORK)
            memcpy(allowed + block->origin, block->after + block->origin, block->bytes - 2 * block->origin);
        long long at = first_difference(allowed, block->after, block);
        free(allowed);
        if (at < block->bytes - block->origin)
            return FAIL("byte %lld from the pointer to the %s was changed", at, block_names[i]);
    }
    return true;
}

static bool repeats_exactly(Check *check) {
    const Layout *layout = &check->layout;
    const Array *in = &layout->arrays[IN], *out = &layout->arrays[OUT];
    Block *block = check->out, *work = &check->blocks[WORK];
    char *first = memcpy(allocate(block->bytes, 1), block->after, block->bytes);
    if (work->device) // the first run found it poisoned
        memset(work->before + work->origin, 1, work->bytes - 2 * work->origin);

    bool plants_nan =
        index_count(in->shape, batch_axes(layout)) > 1 && is_nested(in) && !is_integer(in->type);
    Index victim = {0};
    if (plants_nan) {
        set_index(&victim, in->shape, (1U << in->rank) - 1,
                  random_between(check->random, 0, element_count(in) - 1));
        char *values = lowest_address(check->blocks[IN].before, &check->blocks[IN], in);
        write_number(values, in->type, element_place(in, &victim) * in->parts, NAN);
    }
    bool ok = execute(check);
    if (ok) {
        char *second = memcpy(allocate(block->bytes, 1), first, block->bytes);
        copy_image(second, block->after, block, out, (Index){0}, (1U << out->rank) - 1);
        set_index(&victim, out->shape, layout->problem.axes, 0);
        if (plants_nan)
            copy_image(second, first, block, out, victim, layout->problem.axes);
        long long at = first_difference(first, second, block);
        if (at < block->bytes - block->origin)
            ok = FAIL("byte %lld of the output differs in a second run%s%s", at,
                      plants_nan ? ", with a NaN in member " : "",
                      plants_nan ? index_text(&victim, in->rank) : "");
        free(second);
    }
    free(first);
    return ok;
}

static bool check_call(Check check, InputRule *rule, double *error) {
    if (check.direction)
        check.layout.problem.direction = check.direction;
    bool ok =
        create_blocks(&check, rule) && execute(&check) &&
        matches_reference(&check.layout,
                          lowest_address(check.out->after, check.out, &check.layout.arrays[OUT]), error) &&
        only_output_changed(&check) && (check.direction || repeats_exactly(&check));
    for (Block *block = check.blocks; block < check.blocks + BLOCK_COUNT; block++) {
        if (block->device)
            skfft_free(check.layout.problem.device, block->device);
        free(block->before);
        free(block->after);
    }
    return ok || FAIL("%s%s%s", is_in_place(&check.layout) ? "in place: " : "",
                      check.direction ? "reversed by the call: " : "", failure());
}

bool check_fully(const skfft_problem *problem, InputRule *rule, double *error) {
    skfft_problem planned = *problem;
    char text[TEXT_CAPACITY];
    planned.device = SKFFT_DEFAULT_DEVICE;
    skfft_format(text, sizeof text, &planned);
    Random random = random_from_text(text);
    planned.device = problem->device;
    planned.caller_work_area |= one_in(&random, 2);

    skfft_plan *plan = NULL;
    *error = 0;
    if (!succeeded(skfft_plan_create(&plan, &planned)))
        return false;
    Check check = {.plan = plan, .random = &random};
    bool ok = layout_create(&check.layout, &planned, false) && check_call(check, rule, error);
    if (ok && planned.placement == SKFFT_EITHER_PLACE)
        ok = layout_create(&check.layout, &planned, true) && check_call(check, rule, error);
    if (ok && planned.kind == SKFFT_C2C && !planned.filter && is_fourier(&check.layout) &&
        one_in(&random, 3)) {
        check.direction = -check.layout.problem.direction;
        ok = check_call(check, rule, error);
    }
    skfft_plan_destroy(plan);
    return ok;
}
