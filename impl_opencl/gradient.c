#include "kernels/params/gradient.h"
#include "vectors.h"

extern const char gradient_source[];

enum { TILE_ROWS = 8 };

static grid tile_grid(tuning tuned, grid_request rows) {
    if (!tuned.for_cpu) {
        tuned.items = 1;
        rows.across = false; /* the outputs run along the rows in any case */
        rows.wish_lanes = TILE_ROWS;
    }
    return make_grid(&tuned, rows);
}

void run_gradient(task *t, const seam_call *call) {
    const DLTensor *image = &call->inputs[0];
    const int last = image->ndim - 1;
    const format element = format_of(image);
    const gradient_params params = {image->shape[last - 1],
                                    image->strides[last - 1] * element.parts};
    use_program(t, gradient_source, seam_element_count(image), &params, sizeof params);
    use_reals(t, element);
    if (seam_element_count(image) == 0) return;

    t->grid = tile_grid(t->tuning, request_along(image, last));
    t->input = lines_along(image, last);
    t->output = lines_along(&call->outputs[0], last);
    t->side_output = lines_along(&call->outputs[1], last);
    if (t->grid.span == 1) {
        if (t->tuning.for_cpu && t->grid.across) plan_turning(t, request_along(image, last));
        launch(t, t->pack > 1 ? "gradient_packs" : "gradient_lines", 0);
    } else {
        const i64 cells = (t->grid.lanes + 2) * (t->grid.span + 2);
        launch(t, "gradient_tiles", cells * element.size * element.parts);
    }
}
