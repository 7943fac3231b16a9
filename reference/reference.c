#include "reference/reference.h"

static const struct {
    const char *name;
    seam_status (*compute)(const seam_call *call);
} operations[] = {
#define SEAM_OP(name) {#name, reference_##name},
#include "reference/operations.def"
#undef SEAM_OP
};

seam_status seam_reference(const seam_call *call) {
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        if (strcmp(call->op, operations[i].name) == 0) return operations[i].compute(call);
    }
    return SEAM_ERROR;
}
