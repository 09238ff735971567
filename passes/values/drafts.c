// Drafts: the instructions that rules propose. They live in scratch memory and are used again for the next root.
#include "passes/analysis/likeness.h"
#include "passes/values/rewriter.h"

enum { INLINE_OPERANDS = 4, MOST_USES_SEARCHED = 32, MOST_DRAFTS_SEARCHED = 64 };

typedef struct DraftStorage {
    Draft draft;
    IrUse operands[INLINE_OPERANDS];
    uint32_t literals[INLINE_OPERANDS];
} DraftStorage;

static inline bool can_stand_for(const IrValue *existing, const IrValue *wanted) {
    uint16_t surplus = existing->flags & ~wanted->flags & IR_EXACTNESS;
    return existing->op == wanted->op && (existing->flags & ~surplus) == wanted->flags &&
           is_same_operation(existing, wanted);
}

// One before the root, and in scope there, that can stand for the instruction; or NULL. It is among the users of each
// operand, so the shortest list of uses serves as the index.
static IrValue *find_equal_instruction(const Rewriter *rewriter, const IrValue *instruction) {
    if (instruction->operand_count == 0 || !is_disposable(instruction) || !can_sink(ir_opcodes[instruction->op].traits))
        return NULL;
    const IrValue *rarest = ir_operand(instruction, 0);
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        if (ir_operand(instruction, i)->use_count < rarest->use_count)
            rarest = ir_operand(instruction, i);
    }
    uint32_t searched = 0;
    for (const IrUse *use = rarest->uses; use != NULL && searched < MOST_USES_SEARCHED; use = use->next, searched++) {
        IrValue *user = use->user;
        if (user->walk == rewriter->sweep && can_stand_for(user, instruction) &&
            ir_region_contains(user->region, rewriter->root->region))
            return user;
    }
    return NULL;
}

// Equal for drafts that can stand for each other. Addresses do no harm here, as nothing is ordered by it.
static uint32_t fingerprint_of(const IrValue *sketch) {
    uint64_t sum = sketch->op;
    for (uint32_t i = 0; i < sketch->operand_count; i++)
        sum += pointer_key(ir_operand(sketch, i));
    for (uint32_t i = 0; i < sketch->literal_count; i++)
        sum = sum * 5 + sketch->literals[i];
    return (uint32_t)sum;
}

static IrValue *find_equal_draft(const Rewriter *rewriter, const IrValue *wanted, uint32_t fingerprint) {
    uint32_t first = rewriter->draft_count > MOST_DRAFTS_SEARCHED ? rewriter->draft_count - MOST_DRAFTS_SEARCHED : 0;
    for (uint32_t i = first; i < rewriter->draft_count; i++) {
        KeptDraft kept = rewriter->drafts.items[i];
        if (kept.fingerprint == fingerprint && can_stand_for(&kept.storage->draft.value, wanted))
            return &kept.storage->draft.value;
    }
    return NULL;
}

// Where the next draft is put together. It is used again unless that draft is kept.
static DraftStorage *spare_storage(Rewriter *rewriter) {
    if (rewriter->draft_count == rewriter->drafts.count)
        LIST_PUSH(rewriter->scratch, rewriter->drafts, (KeptDraft){ARENA_NEW(rewriter->scratch, DraftStorage), 0});
    return rewriter->drafts.items[rewriter->draft_count].storage;
}

static IrValue *keep_draft(Rewriter *rewriter, uint32_t fingerprint) {
    KeptDraft *kept = &rewriter->drafts.items[rewriter->draft_count++];
    kept->fingerprint = fingerprint;
    Draft *draft = &kept->storage->draft;
    draft->value.next = NULL;
    draft->account = (Account){0};
    draft->price = 0;
    uint32_t count = draft->value.literal_count;
    uint32_t *literals =
        count <= INLINE_OPERANDS ? kept->storage->literals : ARENA_ARRAY(rewriter->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        literals[i] = draft->value.literals[i];
    draft->value.literals = literals;
    return &draft->value;
}

static uint16_t flags_for(const Rewriter *rewriter, IrOp op, const IrType *type) {
    bool computes = (ir_opcodes[op].traits & (IR_LANEWISE | IR_ROUNDS | IR_EXTENDED)) != 0;
    return rewriter->flags & (IR_RELAXED | (computes ? IR_EXACTNESS : 0) | (type->is_opaque ? IR_NON_UNIFORM : 0));
}

IrValue *draft_with_literals(Rewriter *rewriter, IrOp op, const IrType *type, IrValue *const *operands, uint32_t count,
                             const uint32_t *literals, uint32_t literal_count) {
    bool has_draft = false;
    for (uint32_t i = 0; i < count; i++) {
        if (operands[i] == NULL)
            return NULL;
        has_draft |= is_draft(operands[i]);
    }
    DraftStorage *storage = spare_storage(rewriter);
    IrValue *sketch = &storage->draft.value;
    sketch->op = op;
    sketch->flags = flags_for(rewriter, op, type);
    sketch->type = type;
    sketch->operands = count <= INLINE_OPERANDS ? storage->operands : ARENA_ARRAY(rewriter->scratch, IrUse, count);
    sketch->operand_count = count;
    sketch->literals = literals;
    sketch->literal_count = literal_count;
    for (uint32_t i = 0; i < count; i++)
        sketch->operands[i].value = operands[i];
    if ((ir_opcodes[op].traits & IR_COMMUTES) != 0 && count >= 2 && ir_is_constant(operands[0])) {
        sketch->operands[0].value = operands[1];
        sketch->operands[1].value = operands[0];
    }
    IrValue *known = fold_instruction(rewriter->module, sketch);
    if (known == NULL && count == 2)
        known = apply_identity(rewriter, sketch);
    if (known == NULL && !has_draft)
        known = find_equal_instruction(rewriter, sketch);
    if (known != NULL)
        return known;
    uint32_t fingerprint = fingerprint_of(sketch);
    known = find_equal_draft(rewriter, sketch, fingerprint);
    return known != NULL ? known : keep_draft(rewriter, fingerprint);
}

IrValue *draft_unary(Rewriter *rewriter, IrOp op, IrValue *operand) {
    return operand != NULL ? DRAFT(rewriter, op, operand->type, operand) : NULL;
}

IrValue *draft_binary(Rewriter *rewriter, IrOp op, IrValue *left, IrValue *right) {
    return left != NULL ? DRAFT(rewriter, op, left->type, left, right) : NULL;
}

IrValue *draft_with_operand(Rewriter *rewriter, const IrValue *instruction, uint32_t index, IrValue *operand) {
    IrValue **operands = ir_operand_values(rewriter->scratch, instruction);
    operands[index] = operand;
    return draft_with_literals(rewriter, instruction->op, instruction->type, operands, instruction->operand_count,
                               instruction->literals, instruction->literal_count);
}

IrValue *commit_drafts(Rewriter *rewriter, IrValue *value) {
    assert(!rewriter->is_on_trial);
    if (!is_draft(value))
        return value;
    if (value->next != NULL)
        return value->next;
    IrValue **operands = ir_operand_values(rewriter->scratch, value);
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = commit_drafts(rewriter, operands[i]);
    IrBuilder builder = ir_builder_before(rewriter->module, rewriter->function, rewriter->root);
    builder.flags = value->flags;
    value->next = ir_build_with_literals(&builder, value->op, value->type, operands, value->operand_count,
                                         value->literals, value->literal_count);
    ledger_record_instruction(&rewriter->ledger, value->next, 1);
    return value->next;
}
