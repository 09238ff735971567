// Drafts: the instructions that rules propose. They live in scratch memory and are used again for the next root.
#include "passes/analysis/likeness.h"
#include "passes/values/rewriter.h"

enum { INLINE_OPERANDS = 4, MOST_USES_SEARCHED = 32, MOST_DRAFTS_SEARCHED = 64 };

struct Draft {
    IrValue value; // `next` is the instruction that it has become, and `bits` its price once that is known
    IrUse operands[INLINE_OPERANDS];
    uint32_t literals[INLINE_OPERANDS];
};

static bool can_stand_for(const IrValue *existing, const IrValue *wanted) {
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
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (is_draft(ir_operand(instruction, i)))
            return NULL;
        if (ir_operand(instruction, i)->use_count < rarest->use_count)
            rarest = ir_operand(instruction, i);
    }
    uint32_t searched = 0;
    for (const IrUse *use = rarest->uses; use != NULL && searched < MOST_USES_SEARCHED; use = use->next, searched++) {
        IrValue *user = use->user;
        if (user != instruction && can_stand_for(user, instruction) && user->walk == rewriter->sweep &&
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
        if (kept.fingerprint == fingerprint && can_stand_for(&kept.draft->value, wanted))
            return &kept.draft->value;
    }
    return NULL;
}

static IrValue *keep_draft(Rewriter *rewriter, const IrValue *sketch, uint32_t fingerprint) {
    if (rewriter->draft_count == rewriter->drafts.count)
        LIST_PUSH(rewriter->scratch, rewriter->drafts, (KeptDraft){.draft = ARENA_NEW(rewriter->scratch, Draft)});
    KeptDraft *kept = &rewriter->drafts.items[rewriter->draft_count++];
    kept->fingerprint = fingerprint;
    Draft *draft = kept->draft;
    draft->value = *sketch;
    if (sketch->operand_count <= INLINE_OPERANDS)
        draft->value.operands = memcpy(draft->operands, sketch->operands, sketch->operand_count * sizeof(IrUse));
    size_t literal_bytes = sketch->literal_count * sizeof(uint32_t);
    if (sketch->literal_count > INLINE_OPERANDS)
        draft->value.literals = arena_copy(rewriter->scratch, sketch->literals, literal_bytes);
    else if (sketch->literal_count > 0)
        draft->value.literals = memcpy(draft->literals, sketch->literals, literal_bytes);
    return &draft->value;
}

static uint16_t flags_for(const Rewriter *rewriter, IrOp op, const IrType *type) {
    bool computes = (ir_opcodes[op].traits & (IR_LANEWISE | IR_ROUNDS | IR_EXTENDED)) != 0;
    return rewriter->flags & (IR_RELAXED | (computes ? IR_EXACTNESS : 0) | (type->is_opaque ? IR_NON_UNIFORM : 0));
}

IrValue *draft_with_literals(Rewriter *rewriter, IrOp op, const IrType *type, IrValue *const *operands, uint32_t count,
                             const uint32_t *literals, uint32_t literal_count) {
    IrUse few[INLINE_OPERANDS];
    IrUse *uses = count <= INLINE_OPERANDS ? few : ARENA_ARRAY(rewriter->scratch, IrUse, count);
    for (uint32_t i = 0; i < count; i++) {
        if (operands[i] == NULL)
            return NULL;
        uses[i] = (IrUse){.value = operands[i]};
    }
    if ((ir_opcodes[op].traits & IR_COMMUTES) != 0 && count >= 2 && ir_is_constant(operands[0])) {
        uses[0].value = operands[1];
        uses[1].value = operands[0];
    }
    IrValue sketch = {.op = op,
                      .flags = flags_for(rewriter, op, type),
                      .type = type,
                      .operands = uses,
                      .operand_count = count,
                      .literals = literals,
                      .literal_count = literal_count};
    IrValue *known = fold_instruction(rewriter->module, &sketch);
    if (known == NULL && count == 2)
        known = apply_identity(rewriter, &sketch);
    if (known == NULL)
        known = find_equal_instruction(rewriter, &sketch);
    if (known != NULL)
        return known;
    uint32_t fingerprint = fingerprint_of(&sketch);
    known = find_equal_draft(rewriter, &sketch, fingerprint);
    return known != NULL ? known : keep_draft(rewriter, &sketch, fingerprint);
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
