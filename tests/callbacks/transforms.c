// Every transform type and a range of layouts, with a load callback, a store callback and both, against
// the same plan without them. With arguments I and N, it does the Ith of N shares.
#include "kind.h"
#include "routines.h"

#include <math.h>
#include <string.h>

enum { SKIPPED = 77, LOAD = 1, STORE = 2, POISON = 0xff, SHARED_BYTES = 16 << 10 };

typedef struct {
    int rank, n[3], batch;
    int stride; // with padded embeds; 0 for the basic layout
    bool gpu_only;
} Layout;

static const Layout LAYOUTS[] = {
    {1, {1}, 3, 0, false},         {1, {2048}, 5, 0, false},     {1, {131}, 3, 0, false},
    {1, {105}, 4, 3, false},       {2, {12, 20}, 2, 2, false},   {2, {37, 41}, 2, 0, false},
    {3, {6, 10, 9}, 2, 0, false},  {2, {256, 256}, 3, 0, false}, {1, {1 << 18}, 2, 0, true},
    {2, {1024, 1024}, 6, 0, true}, {1, {65537}, 64, 0, true}, // more than one slice of the work area
};

typedef struct {
    const char *name;
    mufftType type;
    mufftXtCallbackType callbacks[2];
} Type;

static const Type TYPES[] = {
    {"C2C", MUFFT_C2C, {MUFFT_CB_LD_COMPLEX, MUFFT_CB_ST_COMPLEX}},
    {"R2C", MUFFT_R2C, {MUFFT_CB_LD_REAL, MUFFT_CB_ST_COMPLEX}},
    {"C2R", MUFFT_C2R, {MUFFT_CB_LD_COMPLEX, MUFFT_CB_ST_REAL}},
    {"Z2Z", MUFFT_Z2Z, {MUFFT_CB_LD_COMPLEX_DOUBLE, MUFFT_CB_ST_COMPLEX_DOUBLE}},
    {"D2Z", MUFFT_D2Z, {MUFFT_CB_LD_REAL_DOUBLE, MUFFT_CB_ST_COMPLEX_DOUBLE}},
    {"Z2D", MUFFT_Z2D, {MUFFT_CB_LD_COMPLEX_DOUBLE, MUFFT_CB_ST_REAL_DOUBLE}},
};

typedef struct {
    const Type *type;
    Layout layout;
    int sides;
    int embeds[3], distance;
    size_t reals, bytes; // in each array, whichever side it is
    void *ledgers[2];
} Case;

static bool is_double(const Case *c) {
    return c->type->callbacks[0] % 2;
}

static int parts(const Case *c, int side) {
    return c->type->callbacks[side] % 4 < MUFFT_CB_LD_REAL ? 2 : 1;
}

static double real_at(const Case *c, const void *array, size_t i) {
    return is_double(c) ? ((const double *)array)[i] : ((const float *)array)[i];
}

// A new device array: a copy, or else filled with a byte.
static void *upload(const void *host, int byte, size_t bytes) {
    void *filled = host ? NULL : memset(malloc(bytes), byte, bytes);
    void *array = NULL;
    SUCCEEDS(skfft_allocate(0, &array, bytes));
    SUCCEEDS(skfft_copy(0, array, host ? host : filled, bytes, NULL));
    SUCCEEDS(skfft_synchronize(0, NULL));
    free(filled);
    return array;
}

static void *download(const void *array, size_t bytes) {
    void *host = malloc(bytes);
    SUCCEEDS(skfft_copy(0, host, array, bytes, NULL));
    SUCCEEDS(skfft_synchronize(0, NULL));
    return host;
}

static void *random_array(const Case *c) {
    unsigned seed = 1;
    void *host = malloc(c->bytes);
    for (size_t i = 0; i < c->reals; i++) {
        double value = (double)rand_r(&seed) / RAND_MAX - 0.5;
        if (is_double(c))
            ((double *)host)[i] = value;
        else
            ((float *)host)[i] = (float)value;
    }
    void *array = upload(host, 0, c->bytes);
    free(host);
    return array;
}

