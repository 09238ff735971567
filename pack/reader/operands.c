// Codes an id as a series of offers, each of which is taken or refused: the likeliest candidates come first.
#include "model.h"

enum { MOST_UNUSED_OFFERS = 4, MOST_LISTED_OFFERS = 16, FARTHEST_RANK = 256, MOST_REFUSALS = 8, MOST_SCANNED = 256 };

typedef enum Source { FROM_TWIN, FROM_RULE, FROM_UNUSED, FROM_LIST, FROM_SCAN } Source;

typedef struct Choice {
    Model *model;
    Role role;
    uint32_t wanted, chosen; // the second is zero until an offer is taken
    uint32_t site;
    uint32_t expected; // a type, or zero
    uint32_t original; // the twin's operand, or zero
    uint32_t twin;     // its counterpart, or zero
    uint32_t trust;
    uint32_t context; // of a type or a place
    uint32_t refused[MOST_REFUSALS], refusal_count;
} Choice;

static bool is_refused(const Choice *choice, uint32_t id) {
    for (uint32_t i = 0; i < choice->refusal_count; i++) {
        if (choice->refused[i] == id)
            return true;
    }
    return false;
}

static uint32_t nearness(uint32_t id, uint32_t other) {
    return at_most(fold_sign(id - other), 9);
}

static uint32_t likeness(const Choice *choice, const Id *id) {
    const Id *original = &choice->model->ids[choice->original];
    return choice->original == 0        ? 0
           : id->hash == original->hash ? 1
                                        : 2u + (id->action == original->action) * 2u + (id->class == original->class);
}

// Zero if no type is expected; else one more for the right kind of scalar, and another for the very type.
static uint32_t fit_of(const Choice *choice, const Id *id) {
    uint32_t expected = choice->expected;
    return expected == 0 ? 0 : 1u + (id->type == expected) + (id->shape / 4 == choice->model->ids[expected].shape / 4);
}

static Features describe_value(const Choice *choice, Source source, uint32_t rank, uint32_t candidate) {
    const Model *model = choice->model;
    const Instruction *current = &model->current;
    const Id *id = &model->ids[candidate], *previous = &model->ids[current->previous];
    uint32_t site = choice->site, uses = at_most(id->use_count, 3), fit = fit_of(choice, id);
    uint32_t by_rank = KEY3(site, rank, fit), by_class = KEY3(site, id->class, previous->class);
    uint32_t by_action = KEY3(site, id->action, uses);
    uint32_t by_age = KEY4(bit_length(current->position - id->last_use), uses, fit, is_out_of_scope(model, id));
    uint32_t by_twin = KEY3(choice->trust, likeness(choice, id), choice->twin != 0);
    uint32_t by_pair = KEY4(site, previous->action, id->action, id->last_use == previous->last_use);
    if (source == FROM_UNUSED)
        return (Features){TOPIC_UNUSED, {by_rank, by_class, by_age, by_twin, by_pair}};
    uint32_t by_order =
        KEY3(nearness(candidate, model->module.last_listed), nearness(candidate, current->previous), uses);
    if (source != FROM_LIST)
        return (Features){TOPIC_GUESS, {by_class, by_action, by_age, by_twin, KEY2(by_order, source + rank)}};
    if (is_global(id))
        return (Features){TOPIC_GLOBAL,
                          {by_rank, by_action, by_order, KEY2(site, id->hash), KEY2(current->outline, id->hash)}};
    return (Features){TOPIC_LOCAL, {by_class, KEY3(site, id->last_site, uses), by_order, by_twin, by_pair}};
}

static Features describe_type(const Choice *choice, Source source, uint32_t rank, uint32_t candidate) {
    const Model *model = choice->model;
    const Instruction *current = &model->current;
    const Id *id = &model->ids[candidate];
    uint32_t place = source * 16 + rank;
    return (Features){TOPIC_TYPE,
                      {
                          KEY3(choice->site, place, candidate == choice->expected),
                          KEY3(choice->site, id->shape, at_most(id->use_count, 2)),
                          KEY2(choice->context, id->hash),
                          KEY4(choice->trust, place, likeness(choice, id), candidate == choice->expected),
                          KEY4(current->action, model->ids[current->previous].shape, id->shape, current->lanes),

                      }};
}

