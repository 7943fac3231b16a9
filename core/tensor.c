#include "core/tensor.h"

#include "core/text.h"

#include <inttypes.h>

#include <sys/mman.h>

bool type_parse(const char *text, seam_type *type, GError **error) {
    const char *names[SEAM_TYPE_COUNT + 1] = {NULL};
    for (int i = 0; i < SEAM_TYPE_COUNT; i++) names[i] = seam_type_name(i);
    int index = 0;
    if (!word_parse("type", names, text, &index, error)) return false;
    *type = index;
    return true;
}

form form_vector(seam_type type, int64_t length) { return (form){type, 1, {length}}; }

int64_t form_count(const form *of) {
    int64_t count = 1;
    for (int axis = 0; axis < of->rank; axis++) count *= of->shape[axis];
    return count;
}

size_t form_bytes(const form *of) { return (size_t)form_count(of) * seam_type_size(of->type); }

bool form_is_same(const form *a, const form *b) {
    return a->type == b->type && a->rank == b->rank &&
           memcmp(a->shape, b->shape, (size_t)a->rank * sizeof *a->shape) == 0;
}

bool form_check_size(const form *of, GError **error) {
    double bytes = (double)seam_type_size(of->type);
    for (int axis = 0; axis < of->rank; axis++) bytes *= (double)MAX(of->shape[axis], 1);
    if (bytes <= ldexp(TENSOR_LIMIT_GIB, 30)) return true;
    g_autoptr(GString) shape = g_string_new(NULL);
    form_append_shape(shape, of);
    return set_error(error, "a tensor of %s %s is past the limit of %d GiB", shape->str,
                     seam_type_name(of->type), TENSOR_LIMIT_GIB);
}

void form_dense_strides(const form *of, int64_t *strides) {
    int64_t stride = 1;
    for (int axis = of->rank - 1; axis >= 0; axis--) {
        strides[axis] = stride;
        stride *= MAX(of->shape[axis], 1);
    }
}

void form_append_shape(GString *text, const form *of) {
    for (int axis = 0; axis < of->rank; axis++) {
        g_string_append_printf(text, "%s%" PRId64, axis ? "x" : "", of->shape[axis]);
    }
}

void form_append_position(GString *text, const form *of, int64_t index) {
    int64_t strides[SEAM_MAX_RANK];
    form_dense_strides(of, strides);
    for (int axis = 0; axis < of->rank; axis++) {
        g_string_append_printf(text, "%s%" PRId64, axis ? ", " : "[", index / strides[axis]);
        index %= strides[axis];
    }
    g_string_append_c(text, ']');
}

/* Page faults would take much of a large case's time. */
static void prefer_huge_pages(char *data, size_t size) {
    enum { HUGE_PAGE = 2 << 20 };
    const size_t skipped = -(uintptr_t)data % HUGE_PAGE;
    if (size >= skipped + HUGE_PAGE) madvise(data + skipped, size - skipped, MADV_HUGEPAGE);
}

bool tensor_allocate(tensor *made, const form *of) {
    *made = (tensor){*of, g_try_malloc0(MAX(form_bytes(of), 1))};
    if (made->data) prefer_huge_pages(made->data, form_bytes(of));
    return made->data != NULL;
}

bool tensor_resize(tensor *made, const tensor *from, int axis, int64_t extent) {
    form resized = from->form;
    resized.shape[axis] = extent;
    if (!tensor_allocate(made, &resized)) return false;
    const int64_t kept = MIN(extent, from->form.shape[axis]);
    for (int64_t l = 0; kept > 0 && l < tensor_line_count(from, axis); l++) {
        const line target = tensor_line(made, axis, l), source = tensor_line(from, axis, l);
        for (int64_t i = 0; i < kept; i++) line_move(target, i, source, i);
    }
    return true;
}

void tensor_clear(tensor *of) { g_clear_pointer(&of->data, g_free); }

line tensor_flat(const tensor *of) {
    const seam_type type = of->form.type;
    return (line){type, of->data, (int64_t)seam_type_size(type), form_count(&of->form)};
}

line tensor_parts(const tensor *of) {
    const seam_type type = part_type(of->form.type);
    return (line){type, of->data, (int64_t)seam_type_size(type),
                  form_count(&of->form) * part_count(of->form.type)};
}

int64_t tensor_line_count(const tensor *of, int axis) {
    form others = of->form;
    others.shape[axis] = 1;
    return form_count(&others);
}

line tensor_line(const tensor *of, int axis, int64_t index) {
    int64_t inner = 1;
    for (int after = axis + 1; after < of->form.rank; after++) inner *= of->form.shape[after];
    const int64_t size = (int64_t)seam_type_size(of->form.type), length = of->form.shape[axis];
    const int64_t first = index / inner * inner * length + index % inner;
    return (line){of->form.type, of->data + first * size, inner * size, length};
}

static void append_float(GString *text, seam_type type, double value) {
    if (isnan(value)) {
        g_string_append(text, signbit(value) ? "-nan" : "nan");
    } else if (type == SEAM_F64) {
        real_append(text, value);
    } else {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.9g", value));
    }
}

void number_append(GString *text, seam_type type, number x) {
    if (seam_is_signed(type)) {
        g_string_append_printf(text, "%" PRId64, (int64_t)x.integer);
    } else if (seam_is_integer(type)) {
        g_string_append_printf(text, "%" PRIu64, x.integer);
    } else {
        append_float(text, part_type(type), x.real);
    }
    if (seam_is_complex(type)) {
        if (!signbit(x.imaginary)) g_string_append_c(text, '+');
        append_float(text, part_type(type), x.imaginary);
        g_string_append_c(text, 'i');
    }
}
