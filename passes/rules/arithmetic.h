// Sums and products of floats as flat lists, in which the inexact rules regroup them.
#pragma once

#include "passes/rules/common.h"

enum { MOST_FACTORS = 8, MOST_SUMMANDS = 16 };

typedef struct Factor {
    IrValue *value; // a scalar wherever all lanes are the same
    bool divides;
} Factor;

typedef struct Product {
    Factor factors[MOST_FACTORS];
    uint32_t count;
    bool is_negative;
} Product;

typedef struct Summand {
    IrValue *value; // may be a scalar in a sum of vectors
    bool is_negative;
} Summand;

typedef struct Sum {
    const IrType *type;
    Summand items[MOST_SUMMANDS];
    uint32_t count;
} Sum;

// Both look into the root, and into what only it uses.
Product flatten_product(Rewriter *rewriter, IrValue *value);
// The count is zero if the sum must keep its shape, or is part of a larger one.
Sum flatten_sum(Rewriter *rewriter, const Root *root);

// A scalar if all factors are. `*is_negative` becomes the sign that is left to apply. An empty product is 1.
IrValue *draft_flat_product(Rewriter *rewriter, const Product *product, const IrType *scalar_type, bool *is_negative);
IrValue *draft_flat_sum(Rewriter *rewriter, const Sum *sum);
// The sum without the summands whose bit is set in `dropped`, and with `replacement` in the place of the first.
Sum replace_summands(const Sum *sum, uint32_t dropped, Summand replacement);
