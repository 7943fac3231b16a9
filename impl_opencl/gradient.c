#include "kernels/params/gradient.h"
#include "task.h"

extern const char gradient_source[];

enum { TILE_ROWS = 8 };

void run_gradient(task *t, const seam_call *call) {
    const DLTensor *image = &call->inputs[0];
    const int last = image->ndim - 1;
    const format element = format_of(image);
    const gradient_params params = {image->shape[last - 1],
                                    image->strides[last - 1] * element.parts};
    use_program(t, gradient_source, seam_element_count(image), &params, sizeof params);
    use_reals(t, element);
    if (seam_element_count(image) == 0) return;

    if (!t->tuning.for_cpu) t->tuning.items = 1;
    t->grid = make_grid(&t->tuning, (grid_request){.lines = seam_line_count(image, last),
                                                   .length = image->shape[last],
                                                   .wish_lanes = TILE_ROWS});
    t->input = lines_along(image, last);
    t->output = lines_along(&call->outputs[0], last);
    t->side_output = lines_along(&call->outputs[1], last);
    if (t->grid.span == 1) {
        launch(t, "gradient_lines", 0);
    } else {
        const i64 cells = (t->grid.lanes + 2) * (t->grid.span + 2);
        launch(t, "gradient_tiles", cells * element.size * element.parts);
    }
}
