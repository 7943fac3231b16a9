/* Prints the tables for the scripts, one row a line with tabs between the columns.
 *
 *   catalogue faults TILE   name, operation, suite that must catch it at that tile, trigger as a
 *                           formula and at that tile, source
 *   catalogue kinds         name, operations
 */
#include "../different/kind.h"
#include "../planted/fault.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void print_trigger(struct trigger t) {
    if (t.squares > 1) printf("%" PRId64, t.squares);
    if (t.squares != 0) fputs("T^2", stdout);
    if (t.tiles > 1) printf("%" PRId64, t.tiles);
    if (t.tiles != 0) fputs("T", stdout);
    if (t.plus != 0) printf(t.squares != 0 || t.tiles != 0 ? "%+" PRId64 : "%" PRId64, t.plus);
}

static void print_faults(int64_t tile) {
    for (const fault_list *list = fault_lists; list->op != NULL; list++) {
        for (const struct fault *f = list->faults; f->name != NULL; f++) {
            const int64_t size = trigger_size(f->trigger, tile);
            const char *suite = size > STANDARD_REACH && !f->is_for_standard ? "huge" : "standard";
            if (f->is_known_miss) suite = "none";
            printf("%s.%s\t%s\t%s\t", list->op, f->name, list->op, suite);
            print_trigger(f->trigger);
            printf("\t%" PRId64 "\t%s\n", size, f->source != NULL ? f->source : "-");
        }
    }
}

static void print_kinds(void) {
    for (const struct kind *const *list = kind_lists; *list != NULL; list++) {
        for (const struct kind *k = *list; k->name != NULL; k++)
            printf("%s\t%s\n", k->name, k->ops);
    }
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "faults") == 0) {
        print_faults(strtoll(argv[2], NULL, 10));
    } else if (argc == 2 && strcmp(argv[1], "kinds") == 0) {
        print_kinds();
    } else {
        fputs("usage: catalogue faults TILE | catalogue kinds\n", stderr);
        return 2;
    }
    return 0;
}
