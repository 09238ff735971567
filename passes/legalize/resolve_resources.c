// Resolves the choices between resources that are only made at run time. Integers take the resource's way
// through the phis and selects: one says which source it is, and one which element of it.
//
// Where the choice may differ between invocations, that index would not be uniform. So each element with a constant
// index is a source of its own there, and any other index becomes NonUniform.
#include "passes/analysis/uniformity.h"
#include "passes/edit/chains.h"
#include "passes/legalize/legality.h"
#include "ssa/debug.h"

// A global resource, or an element of a global array of them.
typedef struct Source {
    IrValue *global, *index;
} Source;

typedef struct Twins {
    IrValue *tag, *index;
} Twins;

typedef struct Resolver {
    Optimizer *optimizer;
    IrFunction *function;
    IrValueList choices;
    LIST(Source) sources; // by tag; those with an index have a constant one
    ValueTable twins;
    uint16_t flags;
    bool is_uniform;
} Resolver;

static bool is_choice(const IrValue *value) {
    return (value->op == IR_PHI || value->op == IR_SELECT) && value->type->is_opaque && !ir_is_aggregate(value->type);
}

static Source source_of(IrValue *value) {
    if (value->op == IR_LOAD && ir_operand(value, 0)->type->storage == SpvStorageClassUniformConstant)
        value = ir_operand(value, 0);
    bool is_element = value->op == IR_CHAIN && value->operand_count == 2;
    IrValue *global = is_element ? ir_operand(value, 0) : value;
    if (global->op != IR_GLOBAL || is_element != (global->type->element->kind == IR_TYPE_ARRAY))
        return (Source){0};
    return (Source){global, is_element ? ir_operand(value, 1) : NULL};
}

static IrValueList alternatives_of(Arena *scratch, const IrValue *choice) {
    IrValueList alternatives = {0};
    if (choice->op == IR_SELECT) {
        LIST_PUSH(scratch, alternatives, ir_operand(choice, 1));
        LIST_PUSH(scratch, alternatives, ir_operand(choice, 2));
        return alternatives;
    }
    IrEdges edges = ir_edges_into(scratch, choice->join);
    FOR_EACH(edge, edges)
        LIST_PUSH(scratch, alternatives, ir_edge_value(*edge, ir_phi_index(choice)));
    return alternatives;
}

static uint32_t place_in(Arena *scratch, IrValueList *list, IrValue *value) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i] == value)
            return i;
    }
    LIST_PUSH(scratch, *list, value);
    return list->count - 1;
}

static uint32_t tag_of(Resolver *resolver, Source source) {
    if (resolver->is_uniform || resolver->flags != 0 || (source.index != NULL && !ir_is_constant(source.index)))
        source.index = NULL;
    for (uint32_t tag = 0; tag < resolver->sources.count; tag++) {
        if (resolver->sources.items[tag].global == source.global && resolver->sources.items[tag].index == source.index)
            return tag;
    }
    LIST_PUSH(resolver->optimizer->scratch, resolver->sources, source);
    return resolver->sources.count - 1;
}

// Gathers the choices that feed `root`. False unless they choose from globals, and from nothing else.
static bool gather_web(Resolver *resolver, IrValue *root) {
    Arena *scratch = resolver->optimizer->scratch;
    bool has_source = false;
    LIST_PUSH(scratch, resolver->choices, root);
    value_cell(&resolver->twins, root)->pointer = ARENA_NEW(scratch, Twins);
    for (uint32_t i = 0; i < resolver->choices.count; i++) {
        const IrValue *choice = resolver->choices.items[i];
        if (choice->op == IR_PHI && choice->join->owner->op == IR_SWITCH && choice->join->region != NULL)
            return false;
        IrValueList alternatives = alternatives_of(scratch, choice);
        FOR_EACH(alternative, alternatives) {
            resolver->flags |= (choice->flags | (*alternative)->flags) & IR_NON_UNIFORM;
            if (source_of(*alternative).global != NULL) {
                has_source = true;
            } else if (is_choice(*alternative) && value_lookup(&resolver->twins, *alternative).pointer == NULL) {
                value_cell(&resolver->twins, *alternative)->pointer = ARENA_NEW(scratch, Twins);
                LIST_PUSH(scratch, resolver->choices, *alternative);
            } else if (!is_choice(*alternative) && !ir_is_constant(*alternative)) {
                return false;
            }
        }
    }
    return has_source;
}

