// The functions on floats whose results C leaves to the host. These give the same bits everywhere, and nearly always
// the correctly rounded ones. Constants are folded with these, and with those of <math.h> that are exact, such as
// floor.
#pragma once

double real_sqrt(double x);
double real_sin(double x);
double real_cos(double x);
double real_tan(double x);
double real_asin(double x);
double real_acos(double x);
double real_atan(double x);
double real_atan2(double y, double x);
double real_sinh(double x);
double real_cosh(double x);
double real_tanh(double x);
double real_exp(double x);
double real_exp2(double x);
double real_log(double x);
double real_log2(double x);
double real_log10(double x);
double real_pow(double base, double exponent);

// As fmin and fmax, where -0 is the smaller zero, as on most hardware.
double real_min(double left, double right);
double real_max(double left, double right);
// Any NaN becomes the positive one. x86 makes negative NaNs, and Arm positive ones.
double with_plain_nan(double x);
