#include "conformance/huge/huge.h"

void huge_plan(const signature *op, GArray *cases) {
    (void)op;
    (void)cases;
}

void huge_perform(const test_case *of, launcher *on, verdict *outcome) {
    (void)of;
    (void)on;
    verdict_set(outcome, STATUS_SKIPPED, "no closed form for this case");
}