static Features describe_place(const Choice *choice, Source source, uint32_t rank, uint32_t candidate) {
    const Model *model = choice->model;
    const Instruction *current = &model->current;
    const Id *id = &model->ids[candidate];
    uint32_t place = source * 16 + rank;
    return (Features){TOPIC_PLACE,
                      {
                          KEY3(choice->site, place, model->module.actions[0]),
                          KEY4(choice->site, id->last_site, at_most(id->use_count, 3), place),
                          KEY4(choice->site, id->action, choice->context, operand_of(model, candidate, 1, ROLE_NUMBER)),
                          KEY3(choice->trust, place, likeness(choice, id)),
                          KEY5(choice->site, id->type == current->type, id->class,
                               id->last_use == model->module.last_code, id->block == model->module.block),

                      }};
}

// Returns whether the choice is made, now or before.
static bool offer(Choice *choice, Source source, uint32_t rank, uint32_t candidate) {
    if (choice->chosen != 0 || candidate == 0 || is_refused(choice, candidate))
        return choice->chosen != 0;
    bool is_type = choice->role == ROLE_TYPE || choice->role == ROLE_RESULT_TYPE;
    Features features = choice->role == ROLE_VALUE ? describe_value(choice, source, rank, candidate)
                        : is_type                  ? describe_type(choice, source, rank, candidate)
                                                   : describe_place(choice, source, rank, candidate);
    if (spvpack_code_bit(&choice->model->coder, &features, 0, candidate == choice->wanted))
        choice->chosen = candidate;
    else if (source != FROM_LIST && source != FROM_SCAN && choice->refusal_count < MOST_REFUSALS)
        choice->refused[choice->refusal_count++] = candidate;
    return choice->chosen != 0;
}

static bool offer_twin(Choice *choice) {
    return offer(choice, FROM_TWIN, 0, choice->twin == choice->model->id_count ? 0 : choice->twin);
}

static bool offer_new(Choice *choice, uint32_t context) {
    Model *model = choice->model;
    if (choice->chosen != 0)
        return true;
    uint32_t twin = choice->twin == 0 ? 0 : 1 + (choice->twin == model->id_count);
    Features features = {TOPIC_NEW,
                         {
                             choice->site,
                             KEY3(choice->site, context, model->module.actions[0]),
                             KEY2(twin, choice->trust),
                             KEY3(choice->site, context, model->ids[model->module.block].last_site),
                             KEY2(context, choice->role),
                         }};
    if (spvpack_code_bit(&model->coder, &features, 0, choice->wanted == model->id_count))
        choice->chosen = model->id_count;
    return choice->chosen != 0;
}

static uint32_t code_escape(const Choice *choice, uint32_t kind, uint32_t number) {
    Features features = {TOPIC_ESCAPE,
                         {0, kind == LIST_COUNT, KEY2(kind, choice->role), KEY2(kind, choice->model->current.action),
                          KEY2(kind, choice->model->module.last_escape)}};
    number = spvpack_code_number(&choice->model->coder, &features, number, (Hint){0});
    choice->model->module.last_escape = bit_length(number);
    return number;
}

// The next id of a list, from this one on, that is worth an offer. What is out of scope leaves the list.
static uint32_t next_listed(const Choice *choice, uint32_t id) {
    Model *model = choice->model;
    for (; id != 0; id = model->ids[id].link.older) {
        const Id *item = &model->ids[id];
        if (item->class < CLASS_NEW ? is_out_of_scope(model, item) : item->class == CLASS_LOOP && item->is_closed)
            spvpack_unlist(model, id);
        else if (!is_refused(choice, id))
            break;
    }
    return id;
}

