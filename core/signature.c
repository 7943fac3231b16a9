#include "core/signature.h"

const signature *const signatures[OP_COUNT] = {
#define SEAM_OP(name) &signature_##name,
#include <seam/ops.def>
#undef SEAM_OP
};

bool signature_parse(const char *name, const signature **op, GError **error) {
    const char *names[OP_COUNT + 1] = {NULL};
    for (int i = 0; i < OP_COUNT; i++) names[i] = signatures[i]->name;
    int index = 0;
    if (!word_parse("operation", names, name, &index, error)) return false;
    *op = signatures[index];
    return true;
}

int signature_index(const signature *op) {
    int index = 0;
    while (index < OP_COUNT && signatures[index] != op) index++;
    return index;
}

int signature_input_count(const signature *op) {
    int count = 0;
    while (count < MAX_INPUTS && op->inputs[count].name) count++;
    return count;
}

int signature_param_count(const signature *op) {
    int count = 0;
    while (count < MAX_PARAMS && op->params[count].name) count++;
    return count;
}

int signature_find_param(const signature *op, const char *name) {
    for (int i = 0; i < MAX_PARAMS && op->params[i].name; i++) {
        if (op->params[i].name[0] == name[0] && strcmp(op->params[i].name, name) == 0) return i;
    }
    return -1;
}
