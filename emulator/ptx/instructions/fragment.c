#include "emulator/ptx/instructions/fragment.h"

#include "emulator/ptx/instructions/opcode.h"

fragment fragment_of(const instruction *in, matrix_role which, type_name type,
                     const operand *registers, int register_count) {
    static const struct {
        modifier word;
        int m, n, k;
    } shapes[] = {
        {MODIFIER_m8n8k4, 8, 8, 4},     {MODIFIER_m8n8k16, 8, 8, 16},
        {MODIFIER_m16n8k4, 16, 8, 4},   {MODIFIER_m16n8k8, 16, 8, 8},
        {MODIFIER_m16n8k16, 16, 8, 16}, {MODIFIER_m16n8k32, 16, 8, 32},
        {MODIFIER_m16n16k8, 16, 16, 8}, {MODIFIER_m16n16k16, 16, 16, 16},
        {MODIFIER_m32n8k16, 32, 8, 16}, {MODIFIER_m8n32k16, 8, 32, 16},
    };
    size_t i = 0;
    while (!modifier_is_in(&in->modifiers, shapes[i].word)) i++;
    return (fragment){which,
                      strcmp(in->opcode->name, "wmma") == 0,
                      which == MATRIX_B ? shapes[i].k : shapes[i].m,
                      which == MATRIX_A ? shapes[i].k : shapes[i].n,
                      &types[type],
                      registers,
                      register_count};
}

/* The half fragments of wmma hold some elements several times over. */
bool fragment_is_whole(const fragment *part) {
    const int held = elements_per_lane(part) * WARP_SIZE, cells = part->rows * part->columns;
    return part->is_opaque ? held >= cells : held == cells;
}

cell_index fragment_cell(const fragment *part, int lane, int element) {
    if (part->is_opaque) {
        const int place = (lane * elements_per_lane(part) + element) % (part->rows * part->columns);
        return (cell_index){place / part->columns, place % part->columns};
    }
    /* Each four lanes share a row of A and C, and a column of B. */
    const int group = lane / 4, member = lane % 4;
    if (part->role == MATRIX_C)
        return (cell_index){group + element / 2 * 8, 2 * member + element % 2};
    const int packed = elements_per_register(part), number = element / packed;
    const int along = member * packed + element % packed;
    if (part->role == MATRIX_B) return (cell_index){along + number * 4 * packed, group};
    return (cell_index){group + number % 2 * 8, along + number / 2 * 4 * packed};
}

uint64_t fragment_get(const warp *w, const fragment *part, int lane, int element, mark *unset) {
    const int packed = elements_per_register(part), shift = element % packed * part->type->bits;
    const operand *holder = &part->registers[element / packed];
    const unset_value state = unset_get(w, holder, lane);
    *unset = (state.bits >> shift & part->type->mask) != 0 ? state.origin : MARK_SET;
    return operand_row(w, holder)[lane] >> shift & part->type->mask;
}

void fragment_put(warp *w, const fragment *part, int lane, int element, uint64_t bits, mark unset) {
    const int packed = elements_per_register(part), shift = element % packed * part->type->bits;
    const operand *holder = &part->registers[element / packed];
    uint64_t *value = &w->registers[holder->row][lane];
    *value = (*value & low_bits(shift)) | (bits & part->type->mask) << shift;
    if (shift == 0) unset_clear(w, holder, LANE_BIT(lane));
    if (unset != MARK_SET)
        unset_put(
            w, holder, lane,
            (unset_value){unset_get(w, holder, lane).bits | part->type->mask << shift, unset});
}
