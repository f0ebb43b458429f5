// A short transform from reals to reals, as a product with its matrix. That is more arithmetic than a DFT
// between steps, but far less moving. The matrix is what the job itself, in f64, makes of the identity.
#include "cpu/block.h"
#include "cpu/lanes.h"
#include "cpu/memory.h"
#include "support/error.h"

#include <string.h>

struct Matrix {
    int64_t inputs, outputs;
    Blocks probe; // a row of outputs for each input
};

typedef struct {
    Pass pass;
    Matrix *matrix;
    bool has_rows;
    Multiplier *multiplier;
    Product product;
} MatrixPass;

static void run(const Pass *pass, const Call *call) {
    const MatrixPass *self = (const MatrixPass *)pass;
    self->multiplier(&self->product, call->in, call->out, call->lines, call->gain);
}

static skfft_status probe(Matrix *matrix, double *entries, HostDft *dft) {
    int64_t n = matrix->inputs;
    double *identity = memset(entries + n * matrix->outputs, 0, n * n * sizeof *identity);
    for (int64_t i = 0; i < n; i++)
        identity[i * n + i] = 1;
    Run once = {.buffers = {[BUFFER_IN] = (char *)identity, [BUFFER_OUT] = (char *)entries}};
    char *scratch = NULL;
    skfft_status status = load_blocks(&matrix->probe, dft);
    if (status == SKFFT_OK)
        status = allocate_host((void **)&scratch, matrix->probe.worker_bytes);
    if (status == SKFFT_OK)
        run_blocks(&matrix->probe, &once, scratch);
    free(scratch);
    unload_blocks(&matrix->probe);
    return status;
}

static skfft_status fill(Pass *pass, HostDft *dft) {
    MatrixPass *self = (MatrixPass *)pass;
    Matrix *matrix = self->matrix;
    self->product.matrix = pass->table;
    int64_t inputs = matrix->inputs;
    int64_t outputs = matrix->outputs;
    double *entries = NULL;
    TRY(allocate_host((void **)&entries, inputs * (outputs + inputs) * sizeof *entries));
    skfft_status status = probe(matrix, entries, dft);
    for (int64_t i = 0; status == SKFFT_OK && i < inputs * outputs; i++) {
        double entry = entries[self->has_rows ? i : i % inputs * outputs + i / inputs];
        if (precision_of(pass->kernels) == SKFFT_F64)
            ((double *)pass->table)[i] = entry;
        else
            ((float *)pass->table)[i] = (float)entry;
    }
    free(entries);
    return status;
}

Pass *plan_product(const Planner *planner, Lines lines) {
    static const PassKind rows = {"matrix on rows", run, fill};
    static const PassKind columns = {"matrix on columns", run, fill};
    Matrix *matrix = lines.matrix;
    ptrdiff_t number = planner->point_bytes / 2;
    bool has_rows = lines.points.in == number && lines.points.out == number;
    const InstructionSet *set = planner->set;
    while (set[1].name && kernels_of(planner, set)->lanes > (has_rows ? matrix->outputs : lines.lines.length))
        set++;
    const Kernels *kernels = kernels_of(planner, set);
    MatrixPass *self = NEW_PASS(planner, MatrixPass, has_rows ? &rows : &columns, kernels,
                                max64(matrix->inputs, matrix->outputs));
    Axis distance = has_rows ? lines.lines : lines.points;
    self->matrix = matrix;
    self->has_rows = has_rows;
    self->multiplier = has_rows ? kernels->multiply_rows : kernels->multiply_columns;
    self->product = (Product){NULL, matrix->inputs, matrix->outputs, distance.in, distance.out};
    self->pass.table_bytes = matrix->inputs * matrix->outputs * number;
    return &self->pass;
}

// Whether the side holds plain reals, and its steps are linear and known when planning.
static bool is_constant(const Job *job, const Side *side) {
    for (int i = 0; i < side->step_count; i++) {
        const Step *step = &side->steps[i];
        if (step->kind >= STEP_POWER || (step->kind == STEP_MULTIPLY && step->view.buffer != BUFFER_TABLE))
            return false;
    }
    return side->view.type == job->precision && !side->view.is_complex;
}