static Twins twins_of(Resolver *resolver, IrValue *value) {
    IrModule *module = resolver->optimizer->module;
    if (is_choice(value))
        return *(Twins *)value_lookup(&resolver->twins, value).pointer;
    IrValue *undefined = ir_undefined(module, ir_int_type(module, 32));
    Source source = source_of(value);
    if (source.global == NULL)
        return (Twins){undefined, undefined};
    IrValue *index = source.index != NULL ? source.index : undefined;
    if (index->type != undefined->type) {
        IrBuilder builder = ir_builder_after(module, resolver->function, index);
        index = IR_BUILD(&builder, IR_UNSIGNED_RESIZE, undefined->type, index);
    }
    return (Twins){ir_constant_int32(module, tag_of(resolver, source)), index};
}

// All twins exist before any gets its operands, since phis may form cycles.
static void create_twins(Resolver *resolver, IrValue *choice) {
    IrModule *module = resolver->optimizer->module;
    Twins *twins = value_lookup(&resolver->twins, choice).pointer;
    const IrType *types[] = {ir_int_type(module, 32), ir_int_type(module, 32)};
    if (choice->op == IR_PHI) {
        IrJoin *join = choice->join;
        uint32_t first = ir_add_phis(module, join, ir_edges_into(resolver->optimizer->scratch, join), types, 2);
        *twins = (Twins){join->phis.items[first], join->phis.items[first + 1]};
        return;
    }
    IrBuilder builder = ir_builder_before(module, resolver->function, choice);
    IrValue *undefined = ir_undefined(module, types[0]);
    twins->tag = IR_BUILD(&builder, IR_SELECT, types[0], ir_operand(choice, 0), undefined, undefined);
    twins->index = IR_BUILD(&builder, IR_SELECT, types[0], ir_operand(choice, 0), undefined, undefined);
}

static void connect_twins(Resolver *resolver, IrValue *choice) {
    Twins twins = twins_of(resolver, choice);
    for (uint32_t i = 1; choice->op == IR_SELECT && i <= 2; i++) {
        Twins alternative = twins_of(resolver, ir_operand(choice, i));
        ir_set_operand(twins.tag, i, alternative.tag);
        ir_set_operand(twins.index, i, alternative.index);
    }
    IrEdges edges = choice->op == IR_PHI ? ir_edges_into(resolver->optimizer->scratch, choice->join) : (IrEdges){0};
    FOR_EACH(edge, edges) {
        Twins alternative = twins_of(resolver, ir_edge_value(*edge, ir_phi_index(choice)));
        ir_set_edge_value(*edge, ir_phi_index(twins.tag), alternative.tag);
        ir_set_edge_value(*edge, ir_phi_index(twins.index), alternative.index);
    }
}

static IrValue *build_resource(const Resolver *resolver, IrBuilder *builder, const IrValue *choice, uint32_t tag,
                               IrValue *index) {
    Source source = resolver->sources.items[tag];
    IrValue *pointer = source.global;
    if (pointer->type->element->kind == IR_TYPE_ARRAY) {
        builder->flags = resolver->is_uniform || source.index != NULL ? resolver->flags : IR_NON_UNIFORM;
        pointer = ir_build_chain(builder, pointer, source.index != NULL ? source.index : index);
    }
    IrValue *resource = choice->type->kind == IR_TYPE_POINTER ? pointer : ir_build_load(builder, pointer);
    builder->flags = 0;
    return resource;
}

