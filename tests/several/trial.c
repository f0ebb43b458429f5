#include "trial.h"

#include "check/dft.h"
#include "check/random.h"

#include <string.h>

#define OWN_FUNCTION(name) mufft##name,
const Library skipper = {LIBRARY_FUNCTIONS(OWN_FUNCTION)};

const Case CASES[] = {
    {MUFFT_C2C, {8}, 3, NATURAL, MUFFT_FORWARD},
    {MUFFT_Z2Z, {6, 10}, 11, INPUT, MUFFT_INVERSE},
    {MUFFT_R2C, {30}, 9, NATURAL, MUFFT_FORWARD},
    {MUFFT_D2Z, {4, 7}, 9, INPUT, MUFFT_FORWARD},
    {MUFFT_C2R, {3, 4, 10}, 10, INPUT, MUFFT_INVERSE},
    {MUFFT_Z2D, {15}, 17, NATURAL, MUFFT_INVERSE},
    {MUFFT_C2C, {64, 64}, 1, NATURAL, MUFFT_FORWARD},
    {MUFFT_Z2Z, {33, 35}, 1, SHUFFLED, MUFFT_INVERSE},
    {MUFFT_C2C, {37, 1, 34}, 1, NATURAL, MUFFT_INVERSE},
    {MUFFT_C2C, {35, 33, 6}, 1, NATURAL, MUFFT_FORWARD},
    {MUFFT_C2C, {32, 36, 3}, 1, SHUFFLED, MUFFT_FORWARD},
    {MUFFT_R2C, {33, 40}, 1, NATURAL, MUFFT_FORWARD},
    {MUFFT_Z2D, {34, 45}, 1, SHUFFLED, MUFFT_INVERSE},
    {MUFFT_D2Z, {33, 34, 5}, 1, NATURAL, MUFFT_FORWARD},
    {MUFFT_R2C, {32, 35, 8}, 1, SHUFFLED, MUFFT_FORWARD},
    {MUFFT_C2R, {35, 32, 6}, 1, NATURAL, MUFFT_INVERSE},
    {MUFFT_C2R, {33, 36, 7}, 1, SHUFFLED, MUFFT_INVERSE},
    {MUFFT_C2C, {64}, 1, NATURAL, MUFFT_FORWARD},
    {MUFFT_Z2Z, {128}, 1, INPUT_SHUFFLED, MUFFT_INVERSE},
    {MUFFT_C2C, {1024}, 1, NATURAL, MUFFT_INVERSE},
    {MUFFT_C2C, {4096}, 1, INPUT_SHUFFLED, MUFFT_FORWARD},
    {MUFFT_Z2Z, {32768}, 1, NATURAL, MUFFT_FORWARD},
    {0},
};

// An array on the host, as rows of the last axis.
typedef struct {
    int64_t rows, length; // of the whole signal
    bool is_double, is_real;
    int64_t used, pitch; // numbers in a row
    size_t bytes;
    Complex *values;
} Array;

void expect(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        printf("%s:%d: expected %s (last error: %s)\n", file, line, text, skfft_error());
        exit(1);
    }
}

skfft_device device_of(int ordinal) {
    skfft_device_info info;
    EXPECT(skfft_query_device(SKFFT_DEFAULT_DEVICE, &info) == SKFFT_OK);
    return info.device == SKFFT_CPU ? SKFFT_CPU : SKFFT_GPU + ordinal;
}

static int rank_of(const Case *test) {
    return test->n[2] ? 3 : test->n[1] ? 2 : 1;
}

static bool is_complex(const Case *test) {
    return test->type == MUFFT_C2C || test->type == MUFFT_Z2Z;
}

static Array array_of(const Case *test, bool is_spectrum) {
    Array array = {.rows = test->batch, .length = test->n[rank_of(test) - 1]};
    for (int axis = 0; axis < rank_of(test) - 1; axis++)
        array.rows *= test->n[axis];
    array.is_double = test->type == MUFFT_Z2Z || test->type == MUFFT_D2Z || test->type == MUFFT_Z2D;
    array.is_real = !is_complex(test) && !is_spectrum;
    int64_t stored = 2 * (is_complex(test) ? array.length : array.length / 2 + 1);
    array.used = array.is_real ? array.length : stored;
    array.pitch = test->format == INPUT ? array.used : stored;
    array.bytes = array.rows * array.pitch * (array.is_double ? sizeof(double) : sizeof(float));
    array.values = calloc(array.rows * array.length, sizeof(Complex));
    return array;
}

