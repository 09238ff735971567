// Series in pairs of doubles, which hold about 100 bits, rounded once at the end. Only IEEE 754's basic operations
// decide a result, provided that the compiler fuses none of them.
#include "base/reals.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

// The sum of both, where `high` is that sum rounded.
typedef struct Pair {
    double high, low;
} Pair;

enum {
    TERM_COUNT = 20,        // of each series, enough for its reduced argument
    SATURATING_POWER = 800, // e to this overflows, and to its negative is zero
};

static const Pair one = {1, 0}, half_pi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const Pair log_of_two = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const Pair log_of_ten = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};

double real_min(double left, double right) {
    return right < left || isnan(left) || (right == left && signbit(right)) ? right : left;
}

double real_max(double left, double right) {
    return left < right || isnan(left) || (right == left && signbit(left)) ? right : left;
}

double with_plain_nan(double x) {
    return isnan(x) ? copysign(NAN, 1) : x;
}

// MinGW's library takes the root in a wider format, and so rounds twice.
double real_sqrt(double x) {
#ifdef __x86_64__
    return _mm_cvtsd_f64(_mm_sqrt_sd(_mm_set_sd(x), _mm_set_sd(x)));
#else
    return sqrt(x);
#endif
}

// ---- Pairs

static Pair pair(double x) {
    return (Pair){x, 0};
}

// By a power of two, or its negative.
static Pair scale(Pair x, double factor) {
    return (Pair){x.high * factor, x.low * factor};
}

static Pair exact_sum(double left, double right) {
    double sum = left + right, right_part = sum - left;
    return (Pair){sum, (left - (sum - right_part)) + (right - right_part)};
}

// Into halves whose products are exact.
static Pair split(double x) {
    double spread = x * (0x1p27 + 1), high = spread - (spread - x);
    return (Pair){high, x - high};
}

static Pair exact_product(double left, double right) {
    Pair a = split(left), b = split(right);
    double product = left * right;
    return (Pair){product, a.high * b.high - product + a.high * b.low + a.low * b.high + a.low * b.low};
}

static Pair add(Pair left, Pair right) {
    Pair highs = exact_sum(left.high, right.high), lows = exact_sum(left.low, right.low);
    Pair sum = exact_sum(highs.high, highs.low + lows.high);
    return exact_sum(sum.high, sum.low + lows.low);
}

static Pair subtract(Pair left, Pair right) {
    return add(left, scale(right, -1));
}

static Pair multiply(Pair left, Pair right) {
    Pair product = exact_product(left.high, right.high);
    return exact_sum(product.high, product.low + (left.high * right.low + left.low * right.high));
}

static Pair divide(Pair left, Pair right) {
    double quotient = left.high / right.high;
    return exact_sum(quotient, subtract(left, multiply(right, pair(quotient))).high / right.high);
}

static Pair square_root(Pair x) {
    double root = real_sqrt(x.high);
    return root == 0 ? x : exact_sum(root, subtract(x, exact_product(root, root)).high / (2 * root));
}

// 1 + z / 1! + z^2 / 2! + ..., for `first` 0 and `step` 1. The factorials start at `first`, and go up by `step`.
static Pair factorial_series(Pair z, int first, int step) {
    Pair sum = one;
    for (int last = first + TERM_COUNT * step; last > first; last -= step)
        sum = add(one, divide(multiply(sum, z), pair(step == 1 ? last : last * (last - 1))));
    return sum;
}

// x + x^3 / 3 + x^5 / 5 + ..., with signs that alternate if `sign` is negative.
static Pair odd_series(Pair x, double sign) {
    Pair z = scale(multiply(x, x), sign), sum = pair(0);
    for (int term = TERM_COUNT; term >= 0; term--)
        sum = add(divide(one, pair(2 * term + 1)), multiply(sum, z));
    return multiply(sum, x);
}

// ---- Powers and logarithms

// Not every library's ldexp rounds a denormal to the nearest.
static double times_power_of_two(double x, int exponent) {
    return x * ldexp(1, exponent / 2) * ldexp(1, exponent - exponent / 2);
}

// e^x is the result times 2^exponent.
static Pair exponential(Pair x, int *exponent) {
    *exponent = (int)nearbyint(x.high / log_of_two.high);
    return factorial_series(subtract(x, multiply(log_of_two, pair(*exponent))), 0, 1);
}

