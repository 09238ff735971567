// Variables, buffers and images, and Vulkan's rules for the indices of descriptors and push constants.
#include "tests/random/interpreter/interpreter_parts.h"

// How an instruction reaches memory.
typedef struct Access {
    bool is_store;
    bool is_made_visible; // which stands for Coherent under the Vulkan memory model
} Access;

static bool is_descriptor_array(Place place) {
    SpvOp form = opcode_of(place.type->definition);
    return place.variable->resource != NULL && place.type == place.variable->place.type &&
           (form == SpvOpTypeArray || form == SpvOpTypeRuntimeArray);
}

Place part_of_place(Interpreter *interpreter, Place place, uint32_t index) {
    const Entity *type = place.type;
    SpvOp form = opcode_of(type->definition);
    require(interpreter, index < type->count, "an index is out of range");
    if (is_descriptor_array(place)) {
        require(interpreter, index < place.variable->resource->element_count, "a descriptor is out of range");
        place.element = index;
    } else if (place.variable->resource == NULL) {
        for (uint32_t i = 0; form == SpvOpTypeStruct && i < index; i++)
            place.offset += operand(interpreter, type->definition, 2 + i)->size;
        place.offset += form == SpvOpTypeStruct ? 0 : index * operand(interpreter, type->definition, 2)->size;
    } else if (form == SpvOpTypeStruct) {
        place.member = type->members.items[index];
        place.offset += place.member.offset;
    } else if (form == SpvOpTypeMatrix) {
        place.offset += index * (place.member.is_row_major ? 1 : place.member.matrix_stride);
        place.lane_stride = place.member.is_row_major ? place.member.matrix_stride : 1;
    } else {
        place.offset += index * (form == SpvOpTypeVector ? place.lane_stride : type->stride);
    }
    place.type = operand(interpreter, type->definition, form == SpvOpTypeStruct ? 2 + index : 2);
    return place;
}

static const Resource *bound_resource(Interpreter *interpreter, Place place) {
    require(interpreter, place.variable->resource->words != NULL, "an unbound descriptor is used");
    return place.variable->resource;
}

static Lane *cell_at(Interpreter *interpreter, Place place) {
    if (place.variable->resource == NULL)
        return &place.variable->lanes[place.offset];
    const Resource *resource = bound_resource(interpreter, place);
    require(interpreter, place.offset < resource->word_count, "an access lies beyond its resource");
    return &resource->words[place.element * resource->word_count + place.offset];
}

static void poll_gate(Interpreter *interpreter, Lane *cell) {
    if (cell->bits >> 2 != CLOSED_GATE >> 2)
        return;
    bool opens = (cell->bits & 3) == 1;
    *cell = lane_of(opens ? 0 : cell->bits - 1);
    interpreter->run->gates_passed[interpreter->invocation] += opens;
}

static void transfer_scalar(Interpreter *interpreter, Place place, Lane *lane, Access access) {
    Lane *cell = cell_at(interpreter, place);
    if (access.is_store) {
        require(interpreter, place.variable->resource == NULL || !(lane->marks & UNDEFINED),
                "an undefined value is stored in a buffer");
        *cell = *lane;
        return;
    }
    if (place.variable->is_coherent || access.is_made_visible)
        poll_gate(interpreter, cell);
    *lane = *cell;
}

static void transfer(Interpreter *interpreter, Place place, Lane *lanes, Access access) {
    for (uint32_t i = 0; i < place.type->count; i++) {
        Place part = part_of_place(interpreter, place, i);
        transfer(interpreter, part, lanes, access);
        lanes += part.type->size;
    }
    if (place.type->count == 0 && place.type->size > 0)
        transfer_scalar(interpreter, place, lanes, access);
}

void read_place(Interpreter *interpreter, Place place, Lane *lanes) {
    transfer(interpreter, place, lanes, (Access){0});
}

void start_variable(Interpreter *interpreter, Entity *variable) {
    Instruction instruction = variable->definition;
    for (uint32_t i = 0; i < variable->size; i++) {
        variable->lanes[i] =
            length_of(instruction) > 4 ? operand(interpreter, instruction, 4)->lanes[i] : (Lane){.marks = UNDEFINED};
    }
    // Every input is the thread's id or its index.
    for (uint32_t i = 0; instruction[3] == SpvStorageClassInput && i < variable->size; i++)
        variable->lanes[i] = lane_of(i == 0 ? interpreter->run->first_thread + interpreter->invocation : 0);
    variable->place = (Place){operand(interpreter, variable->type->definition, 3), variable, .lane_stride = 1};
}