// What is made from a resource and cannot go through a phi either: a sampled image, a chain.
static bool is_derived(const IrValue *value) {
    return value->type->is_opaque && value->region != NULL && !is_choice(value) && value->op != IR_VARIABLE &&
           !is_ordered(effects_of(value));
}

static IrValue *clone_with_derived_operands(IrCloner *cloner, const IrValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!is_derived(ir_operand(instruction, i)))
            continue;
        IrValue *derived = clone_with_derived_operands(cloner, ir_operand(instruction, i));
        ir_forget_sites(derived, derived->next);
    }
    IrValue *copy = ir_clone(cloner, instruction);
    for (uint32_t i = 0; copy->type->is_opaque && i < copy->operand_count; i++)
        copy->flags |= ir_operand(copy, i)->flags & IR_NON_UNIFORM;
    return copy;
}

static IrValue *consume_source(const Resolver *resolver, IrBuilder *builder, const IrValue *choice,
                               const IrValue *consumer, uint32_t tag, IrValue *index) {
    IrCloner cloner = {.builder = builder, .scratch = resolver->optimizer->scratch};
    ir_map_value(&cloner, choice, build_resource(resolver, builder, choice, tag, index));
    return clone_with_derived_operands(&cloner, consumer);
}

// Whether the condition holds anywhere in the invocation's quad.
static IrValue *build_quad_test(IrBuilder *builder, IrValue *condition) {
    const IrType *type = ir_float_type(builder->module, 32);
    IrValue *zero = ir_constant_zero(builder->module, type), *one = ir_constant_float(builder->module, type, 1);
    IrValue *weight = IR_BUILD(builder, IR_SELECT, type, condition, one, zero);
    const IrOp derivatives[] = {IR_DDX_FINE, IR_DDY_FINE};
    for (size_t i = 0; i < COUNT_OF(derivatives); i++) {
        IrValue *difference = IR_BUILD(builder, IR_FLOAT_ABS, type, IR_BUILD(builder, derivatives[i], type, weight));
        weight = IR_BUILD(builder, IR_FLOAT_ADD, type, weight, difference);
    }
    return IR_BUILD(builder, IR_FLOAT_LESS, condition->type, zero, weight);
}

// A sample needs its whole quad, which a switch would part. So a quad samples each source that one of its pixels has
// chosen, and each pixel keeps its own.
static void dispatch_by_quad(Resolver *resolver, IrValue *choice, IrValue *consumer) {
    IrModule *module = resolver->optimizer->module;
    IrBuilder builder = ir_builder_before(module, resolver->function, consumer);
    builder.flags = 0;
    Twins twins = twins_of(resolver, choice);
    IrValue *result = ir_constant_zero(module, consumer->type);
    for (uint32_t tag = 0; tag < resolver->sources.count; tag++) {
        IrValue *is_chosen =
            IR_BUILD(&builder, IR_INT_EQUAL, ir_bool_type(module), twins.tag, ir_constant_int32(module, tag));
        IrValue *branch = ir_build_if(&builder, build_quad_test(&builder, is_chosen));
        IrBuilder arm = builder;
        ir_move_to_end(&arm, ir_region(branch, IR_THEN));
        IrValue *index =
            IR_BUILD(&arm, IR_SELECT, twins.index->type, is_chosen, twins.index, ir_constant_int32(module, 0));
        IrValue *own = consume_source(resolver, &arm, choice, consumer, tag, index);
        IR_BUILD(&arm, IR_YIELD, NULL, IR_BUILD(&arm, IR_SELECT, consumer->type, is_chosen, own, result));
        ir_move_to_end(&arm, ir_region(branch, IR_ELSE));
        IR_BUILD(&arm, IR_YIELD, NULL, result);
        result = ir_add_phi(module, &branch->control->results, consumer->type);
    }
    ir_replace(consumer, result);
}