// The first of the list are offered. One number then picks among the further ones, and zero none of them.
static bool offer_list(Choice *choice, uint32_t class) {
    const Id *ids = choice->model->ids;
    if (choice->chosen != 0)
        return true;
    uint32_t id = next_listed(choice, choice->model->module.lists[class]);
    for (uint32_t rank = 0; id != 0 && rank < MOST_LISTED_OFFERS;
         rank++, id = next_listed(choice, ids[id].link.older)) {
        if (offer(choice, FROM_LIST, rank, id))
            return true;
    }
    if (id == 0)
        return false;
    // A writer looks farther than a reader will, so this part must leave the list as it is.
    uint32_t rank = 1, found = id;
    for (; choice->wanted != 0 && found != 0 && found != choice->wanted && rank < FARTHEST_RANK; rank++)
        found = ids[found].link.older;
    rank = code_escape(choice, class, found == choice->wanted ? rank : 0);
    if (rank == 0)
        return false;
    for (rank = at_most(rank, FARTHEST_RANK); rank > 1; rank--)
        id = ids[id].link.older;
    choice->chosen = id;
    return id != 0;
}

// ---- Values

static uint32_t expected_type(const Model *model) {
    const Instruction *current = &model->current;
    const Id *ids = model->ids;
    switch (current->row->opcode) {
    case OP_STORE: return current->part;
    case OP_ACCESS_CHAIN: return 0;
    case OP_CONSTANT_COMPOSITE: return spvpack_member_type(model, current->type, current->slot);
    case OP_RETURN_VALUE: return ids[model->module.function].type;
    case OP_FUNCTION_CALL: {
        uint32_t at = ids[current->first].mention + current->slot;
        return at < current->position && model->roles[at] == ROLE_VALUE ? ids[model->words[at]].type : 0;
    }
    default: return ids[current->previous].type;
    }
}

static void offer_unused(Choice *choice) {
    Model *model = choice->model;
    uint32_t id = newest_unused(model);
    for (uint32_t rank = 0; id != 0 && rank < MOST_UNUSED_OFFERS; rank++) {
        if (model->ids[id].class != CLASS_TYPE && offer(choice, FROM_UNUSED, rank, id))
            return;
        id = spvpack_find_unused(model, model->ids[id].unused.older);
    }
}

// A phi takes what the predecessor and the blocks before it have left unused.
static void offer_unused_of_predecessor(Choice *choice) {
    const Model *model = choice->model;
    uint32_t id = model->module.lists[LIST_UNUSED], rank = 0, limit = model->ids[model->current.predecessor].definition;
    for (uint32_t step = 0; id != 0 && step < MOST_SCANNED / 4 && rank < 2 * MOST_UNUSED_OFFERS; step++) {
        const Id *item = &model->ids[id];
        bool is_fresh = is_global(item) && item->definition > model->module.last_code && item->class != CLASS_TYPE;
        if ((is_fresh || (item->block != 0 && model->ids[item->block].definition <= limit)) &&
            offer(choice, FROM_UNUSED, rank++, id))
            return;
        id = item->unused.older;
    }
}

static uint32_t likely_shape(const Choice *choice) {
    const Model *model = choice->model;
    uint32_t opcode = model->current.row->opcode;
    if (model->current.slot == 0 && (opcode == OP_ACCESS_CHAIN || opcode == OP_LOAD || opcode == OP_STORE))
        return SHAPE_POINTER;
    if (opcode == OP_ACCESS_CHAIN)
        return SHAPE_UINT;
    return model->ids[choice->expected != 0 ? choice->expected : model->id_count - 1].shape;
}

static uint32_t code_class(const Choice *choice) {
    Model *model = choice->model;
    const Instruction *current = &model->current;
    const Id *previous = &model->ids[current->previous];
    uint32_t site = choice->site, expected = model->ids[choice->expected].shape;
    uint32_t twin = model->ids[choice->original].class;

    Features features = {TOPIC_CLASS,
                         {
                             0,
                             KEY3(site, expected, is_global(previous)),
                             KEY3(site, previous->action, previous->class),

                             KEY2(twin, choice->twin != 0),
                             KEY3(current->row->opcode, expected, current->predecessor == 0),

                         }};
    uint32_t wanted = choice->wanted == model->id_count ? CLASS_NEW : model->ids[choice->wanted].class;
    wanted = at_most(wanted, CLASS_NONE);
    Hint hint = {choice->original != 0 ? choice->trust : 0, twin >> SHAPE_BITS};
    uint32_t scope = spvpack_code_bits(&model->coder, &features, 0, 1, wanted >> SHAPE_BITS, hint) << SHAPE_BITS;
    uint32_t likely = likely_shape(choice);
    hint.value = twin % CLASS_GLOBAL == likely;
    if (spvpack_code_bits(&model->coder, &features, 1 + scope, 1, wanted == scope + likely, hint))
        return scope + likely;
    hint = (Hint){hint.value ? 0 : hint.trust, twin};
    return scope + spvpack_code_bits(&model->coder, &features, 2 + scope, SHAPE_BITS, wanted, hint);
}

