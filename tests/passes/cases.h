// A case is a file ROOM/PASS/behaviour-in-words.ir, in the text form that docs/ir.md describes:
//
//     // Why the case exists, if its name does not tell.
//     ; options: -O3 -Gis            Optional. They follow -Os, and the target is SPIR-V 1.0.
//     THE IR BEFORE
//     ; after hoist,dce              Each runs once. Without the folder's own, the result must differ.
//     ; warning: ITS MESSAGE         One line for each diagnostic.
//     THE IR AFTER
//
// In place of `after`, `unchanged by` and `refused by` are followed by no IR. Both sides are parsed, verified and
// printed before they are compared, so the names of values and the layout of the text do not matter.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef struct CaseResult {
    const char *complaint;         // NULL if the case passes
    const char *expected, *actual; // what was compared, if the complaint is that they differ
    const char *rewritten;         // the file with `actual` as its expectation, if nothing else is wrong with it
} CaseResult;

// `pass` is the name of the case's folder.
CaseResult run_case(Arena *arena, const char *pass, const char *text);
bool case_shows_a_change(Arena *arena, const char *text);