static double exponential_of_product(double factor, Pair other) {
    double estimate = factor * other.high;
    if (!(fabs(estimate) < SATURATING_POWER))
        return isnan(estimate) ? NAN : estimate > 0 ? INFINITY : 0;
    int exponent = 0;
    Pair fraction = exponential(multiply(pair(factor), other), &exponent);
    return times_power_of_two(fraction.high, exponent);
}

double real_exp(double x) {
    return exponential_of_product(x, one);
}

double real_exp2(double x) {
    return exponential_of_product(x, log_of_two);
}

static Pair logarithm(double x) {
    if (!(x > 0 && isfinite(x)))
        return pair(x == 0 ? -INFINITY : x > 0 ? x : NAN);
    int exponent = 0;
    double fraction = frexp(x, &exponent);
    if (fraction * fraction < 0.5) {
        fraction *= 2;
        exponent--;
    }
    Pair half = odd_series(divide(pair(fraction - 1), exact_sum(fraction, 1)), 1);
    return add(multiply(log_of_two, pair(exponent)), scale(half, 2));
}

static double logarithm_in_units(double x, Pair unit) {
    Pair natural = logarithm(x);
    return isfinite(natural.high) ? divide(natural, unit).high : natural.high;
}

double real_log(double x) {
    return logarithm(x).high;
}

double real_log2(double x) {
    return logarithm_in_units(x, log_of_two);
}

double real_log10(double x) {
    return logarithm_in_units(x, log_of_ten);
}

double real_pow(double base, double exponent) {
    if (base == 1 || exponent == 0)
        return 1;
    bool is_whole = exponent == floor(exponent), is_odd = is_whole && exponent / 2 != floor(exponent / 2);
    if (base < 0 && isfinite(base) && !is_whole)
        return NAN;
    double size = base == -1 ? 1 : exponential_of_product(exponent, logarithm(fabs(base)));
    return is_odd ? copysign(size, base) : size;
}

// ---- Hyperbolic functions

// e^x + sign * e^-x is the result times 2^exponent, for an x that is not negative.
static Pair exponentials(double x, double sign, int *exponent) {
    *exponent = 0;
    if (sign < 0 && x < log_of_two.high / 4) // where the two would cancel
        return multiply(pair(2 * x), factorial_series(exact_product(x, x), 1, 2));
    Pair rising = exponential(pair(real_min(x, SATURATING_POWER)), exponent);
    return add(rising,
               scale(divide(one, rising), sign * times_power_of_two(1, -2 * (*exponent < 100 ? *exponent : 100))));
}

static double half_of_exponentials(double x, double sign) {
    int exponent = 0;
    Pair sum = exponentials(fabs(x), sign, &exponent);
    return isnan(x) ? x : times_power_of_two(sum.high, exponent - 1);
}

double real_sinh(double x) {
    return copysign(half_of_exponentials(x, -1), x);
}

double real_cosh(double x) {
    return half_of_exponentials(x, 1);
}

double real_tanh(double x) {
    int exponent = 0;
    Pair difference = exponentials(fabs(x), -1, &exponent), sum = exponentials(fabs(x), 1, &exponent);
    return isnan(x) ? x : copysign(divide(difference, sum).high, x);
}

// ---- Angles

// A number of quarter turns, and at most an eighth of a turn more or less.
typedef struct Angle {
    int quarters;
    Pair rest;
} Angle;