// Tables of constants, and compilers that declare all at the start, use their globals in the order of declaration.
static uint32_t next_to_introduce(const Model *model) {
    uint32_t last = model->module.last_introduced;
    for (uint32_t id = last + 1; last != 0 && id < model->id_count && id <= last + MOST_UNUSED_OFFERS; id++) {
        if (is_global(&model->ids[id]) && model->ids[id].class != CLASS_TYPE && model->ids[id].use_count == 0)
            return id;
    }
    return 0;
}

static void choose_value(Choice *choice) {
    Model *model = choice->model;
    choice->expected = expected_type(model);
    if (offer_twin(choice) ||
        (model->current.row->section == SECTION_GLOBALS && offer(choice, FROM_RULE, 0, next_to_introduce(model))))
        return;
    if (model->current.row->opcode == OP_PHI)
        offer_unused_of_predecessor(choice);
    else
        offer_unused(choice);
    if (offer(choice, FROM_RULE, 1, next_to_introduce(model)))
        return;
    uint32_t class = code_class(choice);
    if (class == CLASS_NEW)
        choice->chosen = model->id_count;
    else if (offer_list(choice, class) && class < CLASS_GLOBAL)
        model->module.last_listed = choice->chosen;
}

// ---- Types

// What SPIR-V's rules, or else the last instruction of this signature, make of the result's type.
static uint32_t derive_type(const Model *model) {
    const Instruction *current = &model->current;
    const Module *module = &model->module;
    switch (current->row->opcode) {
    case OP_LOAD:
    case OP_COMPOSITE_EXTRACT: return current->part;
    case OP_FUNCTION_CALL: return model->ids[current->first].type;
    case OP_FUNCTION: return operand_of(model, current->first, 0, ROLE_TYPE);
    case OP_FUNCTION_PARAMETER:
        return operand_of(model, operand_of(model, module->function, 1, ROLE_TYPE), module->parameter_count + 1,
                          ROLE_TYPE);
    default: return current->row->form == FORM_TYPE_LAST ? recall_id(model, signature_of(model)) : 0;
    }
}

static void choose_type(Choice *choice) {
    Model *model = choice->model;
    const Instruction *current = &model->current;
    bool is_derived = choice->role == ROLE_RESULT_TYPE && current->row->form == FORM_TYPE_LAST;
    choice->context = is_derived ? signature_of(model)
                                 : mix(KEY2(current->action, current->numbers), model->ids[current->previous].hash);
    choice->expected = is_derived ? derive_type(model) : 0;
    uint32_t newest = newest_unused(model);
    if (offer(choice, FROM_RULE, 0, choice->expected) ||
        offer(choice, FROM_UNUSED, 0, model->ids[newest].class == CLASS_TYPE ? newest : 0) || offer_twin(choice))
        return;
    if (is_derived)
        offer(choice, FROM_RULE, 1, model->ids[current->previous].type);
    offer_list(choice, CLASS_TYPE);
}

// ---- Places: labels, functions, results and targets

static bool may_be_described(const Model *model, uint32_t id, Role role) {
    uint32_t opcode = opcode_of(model, id);
    if (role == ROLE_INTERFACE)
        return model->ids[id].class == CLASS_GLOBAL + SHAPE_POINTER;
    return opcode == OP_VARIABLE || (opcode >= OP_TYPE_ARRAY && opcode <= OP_TYPE_STRUCT) ||
           opcode == OP_FUNCTION_PARAMETER;
}

// Targets and an entry point's variables mostly come in the order of their declarations.
static bool offer_following(Choice *choice, uint32_t id) {
    const Model *model = choice->model;
    uint32_t first_id = model->module.first_id, steps = at_most(model->id_count - first_id, 4 * MOST_SCANNED);
    for (uint32_t rank = 0; steps > 0 && rank < MOST_LISTED_OFFERS && choice->chosen == 0; steps--) {
        id = id >= first_id && id + 1 < model->id_count ? id + 1 : first_id;
        if (may_be_described(model, id, choice->role))
            offer(choice, FROM_SCAN, rank++, id);
    }
    return choice->chosen != 0;
}