// ---- Indices

static bool points_at_push_constants(const Entity *pointer) {
    return pointer->type->definition[2] == SpvStorageClassPushConstant;
}

void check_constant_indices(Interpreter *interpreter, Instruction chain) {
    const Entity *base = operand(interpreter, chain, 3);
    bool is_pushed = points_at_push_constants(base);
    const Resource *resource = is_pushed ? &interpreter->run->resources[PUSH_CONSTANTS] : base->resource;
    bool is_checked = interpreter->run->checks_constant_indices && resource != NULL && resource->needs_constant_indices;
    if (!is_checked || !(is_pushed || is_descriptor_array(base->place)))
        return;
    for (uint32_t word = 4; word < (is_pushed ? length_of(chain) : 5); word++) {
        SpvOp source = opcode_of(operand(interpreter, chain, word)->definition);
        require(interpreter, source == SpvOpConstant || source == SpvOpConstantNull,
                "a constant index of descriptors or push constants has become dynamic");
    }
}

// The operand is the pointer or the image through which the instruction reaches memory.
static void check_uniformity(Interpreter *interpreter, uint32_t id, Invocations invocations) {
    enter_first(interpreter, invocations);
    const Entity *first = entity_of(interpreter, id);
    bool is_pushed = first->place.variable->resource == &interpreter->run->resources[PUSH_CONSTANTS];
    FOR_EACH_INVOCATION(interpreter, invocations) {
        Place place = entity_of(interpreter, id)->place;
        require(interpreter, place.element == first->place.element || first->is_non_uniform,
                "the index of a descriptor varies between lanes without NonUniform");
        require(interpreter, place.offset == first->place.offset || !is_pushed,
                "an index into push constants varies between lanes");
    }
}

// ---- Instructions

static bool has_flag(Instruction instruction, uint32_t word, uint32_t flag) {
    return word < length_of(instruction) && (instruction[word] & flag) != 0;
}

static Place texel_at(Interpreter *interpreter, Instruction instruction, uint32_t image_word) {
    Place place = operand(interpreter, instruction, image_word)->place;
    place.offset = known_scalar(interpreter, operand(interpreter, instruction, image_word + 1));
    if (opcode_of(instruction) == SpvOpImageSampleExplicitLod)
        place.offset = (uint32_t)(real_of(place.offset) * (float)bound_resource(interpreter, place)->word_count);
    return place;
}

static uint32_t array_length(Interpreter *interpreter, Place block, uint32_t member) {
    Place array = part_of_place(interpreter, block, member);
    return (bound_resource(interpreter, block)->word_count - array.offset) / array.type->stride;
}

static void access_alone(Interpreter *interpreter, Instruction instruction) {
#define WORD(number) operand(interpreter, instruction, number)
    switch (opcode_of(instruction)) {
    case SpvOpStore: transfer(interpreter, WORD(1)->place, WORD(2)->lanes, (Access){.is_store = true}); break;
    case SpvOpLoad:
        WORD(2)->place = WORD(3)->place;
        transfer(interpreter, WORD(3)->place, WORD(2)->lanes,
                 (Access){.is_made_visible = has_flag(instruction, 4, SpvMemoryAccessMakePointerVisibleMask)});
        break;
    case SpvOpArrayLength:
        WORD(2)->lanes[0] = lane_of(array_length(interpreter, WORD(3)->place, instruction[4]));
        break;
    default:
        transfer_scalar(interpreter, texel_at(interpreter, instruction, 3), WORD(2)->lanes,
                        (Access){.is_made_visible = has_flag(instruction, 5, SpvImageOperandsMakeTexelVisibleMask)});
    }
#undef WORD
}

bool access_memory(Interpreter *interpreter, Instruction instruction, Invocations invocations) {
    switch (opcode_of(instruction)) {
    case SpvOpStore: check_uniformity(interpreter, instruction[1], invocations); break;
    case SpvOpLoad:
        if (operand(interpreter, instruction, 2)->size == 0) // an image, which is checked where it is used
            break;
        // fall through
    case SpvOpArrayLength:
    case SpvOpImageFetch:
    case SpvOpImageRead:
    case SpvOpImageSampleExplicitLod: check_uniformity(interpreter, instruction[3], invocations); break;
    default: return false;
    }
    FOR_EACH_INVOCATION(interpreter, invocations)
        access_alone(interpreter, instruction);
    return true;
}