static void attach_all(const Case *c, mufftHandle plan, int sides) {
    for (int side = 0; side < 2; side++)
        if (sides >> side & 1)
            SUCCEEDS(attach(plan, c->type->callbacks[side], c->ledgers[side]));
}

static mufftHandle make_plan(Case *c, int sides) {
    Layout *l = &c->layout;
    int *embeds = l->stride ? c->embeds : NULL;
    mufftHandle plan = 0;
    size_t work_size = 0;
    SUCCEEDS(mufftCreate(&plan));
    attach_all(c, plan, kind_is_jit ? sides : 0);
    SUCCEEDS(mufftMakePlanMany(plan, l->rank, l->n, embeds, l->stride, c->distance, embeds, l->stride,
                               c->distance, c->type->type, l->batch, &work_size));
    attach_all(c, plan, kind_is_jit ? 0 : sides);
    return plan;
}

// How many elements a side has.
static size_t count_elements(const Case *c, int side) {
    const Layout *l = &c->layout;
    bool halved = parts(c, side) > parts(c, !side);
    size_t count = l->batch;
    for (int i = 0; i < l->rank; i++)
        count *= halved && i == l->rank - 1 ? l->n[i] / 2 + 1 : l->n[i];
    return count;
}

// Each element is visited, and only C2R may load one twice.
static void check_ledger(const Case *c, int side, const Ledger *given) {
    Ledger *ledger = download(c->ledgers[side], sizeof *ledger);
    int *visits = download(given->visits, c->reals * sizeof *visits);
    size_t visited = 0;
    for (size_t i = 0; i < c->reals; i++) {
        visited += visits[i] > 0;
        EXPECT(visits[i] <= (side == 0 && parts(c, 1) == 1 ? 2 : 1));
    }
    EXPECT(visited == count_elements(c, side) && ledger->complaints == 0);
    free(ledger);
    free(visits);
}

// The element numbered i of the output, in order, is at this offset.
static size_t output_offset(const Case *c, size_t i, bool in_place) {
    const Layout *l = &c->layout;
    size_t offset = 0;
    size_t pitch = l->stride ? l->stride : 1;
    for (int axis = l->rank - 1; axis >= 0; axis--) {
        bool is_real_axis = axis == l->rank - 1 && parts(c, 0) != parts(c, 1);
        size_t half = l->n[axis] / 2 + 1;
        size_t extent = is_real_axis && parts(c, 1) == 2 ? half : (size_t)l->n[axis];
        offset += i % extent * pitch;
        i /= extent;
        pitch *= l->stride                  ? (size_t)c->embeds[axis]
                 : is_real_axis && in_place ? 2 * half / parts(c, 1)
                                            : extent;
    }
    return offset + i * pitch;
}

static void check_values(const Case *c, const void *result, const void *plain, bool in_place) {
    void *got = download(result, c->bytes);
    void *want = download(plain, c->bytes);
    double gain = c->sides == (LOAD | STORE) ? GAIN * GAIN : GAIN;
    double error = 0;
    double energy = 0;
    for (size_t i = 0, count = count_elements(c, 1); i < count; i++) {
        size_t first = output_offset(c, i, in_place) * parts(c, 1);
        for (size_t j = first; j < first + parts(c, 1); j++) {
            double expected = gain * real_at(c, want, j);
            double difference = real_at(c, got, j) - expected;
            error += difference * difference;
            energy += expected * expected;
        }
    }
    EXPECT(sqrt(error / energy) < (is_double(c) ? 1e-14 : 4e-6));
    free(got);
    free(want);
}

static void check_untouched(const Case *c, const void *array) {
    unsigned char *host = download(array, c->bytes);
    EXPECT(host[0] == POISON && memcmp(host, host + 1, c->bytes - 1) == 0);
    free(host);
}