static void choose_target(Choice *choice) {
    Model *model = choice->model;
    const Module *module = &model->module;
    uint32_t last = module->targets[model->current.row->section == SECTION_NAMES];
    uint32_t newest = model->id_count > module->first_id ? model->id_count - 1 : 0;
    choice->context = newest == last;
    (void)(offer(choice, FROM_RULE, 0, newest) || offer_twin(choice) || offer(choice, FROM_RULE, 1, last) ||
           offer_new(choice, 0) || offer_following(choice, last));
}

static void choose_result(Choice *choice) {
    Model *model = choice->model;
    uint32_t class = awaited_class_of(ROLE_RESULT, model->current.row->opcode), fitting = 0;
    uint32_t id = model->module.lists[class];
    if (id == 0) {
        choice->chosen = model->id_count;
        return;
    }
    for (uint32_t step = 0; id != 0 && step < MOST_LISTED_OFFERS; step++, id = model->ids[id].link.older)
        fitting += model->ids[id].type == model->current.type;
    uint32_t context =
        KEY2(at_most(fitting, 3), class == CLASS_AWAITED_VALUE ? model->ids[model->current.first].action : 0);
    (void)(offer_new(choice, context) ||
           (model->ids[choice->twin < model->id_count ? choice->twin : 0].class == class && offer_twin(choice)) ||
           offer_list(choice, class));
}

static void choose_predecessor(Choice *choice) {
    const Model *model = choice->model;
    const Id *block = &model->ids[model->module.block];
    uint32_t phi = model->module.last_phi, at = phi + 1 + model->current.slot;
    uint32_t repeated =
        phi != 0 && at < model->current.position && model->roles[at] == ROLE_PREDECESSOR ? model->words[at] : 0;
    (void)(offer(choice, FROM_RULE, 0, repeated) || offer(choice, FROM_RULE, 1, model->current.predecessor) ||
           offer_twin(choice) || offer(choice, FROM_RULE, 2, block->last_predecessor) ||
           offer(choice, FROM_RULE, 3, block->block) || offer_new(choice, 0) ||
           offer_list(choice, CLASS_AWAITED_LABEL));
}

static void choose(Choice *choice) {
    Model *model = choice->model;
    switch (choice->role) {
    case ROLE_VALUE: choose_value(choice); break;
    case ROLE_TYPE:
    case ROLE_RESULT_TYPE: choose_type(choice); break;
    case ROLE_RESULT: choose_result(choice); break;
    case ROLE_TARGET: choose_target(choice); break;
    case ROLE_PREDECESSOR: choose_predecessor(choice); break;
    case ROLE_LABEL:
        (void)(offer_new(choice, model->ids[model->module.lists[CLASS_AWAITED_LABEL]].last_site) ||
               offer_twin(choice) || offer_list(choice, CLASS_AWAITED_LABEL) || offer_list(choice, CLASS_LOOP));
        break;
    case ROLE_FUNCTION:
        (void)(offer_twin(choice) || offer_new(choice, 0) || offer_list(choice, CLASS_AWAITED_FUNCTION) ||
               offer_list(choice, CLASS_FUNCTION));
        break;
    case ROLE_INTERFACE: (void)(offer_twin(choice) || offer_following(choice, model->current.previous)); break;
    default: (void)(offer(choice, FROM_RULE, 0, model->module.set) || offer_twin(choice)); break;
    }
}

uint32_t spvpack_code_id(Model *model, Role role) {
    Choice choice = {.model = model,
                     .role = role,
                     .wanted = wanted_word(model, model->position),
                     .site = site_of(&model->current, role)};
    uint32_t at = spvpack_twin_word(model, role);
    if (at != 0) {
        choice.original = model->words[at];
        choice.twin = spvpack_counterpart(model, at);
        choice.trust = trust_of(&model->module.twin);
    }
    choose(&choice);
    return choice.chosen != 0 ? choice.chosen
                              : model->id_count - code_escape(&choice, LIST_COUNT, model->id_count - choice.wanted);
}