static void dispatch(Resolver *resolver, IrValue *choice, IrValue *consumer) {
    IrModule *module = resolver->optimizer->module;
    IrBuilder builder = ir_builder_before(module, resolver->function, consumer);
    builder.flags = 0;
    IrValue *switch_instruction = ir_build_switch(&builder, twins_of(resolver, choice).tag);
    bool has_result = consumer->type->kind != IR_TYPE_VOID;
    for (uint32_t tag = 0; tag < resolver->sources.count; tag++) {
        IrRegion *region = ir_add_case(module, switch_instruction);
        region->is_default = tag == 0;
        if (tag > 0)
            LIST_PUSH(module->arena, region->case_values, tag);
        ir_move_to_end(&builder, region);
        IrValue *copy = consume_source(resolver, &builder, choice, consumer, tag, twins_of(resolver, choice).index);
        ir_build(&builder, IR_BREAK, NULL, &copy, has_result);
    }
    if (has_result)
        ir_replace_uses(consumer, ir_add_phi(module, &switch_instruction->control->results, consumer->type));
    ir_remove(consumer);
}

static void collect_consumers(Arena *scratch, IrValueList *consumers, const IrValue *value) {
    IR_FOR_EACH_USE(use, value) {
        if (is_derived(use->user))
            collect_consumers(scratch, consumers, use->user);
        else if (!use->user->type->is_opaque && !ir_has_trait(use->user, IR_EXITS | IR_HAS_REGIONS))
            place_in(scratch, consumers, use->user);
    }
}

static bool resolve_choice(Optimizer *optimizer, IrFunction *function, IrValue *choice) {
    Resolver resolver = {.optimizer = optimizer, .function = function, .twins = {.arena = optimizer->scratch}};
    IrValueList consumers = {0};
    collect_consumers(optimizer->scratch, &consumers, choice);
    if (consumers.count == 0 || !gather_web(&resolver, choice))
        return false;
    resolver.is_uniform = is_uniform(optimizer->scratch, choice);
    FOR_EACH(member, resolver.choices)
        create_twins(&resolver, *member);
    FOR_EACH(member, resolver.choices)
        connect_twins(&resolver, *member);
    bool may_part_quads = !resolver.is_uniform && resolver.sources.count > 1;
    FOR_EACH(consumer, consumers) {
        Effects effects = effects_of(*consumer);
        bool needs_quad = !can_split_invocations(effects) && !is_ordered(effects) && (*consumer)->op != IR_CALL;
        (may_part_quads && needs_quad ? dispatch_by_quad : dispatch)(&resolver, choice, *consumer);
    }
    return true;
}

// An element of a local array of resources, at an index that no unrolling made constant.
static void select_element(Optimizer *optimizer, IrFunction *function, IrValue *extract) {
    IrModule *module = optimizer->module;
    IrBuilder builder = ir_builder_before(module, function, extract);
    IrValue *array = ir_operand(extract, 0);
    IrValue *index = ir_operand(extract, 1);
    IrValue *chosen = ir_build_extract(&builder, array, 0);
    for (uint32_t i = 1; i < array->type->count; i++) {
        IrValue *is_it =
            IR_BUILD(&builder, IR_INT_EQUAL, ir_bool_type(module), index, ir_constant_bits(module, index->type, i));
        chosen = IR_BUILD(&builder, IR_SELECT, extract->type, is_it, ir_build_extract(&builder, array, i), chosen);
    }
    ir_replace(extract, chosen);
}

bool resolve_resource_choices(Optimizer *optimizer, IrFunction *function) {
    enum { MOST_ELEMENTS_SELECTED = 256 };
    bool has_changed = false;
    IrValueList choices = {0};
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            if (is_choice(ir_operand(instruction, i)))
                place_in(optimizer->scratch, &choices, ir_operand(instruction, i));
        }
        if (instruction->op == IR_EXTRACT_DYNAMIC && instruction->type->is_opaque &&
            ir_operand(instruction, 0)->type->count - 1 < MOST_ELEMENTS_SELECTED) {
            select_element(optimizer, function, instruction);
            has_changed = true;
        }
    }
    FOR_EACH(choice, choices)
        has_changed |= resolve_choice(optimizer, function, *choice);
    return has_changed;
}