// A random signal and its spectrum, with the side that is the output scaled as the library will leave it.
static void fill(const Case *test, const Array *signal, const Array *spectrum) {
    Random random = {1};
    int64_t total = signal->rows * signal->length, stride = 1;
    for (int64_t i = 0; i < total; i++) {
        double re = random_fraction(&random) - 0.5, im = signal->is_real ? 0 : random_fraction(&random) - 0.5;
        spectrum->values[i] = signal->values[i] = re + im * I;
    }
    for (int axis = rank_of(test) - 1; axis >= 0; stride *= test->n[axis--]) {
        Dft *dft = dft_create(SKFFT_FOURIER, test->n[axis], SKFFT_FORWARD, false);
        for (int64_t i = 0; i < total; i++)
            if (i / stride % test->n[axis] == 0)
                dft_run(dft, spectrum->values + i, stride);
        dft_destroy(dft);
    }
    for (int64_t i = 0; test->direction == MUFFT_INVERSE && i < total; i++)
        signal->values[i] *= stride;
}

static long double number_at(const Array *array, int64_t row, int64_t i) {
    Complex value = array->values[row * array->length + (array->is_real ? i : i / 2)];
    return array->is_real || i % 2 == 0 ? creall(value) : cimagl(value);
}

static void *pack(const Array *array) {
    void *host = calloc(array->bytes, 1);
    for (int64_t row = 0; row < array->rows; row++) {
        for (int64_t i = 0; i < array->used; i++) {
            if (array->is_double)
                ((double *)host)[row * array->pitch + i] = (double)number_at(array, row, i);
            else
                ((float *)host)[row * array->pitch + i] = (float)number_at(array, row, i);
        }
    }
    return host;
}

static double relative_error(const Array *array, const void *host) {
    long double wrong = 0, energy = 0;
    for (int64_t row = 0; row < array->rows; row++) {
        for (int64_t i = 0; i < array->used; i++) {
            int64_t at = row * array->pitch + i;
            long double right = number_at(array, row, i);
            long double gap =
                (array->is_double ? ((const double *)host)[at] : ((const float *)host)[at]) - right;
            wrong += gap * gap;
            energy += right * right;
        }
    }
    return (double)sqrtl(wrong / energy) / (array->is_double ? 1e-15 : 4e-7);
}

static int64_t share_start(int64_t items, int count, int part) {
    return part * (items / count) + least(part, items % count);
}

// The natural index of a device's ith item, or -1 past its last. An item is a transform of a batch, a
// point of a 1D transform, or else all that has one x and y.
static int64_t natural_index(int64_t rows, int64_t columns, const Outcome *outcome, int count, int part,
                             int64_t i) {
    const mufftXt1dFactors *f = &outcome->factors;
    if (outcome->format != SHUFFLED) {
        i += share_start(rows, count, part) * columns;
        return i < share_start(rows, count, part + 1) * columns ? i : -1;
    }
    if (f->size) {
        int64_t string = (part * f->size / count + i) >> f->stringShift;
        int64_t substring = (i & f->stringMask) >> f->substringShift;
        return i < f->size / count
                   ? (i & f->substringMask) + string * f->substringLength + substring * f->factor1
                   : -1;
    }
    int64_t first = share_start(columns, count, part), width = share_start(columns, count, part + 1) - first;
    return i < rows * width ? i / width * columns + first + i % width : -1;
}

