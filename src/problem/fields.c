#include "problem/fields.h"

#include "problem/problem.h"

const TypeWord TYPE_WORDS[] = {
    {"c2c", SKFFT_C2C, SKFFT_F32},
    {"z2z", SKFFT_C2C, SKFFT_F64},
    {"h2h", SKFFT_C2C, SKFFT_F16},
    {"b2b", SKFFT_C2C, SKFFT_BF16},
    {"r2c", SKFFT_R2C, SKFFT_F32},
    {"d2z", SKFFT_R2C, SKFFT_F64},
    {"c2r", SKFFT_C2R, SKFFT_F32},
    {"z2d", SKFFT_C2R, SKFFT_F64},
    {"r2r", SKFFT_R2R, SKFFT_F32},
    {"d2d", SKFFT_R2R, SKFFT_F64},
    {0},
};

const Choice BASES[] = {
    {"fourier", SKFFT_FOURIER}, {"dct1", SKFFT_DCT1},
    {"dct2", SKFFT_DCT2},       {"dct3", SKFFT_DCT3},
    {"dct4", SKFFT_DCT4},       {"dst1", SKFFT_DST1},
    {"dst2", SKFFT_DST2},       {"dst3", SKFFT_DST3},
    {"dst4", SKFFT_DST4},       {0},
};
static const Choice KINDS[] = {
    {"c2c", SKFFT_C2C}, {"r2c", SKFFT_R2C}, {"c2r", SKFFT_C2R}, {"r2r", SKFFT_R2R}, {0}};
static const Choice TYPES[] = {
    {"default", SKFFT_DEFAULT_TYPE},
    {"f32", SKFFT_F32},
    {"f64", SKFFT_F64},
    {"f16", SKFFT_F16},
    {"bf16", SKFFT_BF16},
    {"i8", SKFFT_I8},
    {"i16", SKFFT_I16},
    {0},
};
static const Choice DIRECTIONS[] = {
    {"default", SKFFT_DEFAULT_DIRECTION}, {"forward", SKFFT_FORWARD}, {"inverse", SKFFT_INVERSE}, {0}};
static const Choice PLACEMENTS[] = {
    {"outofplace", SKFFT_OUT_OF_PLACE}, {"inplace", SKFFT_IN_PLACE}, {"either", SKFFT_EITHER_PLACE}, {0}};
static const Choice NORMS[] = {
    {"none", SKFFT_NORM_NONE},
    {"backward", SKFFT_NORM_BACKWARD},
    {"ortho", SKFFT_NORM_ORTHO},
    {"forward", SKFFT_NORM_FORWARD},
    {0},
};
static const Choice RESULTS[] = {
    {"value", SKFFT_VALUE}, {"magnitude", SKFFT_MAGNITUDE}, {"power", SKFFT_POWER}, {0}};
static const Choice MULTIPLIERS[] = {{"none", SKFFT_NO_MULTIPLIER},
                                     {"real", SKFFT_REAL_MULTIPLIER},
                                     {"complex", SKFFT_COMPLEX_MULTIPLIER},
                                     {0}};
static const Choice FILTERS[] = {
    {"none", SKFFT_NO_FILTER}, {"convolve", SKFFT_CONVOLVE}, {"correlate", SKFFT_CORRELATE}, {0}};

#define FIELD(member, ...)                                                                                   \
    { .name = #member, .offset = offsetof(skfft_problem, member), .form = __VA_ARGS__ }

const Field FIELDS[] = {
    FIELD(kind, FORM_CHOICE, .choices = KINDS),
    FIELD(axes, FORM_AXES),
    FIELD(real_axis, FORM_AXES),
    FIELD(basis, FORM_CHOICES, .choices = BASES),
    FIELD(direction, FORM_CHOICE, .choices = DIRECTIONS, .stands_alone = true),
    FIELD(placement, FORM_CHOICE, .choices = PLACEMENTS, .stands_alone = true),
    FIELD(real_input, FORM_FLAG),
    FIELD(in.type, FORM_CHOICE, .choices = TYPES),
    FIELD(in.shape, FORM_NUMBERS),
    FIELD(in.strides, FORM_NUMBERS),
    FIELD(in.centred, FORM_AXES),
    FIELD(in.multiplier, FORM_CHOICE, .choices = MULTIPLIERS),
    FIELD(in.multiplier_strides, FORM_NUMBERS),
    FIELD(filter, FORM_CHOICE, .choices = FILTERS, .stands_alone = true),
    FIELD(filter_strides, FORM_NUMBERS),
    FIELD(norm, FORM_CHOICE, .choices = NORMS),
    FIELD(scale, FORM_REAL),
    FIELD(out.type, FORM_CHOICE, .choices = TYPES),
    FIELD(out.shape, FORM_NUMBERS),
    FIELD(out.strides, FORM_NUMBERS),
    FIELD(out.centred, FORM_AXES),
    FIELD(out.multiplier, FORM_CHOICE, .choices = MULTIPLIERS),
    FIELD(out.multiplier_strides, FORM_NUMBERS),
    FIELD(result, FORM_CHOICE, .choices = RESULTS, .stands_alone = true),
    FIELD(device, FORM_DEVICE),
    FIELD(threads, FORM_COUNT),
    FIELD(caller_work_area, FORM_FLAG),
    {0},
};

const char *choice_name(const Choice *choices, int value) {
    while (choices->name && choices->value != value)
        choices++;
    return choices->name;
}

locale_t enter_c_locale(void) {
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL);
    return c_locale ? uselocale(c_locale) : NULL;
}

void leave_c_locale(locale_t previous) {
    if (previous)
        freelocale(uselocale(previous));
}

bool has_batch(const skfft_problem *problem) {
    return problem->rank > 1 && problem->axes == all_axes(problem->rank) - 1;
}

void set_every_basis(skfft_problem *problem, skfft_basis basis) {
    for (int i = 0; i < problem->rank; i++)
        problem->basis[i] = !problem->axes || has_axis(problem->axes, i) ? basis : SKFFT_FOURIER;
}

static bool lay_out_side(const skfft_problem *problem, Buffer buffer, skfft_side *side) {
    int64_t stride = 1;
    for (int step = 0; step < problem->rank; step++) {
        int axis = step ? problem->rank - step : 0;
        int64_t extent = side->shape[axis] ? side->shape[axis] : natural_extent(problem, buffer, axis);
        if (extent < 1 || extent > (INT64_C(1) << LOG2_MAX_ELEMENTS) / stride)
            return false;
        side->strides[axis] = stride;
        stride *= extent;
    }
    return true;
}

bool lay_out_in_columns(skfft_problem *problem) {
    skfft_problem halved = *problem;
    halved.real_axis = problem_real_axis(problem);
    return lay_out_side(&halved, BUFFER_IN, &problem->in) && lay_out_side(&halved, BUFFER_OUT, &problem->out);
}
