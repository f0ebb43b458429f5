// Blurs a colour image with one convolution plan. Zero padding keeps the edges from wrapping around,
// and neither the padded image nor its spectrum needs a buffer.
#include "example.h"

enum { HEIGHT = 60, WIDTH = 90, CHANNELS = 3, RADIUS = 4, TAPS = 2 * RADIUS + 1 };

static float image[HEIGHT][WIDTH][CHANNELS], blurred[HEIGHT][WIDTH][CHANNELS], kernel[TAPS][TAPS];

static double blur_directly(int y, int x, int channel) {
    double sum = 0;
    for (int v = y - RADIUS; v <= y + RADIUS; v++)
        for (int u = x - RADIUS; u <= x + RADIUS; u++)
            if (v >= 0 && v < HEIGHT && u >= 0 && u < WIDTH)
                sum += image[v][u][channel] * kernel[y - v + RADIUS][x - u + RADIUS];
    return sum;
}

// The half spectrum of the kernel, padded around its middle to the size of the transform.
static void *make_filter(int64_t rows, int64_t columns) {
    skfft_problem problem = {.kind = SKFFT_R2C,
                             .shape = {rows, columns},
                             .in = {.shape = {TAPS, TAPS}, .centred = 1 << 0 | 1 << 1}};
    skfft_plan *plan = NULL;
    check(skfft_plan_create(&plan, &problem));
    void *taps = upload(kernel, sizeof kernel);
    void *filter = NULL;
    check(skfft_allocate(SKFFT_DEFAULT_DEVICE, &filter, rows * (columns / 2 + 1) * sizeof(float[2])));
    check(skfft_execute(plan, taps, filter, NULL));
    skfft_plan_destroy(plan);
    release(taps);
    return filter;
}

int main(void) {
    for (int i = 0; i < HEIGHT * WIDTH * CHANNELS; i++)
        image[i / CHANNELS / WIDTH][i / CHANNELS % WIDTH][i % CHANNELS] = (float)(i * i % 251) / 251;
    for (int y = -RADIUS; y <= RADIUS; y++)
        for (int x = -RADIUS; x <= RADIUS; x++)
            kernel[y + RADIUS][x + RADIUS] = (float)(exp(-(x * x + y * y) / 4.0) / (4 * M_PI));

    int64_t rows = skfft_next_fast_length(HEIGHT + RADIUS, SKFFT_C2C);
    int64_t columns = skfft_next_fast_length(WIDTH + RADIUS, SKFFT_R2C);
    skfft_problem problem = {
        .kind = SKFFT_R2R,
        .shape = {rows, columns, CHANNELS},
        .axes = 1 << 0 | 1 << 1,
        .in.shape = {HEIGHT, WIDTH},
        .out.shape = {HEIGHT, WIDTH},
        .filter = SKFFT_CONVOLVE,
    };
    skfft_plan *plan = NULL;
    check(skfft_plan_create(&plan, &problem));
    void *filter = make_filter(rows, columns);
    void *in = upload(image, sizeof image);
    void *out = upload(blurred, sizeof blurred);
    check(skfft_execute(plan, in, out, &(skfft_call){.filter = filter}));
    download(blurred, out, sizeof blurred);
    skfft_plan_destroy(plan);
    release(in);
    release(out);
    release(filter);

    double worst = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int channel = 0; channel < CHANNELS; channel++)
                worst = worse(worst, blurred[y][x][channel] - blur_directly(y, x, channel));
    return report("difference from a direct convolution", worst, 1e-5);
}