// Multiplies by 2 / pi in exact pieces, and drops whole turns at once, so that even the largest angle keeps its bits.
static Angle reduce(double x) {
    enum { DIGIT_BITS = 24, USED_DIGITS = 12, SIGNIFICAND_BITS = 53 };
    static const uint32_t digits_of_inverse[] = {
        0xA2F983, 0x6E4E44, 0x1529FC, 0x2757D1, 0xF534DD, 0xC0DB62, 0x95993C, 0x439041, 0xFE5163, 0xABDEBB, 0xC561B7,
        0x246E3A, 0x424DD2, 0xE00649, 0x2EEA09, 0xD1921C, 0xFE1DEB, 0x1CB129, 0xA73EE8, 0x8235F5, 0x2EBB44, 0x84E99C,
        0x7026B4, 0x5F7E41, 0x3991D6, 0x398353, 0x39F49C, 0x845F8B, 0xBDF928, 0x3B1FF8, 0x97FFDE, 0x05980F, 0xEF2F11,
        0x8B5A0A, 0x6D1F6D, 0x367ECF, 0x27CB09, 0xB74F46, 0x3F669E, 0x5FEA2D, 0x7527BA, 0xC7EBE5, 0xF17B3D, 0x0739F7,
        0x8A5292, 0xEA6BFB, 0x5FB11F, 0x8D5D08, 0x560330, 0x46FC7B, 0x6BABF0, 0xCFBC20};
    if (!(x > half_pi.high / 2 && isfinite(x)))
        return (Angle){0, pair(isfinite(x) ? x : NAN)};
    int exponent = 0;
    Pair halves = split(ldexp(frexp(x, &exponent), SIGNIFICAND_BITS));
    exponent -= SIGNIFICAND_BITS;
    int first = exponent > 2 ? (exponent - 2) / DIGIT_BITS : 0;
    Angle angle = {0};
    for (int step = 2 * first; step < 2 * (first + USED_DIGITS); step++) {
        int place = step / 2;
        double piece = ldexp((step % 2 == 0 ? halves.high : halves.low) * digits_of_inverse[place],
                             exponent - DIGIT_BITS * (place + 1));
        Pair sum = add(angle.rest, pair(piece - 4 * trunc(piece / 4)));
        double whole = nearbyint(sum.high);
        angle = (Angle){angle.quarters + (int)whole, subtract(sum, pair(whole))};
    }
    return (Angle){angle.quarters, multiply(angle.rest, half_pi)};
}

static Pair sine(Angle angle, int added_quarters) {
    unsigned quarters = (unsigned)(angle.quarters + added_quarters);
    Pair z = scale(multiply(angle.rest, angle.rest), -1);
    Pair value = quarters & 1 ? factorial_series(z, 0, 2) : multiply(angle.rest, factorial_series(z, 1, 2));
    return scale(value, quarters & 2 ? -1 : 1);
}

double real_sin(double x) {
    return copysign(1, x) * sine(reduce(fabs(x)), 0).high;
}

double real_cos(double x) {
    return sine(reduce(fabs(x)), 1).high;
}

double real_tan(double x) {
    Angle angle = reduce(fabs(x));
    return copysign(1, x) * divide(sine(angle, 0), sine(angle, 1)).high;
}

// Of a ratio from 0 to 1. Halving the angle twice makes the series short.
static Pair arc_tangent(Pair ratio) {
    if (ratio.high < 0x1p-60)
        return ratio;
    for (int turn = 0; turn < 2; turn++)
        ratio = divide(ratio, add(one, square_root(add(one, multiply(ratio, ratio)))));
    return scale(odd_series(ratio, -1), 4);
}

// The angle of a point that is not below the axis, and whose coordinates are at most 1. `x` is a size.
static double direction(Pair y, Pair x, bool is_left) {
    Pair angle = y.high <= x.high ? arc_tangent(divide(y, x)) : subtract(half_pi, arc_tangent(divide(x, y)));
    return is_left ? subtract(scale(half_pi, 2), angle).high : angle.high;
}

static Pair other_side(double x) {
    return square_root(multiply(exact_sum(1, -x), exact_sum(1, x)));
}

double real_asin(double x) {
    return copysign(direction(pair(fabs(x)), other_side(x), false), x);
}

double real_acos(double x) {
    return direction(other_side(x), pair(fabs(x)), x < 0);
}

double real_atan2(double y, double x) {
    if (isnan(y) || isnan(x))
        return NAN;
    double height = fabs(y), width = y == 0 ? 1 : fabs(x);
    if (isinf(height) || isinf(width)) {
        height = isinf(height) != 0;
        width = isinf(width) != 0;
    }
    int exponent = 0;
    (void)frexp(real_max(height, width), &exponent);
    return copysign(
        direction(pair(times_power_of_two(height, -exponent)), pair(times_power_of_two(width, -exponent)), signbit(x)),
        y);
}

double real_atan(double x) {
    return real_atan2(x, 1);
}
