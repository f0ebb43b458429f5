#include "math/root.h"

#include <math.h>
#include <stdbool.h>

static const long double QUARTER_PI = 0.785398163397448309615660845819875721L;

Root root_of_unity(int64_t k, int64_t n) {
    // Reduce to the first octant in integers, where the angle is (pi/4) * eighths / n.
    int64_t eighths = 8 * ((k % n + n) % n);
    bool upper = eighths > 4 * n;
    if (upper)
        eighths = 8 * n - eighths;
    bool left = eighths > 2 * n;
    if (left)
        eighths = 4 * n - eighths;
    bool steep = eighths > n;
    if (steep)
        eighths = 2 * n - eighths;

    long double angle = QUARTER_PI * ((long double)eighths / (long double)n);
    long double cosine = cosl(angle);
    long double sine = eighths == n ? cosine : sinl(angle);
    long double x = steep ? sine : cosine;
    long double y = steep ? cosine : sine;
    return (Root){left ? -x : x, upper ? y : -y};
}
