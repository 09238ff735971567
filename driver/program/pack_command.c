// The command lines that compile nothing: --pack of existing files, --unpack and --list-pack.
#include <stdlib.h>

#include "driver/program/pack.h"
#include "driver/program/program.h"

typedef enum PackFlag { FLAG_PACK, FLAG_UNPACK, FLAG_LIST, FLAG_ROOT, FLAG_MAX_SIZE, FLAG_COUNT } PackFlag;

static const char *const flag_names[FLAG_COUNT] = {"--pack", "--unpack", "--list-pack", "--pack-root", "--max-size"};

typedef struct PackArguments {
    const char *operands[FLAG_COUNT]; // NULL for a flag that is not given
    StringList roots, others;
} PackArguments;

// FLAG_COUNT if it is none of them.
static PackFlag flag_of(const char *argument) {
    size_t length = strcspn(argument, "=");
    PackFlag flag = 0;
    while (flag < FLAG_COUNT && (strncmp(argument, flag_names[flag], length) != 0 || flag_names[flag][length] != '\0'))
        flag++;
    return flag;
}

static bool has_flag(StringList arguments, PackFlag last) {
    FOR_EACH(argument, arguments) {
        if (flag_of(*argument) <= last)
            return true;
    }
    return false;
}

bool asks_for_pack_command(const Invocation *invocation) {
    return has_flag(invocation->arguments, FLAG_LIST);
}

static const char *sort_arguments(Arena *arena, StringList arguments, PackArguments *sorted) {
    FOR_EACH(argument, arguments) {
        PackFlag flag = flag_of(*argument);
        const char *sign = strchr(*argument, '=');
        if (flag == FLAG_COUNT)
            LIST_PUSH(arena, sorted->others, *argument);
        else if (sign == NULL || sign[1] == '\0')
            return arena_format(arena, "'%s' takes its operand after a '='", flag_names[flag]);
        else if (sorted->operands[flag] != NULL && flag <= FLAG_LIST)
            return arena_format(arena, "'%s' takes one file", flag_names[flag]);
        else
            sorted->operands[flag] = sign + 1;
        if (flag == FLAG_ROOT)
            LIST_PUSH(arena, sorted->roots, sign + 1);
    }
    const char *const *operands = sorted->operands;
    if ((operands[FLAG_PACK] != NULL) + (operands[FLAG_UNPACK] != NULL) + (operands[FLAG_LIST] != NULL) > 1)
        return "'--pack', '--unpack' and '--list-pack' exclude each other";
    if (operands[FLAG_PACK] == NULL && (operands[FLAG_ROOT] != NULL || operands[FLAG_MAX_SIZE] != NULL))
        return "'--pack-root' and '--max-size' have no effect on reading a pack";
    return NULL;
}

static const char *make_request(Arena *arena, const PackArguments *sorted, PackRequest *request) {
    const char *text = sorted->operands[FLAG_MAX_SIZE];
    *request = (PackRequest){sorted->operands[FLAG_PACK], sorted->roots, UINT32_MAX};
    if (text == NULL)
        return NULL;
    unsigned long long size = strtoull(text, NULL, 10);
    request->max_size = (uint32_t)size;
    if (text[strspn(text, "0123456789")] != '\0' || size > INT32_MAX)
        return arena_format(arena, "'--max-size=' takes a number from 0 to %d, not '%s'", INT32_MAX, text);
    return NULL;
}

static const char *as_message(Arena *arena, const char *problem) {
    return problem != NULL ? arena_format(arena, "hlslc: error: %s\n", problem) : NULL;
}

const char *take_pack_arguments(Arena *arena, StringList *arguments, PackRequest *request) {
    if (!has_flag(*arguments, FLAG_LIST))
        return NULL;
    PackArguments sorted = {0};
    const char *problem = sort_arguments(arena, *arguments, &sorted);
    if (problem == NULL && sorted.operands[FLAG_PACK] == NULL)
        problem = "a batch cannot unpack or list a pack";
    *arguments = sorted.others;
    return as_message(arena, problem != NULL ? problem : make_request(arena, &sorted, request));
}

// The words of a response file are all paths or names, whatever they start with.
static const char *list_operands(Delivery *delivery, StringList arguments, StringList *operands) {
    Arena *arena = delivery->arena;
    FOR_EACH(argument, arguments) {
        const char *word = *argument;
        if (word[0] == '-')
            return arena_format(arena, "'%s' does not apply here. To compile into a pack, use --batch", word);
        if (word[0] != '@') {
            LIST_PUSH(arena, *operands, word);
            continue;
        }
        FileContents contents = {0};
        const char *problem = system_read_file(arena, word + 1, &contents);
        if (problem != NULL)
            return arena_format(arena, "cannot read the response file '%s': %s", word + 1, problem);
        claim_input(&delivery->claims, (InputFile){word + 1, contents.identity}, &(JobOrigin){0});
        problem = split_response_file(arena, word + 1, contents, operands);
        if (problem != NULL)
            return problem;
    }
    return NULL;
}

// Returns what is wrong with the command line, or NULL.
static const char *carry_out(Delivery *delivery, StringList arguments) {
    PackArguments sorted = {0};
    PackRequest request = {0};
    StringList operands = {0};
    const char *problem = sort_arguments(delivery->arena, arguments, &sorted);
    problem = problem != NULL ? problem : make_request(delivery->arena, &sorted, &request);
    problem = problem != NULL ? problem : list_operands(delivery, sorted.others, &operands);
    if (problem != NULL)
        return problem;
    if (request.path != NULL && sorted.others.count == 0)
        return "'--pack' needs modules, or --batch";
    if (sorted.operands[FLAG_LIST] != NULL && sorted.others.count > 0)
        return "'--list-pack' takes no other argument";
    if (request.path != NULL)
        pack_files(delivery, &request, operands);
    else if (sorted.operands[FLAG_LIST] != NULL)
        list_pack(delivery, sorted.operands[FLAG_LIST]);
    else if (operands.count > 0 || sorted.others.count == 0) // an empty list of names does not mean all
        unpack(delivery, sorted.operands[FLAG_UNPACK], operands);
    return NULL;
}

int run_pack_command(const Invocation *invocation) {
    Arena arena = {.on_exhausted = end_without_memory};
    Delivery delivery;
    start_delivery(&delivery, &arena);
    const char *problem = carry_out(&delivery, invocation->arguments);
    hlslc_status status = problem != NULL ? HLSLC_WRONG_USAGE : HLSLC_SUCCESS;
    if (problem != NULL)
        system_print_error(as_message(&arena, problem));
    deliver(&delivery);
    FOR_EACH(job, delivery.jobs)
        status = (*job)->status > status ? (*job)->status : status;
    arena_release(&arena);
    return (int)status;
}
