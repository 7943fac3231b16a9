#include "harness/ops/operation.h"

#define SEAM_OP(name) extern const operation operation_##name;
#include <seam/ops.def>
#undef SEAM_OP

static const operation *const operations[] = {
#define SEAM_OP(name) &operation_##name,
#include <seam/ops.def>
#undef SEAM_OP
};

int operation_count(void) { return G_N_ELEMENTS(operations); }
const operation *operation_at(int index) { return operations[index]; }

bool operation_parse(const char *name, const operation **op, GError **error) {
    const char *names[MAX_OPERATIONS + 1] = {NULL};
    for (int i = 0; i < operation_count(); i++) names[i] = operation_at(i)->name;
    int index = 0;
    if (!word_parse("operation", names, name, &index, error)) return false;
    *op = operation_at(index);
    return true;
}

const operation *operation_named(const char *name) {
    const operation *op = NULL;
    return operation_parse(name, &op, NULL) ? op : NULL;
}

int operation_index(const operation *op) {
    int index = 0;
    while (index < operation_count() && operation_at(index) != op) index++;
    return index;
}

int operation_input_count(const operation *op) {
    int count = 0;
    while (count < MAX_INPUTS && op->inputs[count].name) count++;
    return count;
}

int operation_param_count(const operation *op) {
    int count = 0;
    while (count < MAX_PARAMS && op->params[count].name) count++;
    return count;
}

int operation_find_param(const operation *op, const char *name) {
    for (int i = 0; i < MAX_PARAMS && op->params[i].name; i++) {
        if (op->params[i].name[0] == name[0] && strcmp(op->params[i].name, name) == 0) return i;
    }
    return -1;
}