static bool holds(const Case *test, const Array *array, const char *host, const musaLibXtDesc *descriptor,
                  Outcome outcome) {
    int64_t rows = test->batch > 1 ? test->batch : test->n[0], columns = 1;
    if (test->batch == 1 && rank_of(test) > 1)
        columns = rank_of(test) == 3 && test->n[1] > 1 ? test->n[1] : array->pitch / 2;
    size_t item = array->bytes / (rows * columns);
    const musaXtDesc *parts = descriptor->descriptor;
    outcome.format = descriptor->subFormat;
    bool equal = true;
    for (int part = 0; part < parts->nGPUs; part++) {
        char *bytes = malloc(parts->size[part] + 1);
        skfft_device device = device_of(parts->GPUs[part]);
        EXPECT(skfft_copy(device, bytes, parts->data[part], parts->size[part], NULL) == SKFFT_OK);
        EXPECT(skfft_synchronize(device, NULL) == SKFFT_OK);
        for (int64_t i = 0, at;
             equal && (at = natural_index(rows, columns, &outcome, parts->nGPUs, part, i)) >= 0; i++)
            equal =
                (i + 1) * item <= parts->size[part] && memcmp(bytes + i * item, host + at * item, item) == 0;
        free(bytes);
    }
    return equal;
}

static void transform(const Library *library, mufftHandle plan, const Case *test, const Array *in,
                      const Array *out, Outcome *outcome) {
    musaLibXtDesc *input, *output, *natural = NULL;
    EXPECT(!library->XtMalloc(plan, &input, test->format));
    output = input;
    if (test->format == INPUT)
        EXPECT(!library->XtMalloc(plan, &output, MUFFT_XT_FORMAT_OUTPUT));
    char *given = pack(in), *result = calloc(out->bytes, 1);
    EXPECT(!library->XtMemcpy(plan, input, given, MUFFT_COPY_HOST_TO_DEVICE));
    EXPECT(!library->XtExecDescriptor(plan, input, output, test->direction));
    EXPECT(!library->XtMemcpy(plan, result, output, MUFFT_COPY_DEVICE_TO_HOST));
    if (test->batch == 1 && rank_of(test) == 1)
        EXPECT(!library->XtQueryPlan(plan, &outcome->factors, MUFFT_QUERY_1D_FACTORS));
    outcome->format = output->subFormat;
    memcpy(outcome->sizes, output->descriptor->size, output->descriptor->nGPUs * sizeof(size_t));
    outcome->error = relative_error(out, result);
    outcome->parts_in_order = holds(test, out, result, output, *outcome);
    outcome->unshuffles = output->subFormat != SHUFFLED ||
                          (!library->XtMalloc(plan, &natural, MUFFT_XT_FORMAT_INPLACE) &&
                           !library->XtMemcpy(plan, natural, output, MUFFT_COPY_DEVICE_TO_DEVICE) &&
                           holds(test, out, result, natural, *outcome));
    EXPECT(!library->XtFree(input) && (output == input || !library->XtFree(output)));
    EXPECT(!natural || !library->XtFree(natural));
    free(given);
    free(result);
}

Outcome run_case(const Library *library, const Case *test, int count, int *ordinals) {
    mufftHandle plan;
    size_t work_sizes[MOST_DEVICES];
    int n[] = {test->n[0], test->n[1], test->n[2]};
    EXPECT(!library->Create(&plan));
    Outcome outcome = {.planned = library->XtSetGPUs(plan, count, ordinals)};
    if (!outcome.planned)
        outcome.planned = library->MakePlanMany(plan, rank_of(test), n, NULL, 1, 0, NULL, 1, 0, test->type,
                                                test->batch, work_sizes);
    if (!outcome.planned) {
        Array signal = array_of(test, false), spectrum = array_of(test, true);
        bool is_forward = test->direction == MUFFT_FORWARD;
        fill(test, &signal, &spectrum);
        transform(library, plan, test, is_forward ? &signal : &spectrum, is_forward ? &spectrum : &signal,
                  &outcome);
        free(signal.values);
        free(spectrum.values);
    }
    EXPECT(!library->Destroy(plan));
    return outcome;
}

void print_outcome(const char *who, const Case *test, int count, const Outcome *outcome) {
    printf("%-7s x%d type %#x %dx%dx%d batch %d format %d: plan %d", who, count, test->type, test->n[0],
           test->n[1], test->n[2], test->batch, test->format, outcome->planned);
    if (!outcome->planned)
        printf(
            ", format %d, error %.2f, in order %d, unshuffles %d, bytes %zu..%zu, factor2 %lld, strings %lld",
            outcome->format, outcome->error, outcome->parts_in_order, outcome->unshuffles, outcome->sizes[0],
            outcome->sizes[count - 1], outcome->factors.factor2, outcome->factors.stringCount);
    printf("\n");
    fflush(stdout);
}
