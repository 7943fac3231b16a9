#include "fold.h"

extern const char runs_source[];

void launch_scan_by_key(task *t, fold *f, const DLTensor *keys) {
    if (t->grid.length == 0 || t->grid.lines == 0) return;
    f->params.heads = reserve(t, divide_up(t->grid.length, 8));
    f->params.marks = reserve(t, t->grid.chunks * (i64)sizeof(run_mark));

    /* The keys are cut into the same chunks as the values, with a whole work-group on each. */
    task marking = subtask(t);
    use_program(&marking, runs_source, t->grid.length, &f->params, sizeof f->params);
    marking.input = lines_along(keys, 0);
    if (marking.vectorized) {
        marking.along = 8; /* a byte of head bits */
        marking.word_bytes = (int)marking.input.view.format.size;
    }
    marking.grid = t->grid;
    marking.grid.span = t->tuning.for_cpu ? 1 : t->grid.lanes * t->grid.span;
    marking.grid.lines = marking.grid.lanes = 1;
    marking.partial_bytes = sizeof(run_mark);
    launch(&marking, "mark_runs", spine_bytes(&marking));
    t->status = marking.status;

    launch_scan(t, f, f->pair_bytes);
}
