#include "classic/request.h"

enum { MAX_CLASSIC_RANK = 3 };

typedef struct {
    mufftType type;
    skfft_kind kind;
    skfft_type storage;
    musaDataType in, out;
} TypeRow;

// The first row of each classic type is what that type means alone.
static const TypeRow TYPE_ROWS[] = {
    {MUFFT_C2C, SKFFT_C2C, SKFFT_F32, MUSA_C_32F, MUSA_C_32F},
    {MUFFT_R2C, SKFFT_R2C, SKFFT_F32, MUSA_R_32F, MUSA_C_32F},
    {MUFFT_C2R, SKFFT_C2R, SKFFT_F32, MUSA_C_32F, MUSA_R_32F},
    {MUFFT_Z2Z, SKFFT_C2C, SKFFT_F64, MUSA_C_64F, MUSA_C_64F},
    {MUFFT_D2Z, SKFFT_R2C, SKFFT_F64, MUSA_R_64F, MUSA_C_64F},
    {MUFFT_Z2D, SKFFT_C2R, SKFFT_F64, MUSA_C_64F, MUSA_R_64F},
    {MUFFT_C2C, SKFFT_C2C, SKFFT_F16, MUSA_C_16F, MUSA_C_16F},
    {MUFFT_R2C, SKFFT_R2C, SKFFT_F16, MUSA_R_16F, MUSA_C_16F},
    {MUFFT_C2R, SKFFT_C2R, SKFFT_F16, MUSA_C_16F, MUSA_R_16F},
    {MUFFT_C2C, SKFFT_C2C, SKFFT_BF16, MUSA_C_16BF, MUSA_C_16BF},
    {MUFFT_R2C, SKFFT_R2C, SKFFT_BF16, MUSA_R_16BF, MUSA_C_16BF},
    {MUFFT_C2R, SKFFT_C2R, SKFFT_BF16, MUSA_C_16BF, MUSA_R_16BF},
};

static bool matches(const TypeRow *row, const Request *request) {
    const musaDataType *types = request->data_types;
    if (!types)
        return row->type == request->type;
    return row->in == types[0] && row->out == types[1] && (types[2] == types[0] || types[2] == types[1]);
}

static mufftResult read_types(const Request *request, Transform *transform) {
    for (size_t i = 0; i < sizeof TYPE_ROWS / sizeof *TYPE_ROWS; i++) {
        if (matches(&TYPE_ROWS[i], request)) {
            transform->type = TYPE_ROWS[i].type;
            transform->problem.kind = TYPE_ROWS[i].kind;
            transform->problem.in.type = transform->problem.out.type = TYPE_ROWS[i].storage;
            return MUFFT_SUCCESS;
        }
    }
    const musaDataType *types = request->data_types;
    if (!types)
        return refuse(MUFFT_INVALID_TYPE, "type %#x is none of C2C, R2C, C2R, Z2Z, D2Z and Z2D",
                      request->type);
    return refuse(MUFFT_INVALID_TYPE,
                  "input, output and execution types are %d, %d and %d: they must be floating-point types "
                  "of one precision, and the input or the output must be complex",
                  types[0], types[1], types[2]);
}

static long long entry(const Request *request, const void *array, int i) {
    return request->wide ? ((const long long *)array)[i] : ((const int *)array)[i];
}

static mufftResult read_shape(const Request *request, skfft_problem *problem) {
    if (request->rank < 1 || request->rank > MAX_CLASSIC_RANK)
        return refuse(MUFFT_INVALID_VALUE, "rank is %d: it must be 1, 2 or 3", request->rank);
    if (!request->n)
        return refuse(MUFFT_INVALID_VALUE, "n is NULL");
    if (request->batch < 1)
        return refuse(MUFFT_INVALID_SIZE, "batch is %lld: it must be at least 1", request->batch);
    problem->rank = 1 + request->rank;
    problem->shape[0] = request->batch;
    for (int i = 0; i < request->rank; i++) {
        long long length = entry(request, request->n, i);
        if (length < 1)
            return refuse(MUFFT_INVALID_SIZE, "length %d is %lld: it must be at least 1", i, length);
        problem->shape[1 + i] = length;
        problem->axes |= 1U << (1 + i);
    }
    return MUFFT_SUCCESS;
}

// Embeds smaller than the lengths are fine: clients pass them, and the address formula still holds.
static mufftResult read_embedding(const Request *request, const Embedding *embedding, char side,
                                  int64_t *strides) {
    if (!embedding->embed)
        return MUFFT_SUCCESS;
    if (embedding->stride < 1 || embedding->dist < 1)
        return refuse(MUFFT_INVALID_VALUE, "%cstride is %lld and %cdist is %lld: both must be at least 1",
                      side, embedding->stride, side, embedding->dist);
    strides[0] = embedding->dist;
    strides[request->rank] = embedding->stride;
    for (int i = request->rank - 1; i > 0; i--) {
        long long extent = entry(request, embedding->embed, i);
        if (extent < 0 || __builtin_mul_overflow(strides[i + 1], extent, &strides[i]))
            return refuse(MUFFT_INVALID_VALUE, "%cnembed[%d] is %lld, which is negative or too large", side,
                          i, extent);
    }
    return MUFFT_SUCCESS;
}

skfft_placement placement_for(const Handle *handle, skfft_kind kind) {
    // A plan made for out of place runs in place as well, and keeps its packed rows.
    return handle->unpadded && kind != SKFFT_C2C ? SKFFT_OUT_OF_PLACE : SKFFT_EITHER_PLACE;
}

mufftResult translate(const Request *request, const Handle *handle, Transform *transform) {
    *transform = (Transform){0};
    skfft_problem *problem = &transform->problem;
    REQUIRE(read_types(request, transform));
    REQUIRE(read_shape(request, problem));
    REQUIRE(read_embedding(request, &request->in, 'i', problem->in.strides));
    REQUIRE(read_embedding(request, &request->out, 'o', problem->out.strides));
    problem->placement = placement_for(handle, problem->kind);
    problem->caller_work_area = handle->caller_work_area;
    return MUFFT_SUCCESS;
}
