// The functions that fold constants, against the C library's in a wider type.
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "base/list.h"
#include "base/names.h"
#include "base/reals.h"

enum { SAMPLE_COUNT = 3000 };

static const double edges[] = {0,
                               0.25,
                               0.5,
                               1,
                               2,
                               3,
                               8,
                               10,
                               1000,
                               709.7,
                               710.4,
                               745,
                               1023,
                               1e22,
                               DBL_MAX,
                               INFINITY,
                               NAN,
                               1 - DBL_EPSILON / 2,
                               1 + DBL_EPSILON,
                               3.141592653589793,
                               1.5707963267948966,
                               0x1.6AC5B262CA1FFp849, // of all doubles, the nearest to a multiple of pi / 2
                               DBL_MIN,
                               DBL_TRUE_MIN};

// Three in four are of the sizes that shaders have.
static double sample(uint64_t index) {
    if (index < 2 * COUNT_OF(edges))
        return index % 2 == 0 ? edges[index / 2] : -edges[index / 2];
    uint64_t bits = hash_combine(hash_combine(1, index), index), range = index % 4 == 0 ? 1000 : 10;
    double fraction = (double)(int64_t)(bits * 0x9E3779B97F4A7C15) / 0x1p63;
    return ldexp(fraction, (int)((bits >> 8) % (2 * range)) - (int)range);
}

// The reference has errors of its own, and a denormal is rounded twice.
static bool is_nearest(double value, long double reference) {
    double rounded = (double)reference;
    if (isnan(rounded) || isinf(rounded) || reference == 0)
        return isnan(rounded) ? isnan(value) : value == rounded && !signbit(value) == !signbit(rounded);
    if (fabs(rounded) < 16 * DBL_MIN)
        return fabs(value - rounded) <= 16 * DBL_TRUE_MIN;
    return fabsl(value - reference) <= ldexpl(0.502L, ilogb(rounded) - (DBL_MANT_DIG - 1));
}

#define FUNCTION(name) \
    { #name, real_##name, name##l }

Test(reals, functions_of_one_argument_round_to_the_nearest) {
    static const struct {
        const char *name;
        double (*ours)(double);
        long double (*reference)(long double);
    } functions[] = {FUNCTION(sin),  FUNCTION(cos),  FUNCTION(tan),  FUNCTION(asin), FUNCTION(acos),
                     FUNCTION(atan), FUNCTION(sinh), FUNCTION(cosh), FUNCTION(tanh), FUNCTION(exp),
                     FUNCTION(exp2), FUNCTION(log),  FUNCTION(log2), FUNCTION(log10)};
    for (size_t which = 0; which < COUNT_OF(functions); which++) {
        for (uint64_t index = 0; index < SAMPLE_COUNT; index++) {
            double x = sample(index), value = functions[which].ours(x);
            if (!is_nearest(value, functions[which].reference(x)))
                cr_expect_fail("%s(%a) is not %a", functions[which].name, x, value);
        }
    }
}

Test(reals, powers_and_directions_round_to_the_nearest) {
    for (uint64_t index = 0; index < 10 * SAMPLE_COUNT; index++) {
        double x = sample(index / 173), y = sample(index % 173);
        if (!is_nearest(real_pow(x, y), powl(x, y)))
            cr_expect_fail("pow(%a, %a) is not %a", x, y, real_pow(x, y));
        if (!is_nearest(real_atan2(y, x), atan2l(y, x)))
            cr_expect_fail("atan2(%a, %a) is not %a", y, x, real_atan2(y, x));
    }
}

Test(reals, zeros_and_nans_have_one_sign_on_every_host) {
    cr_expect(signbit(real_min(0.0, -0.0)) && signbit(real_min(-0.0, 0.0)));
    cr_expect(!signbit(real_max(0.0, -0.0)) && !signbit(real_max(-0.0, 0.0)));
    cr_expect(real_min(NAN, 1) == 1 && real_max(1, NAN) == 1);
    cr_expect(!signbit(with_plain_nan(-NAN)) && with_plain_nan(-1) == -1);
}
