// The inputs and outputs of one entry point.
#pragma once

#include "sema/lower/interface/nodes.h"
#include "sema/lower/interface/stages/semantics.h"

// Where a declaration's variables stand.
typedef struct Port {
    Point point;
    uint32_t vertex_count; // the length of the dimension that each variable gets, or 0
    uint32_t stream;
} Port;

// One leaf of a parameter or a result.
typedef struct StageVariable {
    Port port;
    Semantic semantic;
    const Variable *declaration;
    const char *path; // as in "input.normals[1]", where that is its name
    StageNode *node;
    const SystemValue *builtin; // or NULL
    uint32_t location, location_count;
    bool has_location; // from the source
    bool is_target;
} StageVariable;

struct Signature {
    LIST(StageVariable) variables;
    LIST(StageNode *) streams; // a geometry shader's outputs, by stream number
    uint32_t part_count;       // of all structs and arrays that were split
    Map semantics;             // those in use
};

// Splits a parameter or a result, of the type `type` once any dimension over vertices is taken off, into variables.
StageNode *declare_stage_variables(Lowering *lowering, const Variable *declaration, const Type *type, Port port);
// Once everything is declared, and before any node is used: joins the clip and cull distances, and gives out locations.
void complete_signature(Lowering *lowering);
void assign_locations(Lowering *lowering, bool of_outputs);
// The one variable for this built-in, which joins the entry point's interface. `type` is a value type.
IrGlobal *builtin_variable(Lowering *lowering, SpvBuiltIn builtin, SpvStorageClass storage, const IrType *type);
// Likewise, for a built-in that has a dimension over vertices or belongs to a primitive as `port` says.
IrGlobal *builtin_variable_at(Lowering *lowering, SpvBuiltIn builtin, Port port, const IrType *type);