// A side with a callback gives Exec an array of NaNs, which must be neither read nor written.
static void run(const Case *c, const mufftHandle plans[2], bool in_place, int shared_bytes) {
    int direction = in_place ? MUFFT_INVERSE : MUFFT_FORWARD;
    void *plain[] = {random_array(c), upload(NULL, POISON, c->bytes)};
    void *data[] = {c->sides & LOAD ? upload(NULL, POISON, c->bytes) : random_array(c),
                    upload(NULL, POISON, c->bytes)};
    void *out = data[!in_place];
    Ledger ledgers[2];
    for (int side = 0; side < 2; side++) {
        ledgers[side] =
            (Ledger){side ? out : data[0], side ? upload(NULL, POISON, c->bytes) : random_array(c),
                     upload(NULL, 0, c->reals * sizeof(int)), shared_bytes, 0};
        SUCCEEDS(skfft_copy(0, c->ledgers[side], &ledgers[side], sizeof(Ledger), NULL));
    }
    SUCCEEDS(mufftXtExec(plans[0], plain[0], plain[!in_place], direction));
    SUCCEEDS(mufftXtExec(plans[1], data[0], out, direction));
    check_values(c, c->sides & STORE ? ledgers[1].values : out, plain[!in_place], in_place);
    if (c->sides & STORE && (!in_place || c->sides & LOAD))
        check_untouched(c, out);
    for (int side = 0; side < 2; side++) {
        if (c->sides >> side & 1)
            check_ledger(c, side, &ledgers[side]);
        void *arrays[] = {plain[side], data[side], ledgers[side].values, ledgers[side].visits};
        for (int i = 0; i < 4; i++)
            SUCCEEDS(skfft_free(0, arrays[i]));
    }
}

static void run_case(Case c) {
    const Layout *l = &c.layout;
    printf("%s rank %d n %d %d %d batch %d stride %d, sides %d\n", c.type->name, l->rank, l->n[0], l->n[1],
           l->n[2], l->batch, l->stride, c.sides);
    c.distance = l->stride ? l->stride : 1;
    for (int i = 0; i < l->rank; i++)
        c.distance *= c.embeds[i] = l->n[i] + 2;
    c.reals = (size_t)2 * c.distance * l->batch;
    c.bytes = c.reals * (is_double(&c) ? sizeof(double) : sizeof(float));
    for (int side = 0; side < 2; side++)
        c.ledgers[side] = upload(NULL, 0, sizeof(Ledger));
    mufftHandle plans[] = {make_plan(&c, 0), make_plan(&c, c.sides)};
    run(&c, plans, false, 0);
    // With one embed for both sides, real and complex rows do not line up in place.
    bool can_be_in_place = !l->stride || parts(&c, 0) == parts(&c, 1);
    int shared_bytes = c.sides == (LOAD | STORE) && l->rank == 2 ? SHARED_BYTES : 0;
    for (int side = 0; shared_bytes && side < 2; side++)
        SUCCEEDS(mufftXtSetCallbackSharedSize(plans[1], c.type->callbacks[side], shared_bytes));
    run(&c, plans, can_be_in_place, shared_bytes);
    for (int i = 0; i < 2; i++) {
        SUCCEEDS(mufftDestroy(plans[i]));
        SUCCEEDS(skfft_free(0, c.ledgers[i]));
    }
}

int main(int argc, char **argv) {
    skfft_device_info device;
    SUCCEEDS(skfft_query_device(0, &device));
    if (kind_needs_gpu && device.device == SKFFT_CPU)
        return SKIPPED;
    setvbuf(stdout, NULL, _IOLBF, 0);
    int share = argc == 3 ? atoi(argv[1]) : 0;
    int shares = argc == 3 ? atoi(argv[2]) : 1;
    int number = 0;
    EXPECT(share >= 0 && share < shares);
    for (const Type *type = TYPES; type < TYPES + sizeof TYPES / sizeof *TYPES; type++)
        for (const Layout *l = LAYOUTS; l < LAYOUTS + sizeof LAYOUTS / sizeof *LAYOUTS; l++)
            for (int sides = l->gpu_only ? LOAD | STORE : LOAD; sides <= (LOAD | STORE); sides++)
                if ((kind_needs_gpu || !l->gpu_only) && number++ % shares == share)
                    run_case((Case){.type = type, .layout = *l, .sides = sides});
    return 0;
}
