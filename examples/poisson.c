// Solves Poisson's equation on the unit square with insulating walls, as one plan. Cosines have no
// slope at the walls, and the Laplacian multiplies each by a number: transform, divide, transform back.
#include "example.h"

enum { ROWS = 48, COLUMNS = 64 };

// A solution with no slope at the walls and a mean of zero, and its Laplacian.
static double solution(double x, double y) {
    return exp(cos(M_PI * x)) * cos(2 * M_PI * y);
}
static double laplacian(double x, double y) {
    return M_PI * M_PI * (pow(sin(M_PI * x), 2) - cos(M_PI * x) - 4) * solution(x, y);
}

int main(void) {
    static double source[ROWS][COLUMNS], inverse_eigenvalues[ROWS][COLUMNS], answer[ROWS][COLUMNS];
    for (int j = 0; j < ROWS; j++) {
        for (int i = 0; i < COLUMNS; i++) {
            source[j][i] = laplacian((i + 0.5) / COLUMNS, (j + 0.5) / ROWS); // at the centres of the cells
            inverse_eigenvalues[j][i] = i || j ? -1 / (M_PI * M_PI * (i * i + j * j)) : 0;
        }
    }

    skfft_problem problem = {
        .kind = SKFFT_R2R,
        .shape = {ROWS, COLUMNS},
        .basis = {SKFFT_DCT2, SKFFT_DCT2},
        .in.type = SKFFT_F64,
        .filter = SKFFT_CONVOLVE,
        .placement = SKFFT_IN_PLACE,
    };
    skfft_plan *plan = NULL;
    check(skfft_plan_create(&plan, &problem));
    void *grid = upload(source, sizeof source);
    void *filter = upload(inverse_eigenvalues, sizeof inverse_eigenvalues);
    check(skfft_execute(plan, grid, grid, &(skfft_call){.filter = filter}));
    download(answer, grid, sizeof answer);
    skfft_plan_destroy(plan);
    release(grid);
    release(filter);

    double worst = 0;
    for (int j = 0; j < ROWS; j++)
        for (int i = 0; i < COLUMNS; i++)
            worst = worse(worst, answer[j][i] - solution((i + 0.5) / COLUMNS, (j + 0.5) / ROWS));
    return report("difference from the exact solution", worst, 1e-13);
}