// For a job with a batch axis and then the transformed one. The scale goes to `gain`, as a call chooses it.
static Side probe_side(Arena *arena, const Side *side, Buffer buffer, int64_t pitch, double gain[2]) {
    Step *steps = ARENA_NEW(arena, Step, side->step_count);
    Side probe = {{buffer, .type = SKFFT_F64, .stride = {pitch, 1}}, .steps = steps};
    for (int i = 0; i < side->step_count; i++) {
        const Step *step = &side->steps[i];
        if (step->kind == STEP_SCALE) {
            gain[0] *= step->factor;
            gain[1] *= step->inverse_factor;
            continue;
        }
        Step *copy = memcpy(&steps[probe.step_count++], step, sizeof *step);
        copy->axis = 1;
        copy->view = (View){step->view.buffer, step->view.table, .type = SKFFT_F64, true, .stride = {0, 1}};
        copy->view.table.type = SKFFT_F64;
    }
    return probe;
}

static Matrix *new_matrix(const Planner *planner, const Job *job, int axis, double gain[2]) {
    int64_t n = job->length[axis];
    int64_t half = job->real_axis < 0 ? n : n / 2 + 1;
    if (n > 2 * (MAX_MATRIX + 1)) // the longest DFT of so many reals, that of DST-I
        return NULL;
    int64_t inputs = count_reached(&job->in, axis, job->kind == JOB_BACKWARD ? half : n);
    int64_t outputs = count_reached(&job->out, axis, job->kind == JOB_FORWARD ? half : n);
    // It costs twice as much with 128 bits, which may have no fused multiply-add, and on columns whose
    // rows crowd the cache, since they are read again for every few outputs.
    bool is_narrow = !planner->set[1].name;
    bool is_crowded = job->in.view.stride[axis] * type_bytes(job->precision) % CROWDED_BYTES == 0;
    if (max64(inputs, outputs) > MAX_MATRIX >> (is_narrow || is_crowded))
        return NULL;
    Job *probe = ARENA_NEW(planner->arena, Job, 1);
    *probe = (Job){job->kind,   SKFFT_F64,        2,
                   {inputs, n}, .transformed = 2, .real_axis = job->real_axis < 0 ? -1 : 1};
    probe->in = probe_side(planner->arena, &job->in, BUFFER_IN, inputs, gain);
    probe->out = probe_side(planner->arena, &job->out, BUFFER_OUT, outputs, gain);
    Matrix *matrix = ARENA_NEW(planner->arena, Matrix, 1);
    *matrix = (Matrix){inputs, outputs};
    plan_blocks(&matrix->probe, &(Planner){planner->arena, planner->set, SKFFT_F64, 2 * sizeof(double)},
                probe, 1);
    return matrix;
}

bool plan_matrix(Blocks *blocks, const Planner *planner, const Job *job, int threads) {
    if (job->kind == JOB_CONVOLVE || __builtin_popcount(job->transformed) != 1 ||
        !is_constant(job, &job->in) || !is_constant(job, &job->out))
        return false;
    int axis = __builtin_ctz(job->transformed);
    int last = job->rank - 1;
    if (job->in.view.stride[last] != 1 || job->out.view.stride[last] != 1 ||
        (axis != last && job->length[last] < FEWEST_COLUMNS))
        return false;
    *blocks = (Blocks){job, .count = 1, .threads = 1, .gain = {1, 1}};
    Shape shape = {.rank = job->rank,
                   .transformed = job->transformed,
                   .variable = -1,
                   .threads = threads,
                   .matrix = new_matrix(planner, job, axis, blocks->gain)};
    if (!shape.matrix)
        return false;
    ptrdiff_t number = planner->point_bytes / 2;
    for (int i = 0; i < job->rank; i++)
        shape.axes[i] =
            (Axis){job->length[i], job->in.view.stride[i] * number, job->out.view.stride[i] * number};
    for (int i = 0; i < SIDES; i++) {
        Side *side = ARENA_NEW(planner->arena, Side, 1);
        side->view = (i == IN ? job->in : i == OUT ? job->out : job->filter).view;
        blocks->ends[i] = (End){side, ARENA_NEW(planner->arena, char *, 1)};
    }
    blocks->first = plan_axes(planner, shape);
    return true;
}
