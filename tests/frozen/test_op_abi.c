/* The layout of a definition in C, on which compiled definitions depend. */
#include "tests/unit.h"

#include <seam/op.h>

#define AT(member, offset) assert_int_equal(offsetof(seam_op, member), offset)

TEST(members_stay_where_they_are) {
    AT(name, 0);
    AT(signature, 8);
    AT(types, 16);
    AT(params, 24);
    AT(values, 32);
    AT(empty, 40);
    AT(exact, 48);
    AT(work, 56);
    AT(slack, 64);
    AT(reference, 72);
    AT(where, 80);
    AT(accept, 88);
    AT(summary, 96);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(members_stay_where_they_are)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
