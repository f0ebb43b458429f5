// Each kind of GPU schedule is reached and is right, whichever the cost model likes best.
#include "check/full.h"
#include "expect.h"

#include <fnmatch.h>

enum { MOST_CHOICES = 200, DESCRIPTION_BYTES = 4096 };

static const char CLUSTERS[] = "shared=16384";
static const char RELAYS[] = "cluster=1,shared=16384,l2=524288,processors=2";
// Jobs with no kernel of their own, and then the one that they share.
static const char JOINED[] = "*\njob [12]: +([!\n])\njob [23]: *handed over through L2*";
static const char ALL_JOINED[] = "+([!\n])\n+(job +([!\n])\n)  kernel: +([!\n]) through L2\n*";
static const char SHELVED[] =
    "*work area of 0 bytes\n+(job +([!\n])\n)  kernel: +([!\n]) resident, +([!,]) shared memory\n!(*kernel*)";
static const char SHIPPED[] =
    "*work area of 0 bytes\n+(job +([!\n])\n)  kernel: +([!\n]) clusters +([!\n]) shared memory\n!(*kernel*)";
static const char SPANNED[] =
    "*work area of 0 bytes\n+(job +([!\n])\n)  kernel: +([!\n]) shared memory\n* | *";

static const struct {
    const char *limits, *problem, *description;
} KINDS[] = {
    {CLUSTERS, "c2c 4096 3", "* | *"},
    {CLUSTERS, "r2c 60x126 3 inplace", "* | *"},
    {CLUSTERS, "c2r 6000 3", "* | *"},
    {CLUSTERS, "z2z 2048 3 convolve", "* | *"},
    {CLUSTERS, "c2c 1151 5", "* | *"},
    {RELAYS, "c2c 64x64 16", "*handed over through L2\n*"},
    {RELAYS, "c2r 64x96 40", "*in a ring*"},
    {RELAYS, "c2c 4096 30 convolve", "*convolve*handed over*convolve*"},
    {RELAYS, "r2r 32x32 100 dct2", JOINED},
    {RELAYS, "r2r 24x21 150 dst3 inplace", JOINED},
    {RELAYS, "d2d 10x12x20 20 dct1", JOINED},
    {RELAYS, "c2c 12x20 150 dct4", JOINED},
    {RELAYS, "r2r 24x32 100 dct2 inverse norm=ortho in.shape=100,20,30", JOINED},
    {RELAYS, "r2r 12x10x16 60 dct2", ALL_JOINED},
    {RELAYS, "r2r 32x32 100 dct2 convolve", ALL_JOINED},
    {"", "r2r 8x8 203 dct2", SHELVED},
    {"", "r2r 12x10x14 9 dst3 inplace", SHELVED},
    {"", "r2r 20x18 7 dct2 out.type=f16 out.shape=7,8,8", SHELVED},
    {"", "r2r 3x12x10x21 axes=1,2 dct3", SHELVED},
    {"", "d2d 9x12 5 basis=fourier,dst1,dct4 convolve", SHELVED},
    {"", "c2c 10x12 11 basis=fourier,dct2,fourier power", SHELVED},
    {"", "r2c 107x12 6 inplace", SHELVED},
    {"", "c2c 40 33 inplace out.centred=1", SHELVED},
    {"", "r2r 256x256 2 dct2", SHIPPED},
    {"", "r2r 50x61 3 dst3 inplace", SHIPPED},
    {"", "r2r 60x70 3 dct2 out.type=f16 out.shape=3,33,41", SHIPPED},
    {"", "c2c 12x14x20 3 dct4", SHIPPED},
    {"", "d2d 40x50 3 dst1 convolve", SHIPPED},
    {"", "c2c 167x167 2", SHIPPED},
    // Shares of whole sectors, whose points rotate, and a short last one.
    {"", "r2r 124x64 2 dct3", SHIPPED},
    {"", "z2z 8x16x32 2 dct2 convolve", SHIPPED},
    // The last cluster has fewer members of the batch than the others.
    {"", "r2r 30x20x7 axes=0,1 dct2", SHIPPED},
    // Only the last job keeps real and imaginary parts together.
    {"", "c2c 50x4x8 2 basis=fourier,dct2,dst1,fourier", SHIPPED},
    {CLUSTERS, "c2c 4096 3 inplace out.centred=1", SPANNED},
    {CLUSTERS, "c2c 2039 3 convolve", SPANNED},
    {CLUSTERS, "r2r 8192 2 dct2 convolve", SPANNED},
    {CLUSTERS, "c2c 4096 2 dct2 in.multiplier=complex power", SPANNED},
    // Cropped rows lie closer together than the digits of one row.
    {"", "r2r 81 600 dct3 out.shape=600,2", "*stages 9r 3 3, columns*"},
    {"", "r2r 8x256 3 dct3 out.shape=3,8,2", SHELVED},
    // Jobs 2 and 3 would fit a shelf, but job 3 writes, in larger planes, where job 2 reads.
    {"shared=4096", "r2r 20x6x6x160 dct2 in.shape=20,3,3,160 out.type=f16", "*job 3: +([!\n]) to shelf*"},
};

// Leaves the first choice with such a description in the environment.
static bool find_schedule(const skfft_problem *problem, const char *pattern) {
    for (int choice = 0; choice < MOST_CHOICES; choice++) {
        char text[DESCRIPTION_BYTES];
        snprintf(text, sizeof text, "%d", choice);
        setenv("SKFFT_GPU_SCHEDULE", text, true);
        skfft_plan *plan = NULL;
        if (skfft_plan_create(&plan, problem) != SKFFT_OK)
            return false;
        skfft_describe(text, sizeof text, plan, false);
        skfft_plan_destroy(plan);
        if (fnmatch(pattern, text, FNM_EXTMATCH) == 0)
            return true;
    }
    return false;
}

int main(void) {
    need_device();
    for (int i = 0; i < COUNT(KINDS); i++) {
        setenv("SKFFT_GPU_LIMITS", KINDS[i].limits, true);
        skfft_problem problem = parsed(KINDS[i].problem);
        double error = 0;
        if (EXPECT(find_schedule(&problem, KINDS[i].description), "%s has no schedule like %s",
                   KINDS[i].problem, KINDS[i].description))
            EXPECT(check_fully(&problem, NULL, &error), "%s: %s", KINDS[i].problem, failure());
    }
    return failures > 0;
}
