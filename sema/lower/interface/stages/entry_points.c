// Finds what the options ask to compile, and lowers it between declaring the resources and binding them.
#include "sema/lower/interface/stages/entry_points.h"

#include "base/limits.h"
#include "base/suggestion.h"
#include "sema/lower/interface/resources/bindings.h"

const StageInfo stage_infos[STAGE_COUNT] = {
    [STAGE_PIXEL] = {"pixel", SpvExecutionModelFragment, PIXEL_IN, PIXEL_OUT},
    [STAGE_VERTEX] = {"vertex", SpvExecutionModelVertex, VERTEX_IN, VERTEX_OUT},
    [STAGE_GEOMETRY] = {"geometry", SpvExecutionModelGeometry, GEOMETRY_IN, 0},
    [STAGE_HULL] = {"hull", SpvExecutionModelTessellationControl, HULL_IN, HULL_POINT_OUT},
    [STAGE_DOMAIN] = {"domain", SpvExecutionModelTessellationEvaluation, DOMAIN_IN, DOMAIN_OUT},
    [STAGE_COMPUTE] = {"compute", SpvExecutionModelGLCompute, COMPUTE_IN, 0},
    [STAGE_RAY_GENERATION] = {"raygeneration", SpvExecutionModelRayGenerationKHR, 0, 0},
    [STAGE_INTERSECTION] = {"intersection", SpvExecutionModelIntersectionKHR, 0, 0},
    [STAGE_ANY_HIT] = {"anyhit", SpvExecutionModelAnyHitKHR, 0, 0},
    [STAGE_CLOSEST_HIT] = {"closesthit", SpvExecutionModelClosestHitKHR, 0, 0},
    [STAGE_MISS] = {"miss", SpvExecutionModelMissKHR, 0, 0},
    [STAGE_CALLABLE] = {"callable", SpvExecutionModelCallableKHR, 0, 0},
    [STAGE_MESH] = {"mesh", SpvExecutionModelMeshEXT, MESH_IN, 0},
    [STAGE_AMPLIFICATION] = {"amplification", SpvExecutionModelTaskEXT, AMPLIFICATION_IN, 0},
};

bool is_uniform_parameter(const Lowering *lowering, const Variable *parameter) {
    return lowering->options->dialect.uniform_parameters && (parameter->modifiers & MODIFIER_UNIFORM) &&
           lowering->options->stage != STAGE_LIBRARY;
}

static bool is_plain_function(const Function *function) {
    return function->body != NULL && function->self == NULL && function->origin == NULL;
}

// One at file scope wins over one in a namespace, and a later overload over an earlier one.
const Function *find_function(Lowering *lowering, const char *name) {
    const char *last_colon = strrchr(name, ':');
    const Name *plain_name = intern(lowering->context, last_colon != NULL ? last_colon + 1 : name);
    const Function *exact = NULL, *nested = NULL;
    FOR_EACH(entry, lowering->program->functions) {
        const Function *function = *entry;
        if (function->name != plain_name || !is_plain_function(function))
            continue;
        if (strcmp(qualified_name(lowering->arena, function->scope, function->name), name) == 0)
            exact = function;
        else if (last_colon == NULL)
            nested = function;
    }
    return exact != NULL ? exact : nested;
}

static void report_missing_entry_point(Lowering *lowering, const char *name) {
    Suggestion suggestion = {.wanted = name};
    FOR_EACH(function, lowering->program->functions) {
        if (is_plain_function(*function))
            suggestion_consider(&suggestion, (*function)->name->text);
    }
    report_error(lowering->context, lowering->program->start, "the entry point '%s' is not defined", name);
    if (suggestion.best != NULL)
        report_note(lowering->context, lowering->program->start, "did you mean '-E %s'?", suggestion.best);
}

static void lower_named_entry_point(Lowering *lowering) {
    const Options *options = lowering->options;
    const Function *function = find_function(lowering, options->entry_point);
    if (function == NULL) {
        report_missing_entry_point(lowering, options->entry_point);
        return;
    }
    FOR_EACH(parameter, function->parameters) {
        if (is_uniform_parameter(lowering, *parameter))
            declare_external(lowering, *parameter);
    }
    lower_entry_point(lowering, function, options->stage,
                      options->entry_name != NULL ? options->entry_name : options->entry_point);
}

// Overloads and functions of different namespaces can have one name.
static void refuse_namesake(Lowering *lowering, const Function *function, Stage stage) {
    FOR_EACH(entry, lowering->module->entry_points) {
        if ((*entry)->model == stage_infos[stage].model && name_is(function->name, (*entry)->name))
            report_error(lowering->context, function->location, "another %s shader is also called '%s'",
                         stage_infos[stage].name, function->name->text);
    }
}

static void lower_marked_entry_point(Lowering *lowering, const Function *function, const Attribute *attribute) {
    if (lowering->module->entry_points.count == LIMIT_ENTRY_POINTS)
        report_fatal(lowering->context, function->location, "the library has more than the limit of %d entry points",
                     LIMIT_ENTRY_POINTS);
    const char *name = attribute_string(lowering->context, attribute, 0);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (stage_infos[stage].name != NULL && strcmp(stage_infos[stage].name, name) == 0) {
            refuse_namesake(lowering, function, stage);
            lower_entry_point(lowering, function, stage, function->name->text);
            return;
        }
    }
    if (strcmp(name, "node") == 0)
        report_error(lowering->context, attribute->location, "node shaders (work graphs) are not supported");
    else
        report_error(lowering->context, attribute->location, "unknown shader stage '%s'", name);
}

static void lower_export(Lowering *lowering, const Function *function) {
    if (lowering->options->universal_environment)
        lower_exported_function(lowering, function);
    else
        report_error(lowering->context, function->location,
                     "Vulkan cannot link functions; 'export' needs -fspv-target-env=universal1.5");
}

static void lower_library(Lowering *lowering) {
    FOR_EACH(entry, lowering->program->functions) {
        const Function *function = *entry;
        const Attribute *stage = find_attribute(&function->attributes, "shader");
        if (!is_plain_function(function))
            continue;
        if (stage != NULL)
            lower_marked_entry_point(lowering, function, stage);
        else if (function->modifiers & MODIFIER_EXPORT)
            lower_export(lowering, function);
    }
    if (lowering->module->entry_points.count == 0 && !lowering->options->universal_environment &&
        !has_errors(lowering->context))
        report_error(lowering->context, lowering->program->start,
                     "a library for Vulkan needs a function that is marked [shader(\"...\")]");
}

void lower_interface(Lowering *lowering) {
    lowering->interface = ARENA_NEW(lowering->arena, Interface);
    declare_resources(lowering);
    if (has_errors(lowering->context))
        return;
    if (lowering->options->stage == STAGE_LIBRARY)
        lower_library(lowering);
    else
        lower_named_entry_point(lowering);
    complete_resources(lowering);
    assign_bindings(lowering);
}
