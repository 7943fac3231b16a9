#include "harness/core/tensor.h"

#include "harness/core/text.h"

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

tensor_desc desc_vector(seam_type type, int64_t length) { return (tensor_desc){type, 1, {length}}; }

int64_t desc_count(const tensor_desc *desc) {
    int64_t count = 1;
    for (int axis = 0; axis < desc->rank; axis++) count *= desc->shape[axis];
    return count;
}

size_t desc_bytes(const tensor_desc *desc) {
    return (size_t)desc_count(desc) * seam_type_size(desc->type);
}

bool desc_is_same(const tensor_desc *a, const tensor_desc *b) {
    return a->type == b->type && a->rank == b->rank &&
           memcmp(a->shape, b->shape, (size_t)a->rank * sizeof *a->shape) == 0;
}

bool desc_check_size(const tensor_desc *desc, GError **error) {
    double bytes = (double)seam_type_size(desc->type);
    for (int axis = 0; axis < desc->rank; axis++) bytes *= (double)MAX(desc->shape[axis], 1);
    if (bytes <= ldexp(TENSOR_LIMIT_GIB, 30)) return true;
    g_autoptr(GString) shape = g_string_new(NULL);
    desc_append_shape(shape, desc);
    return set_error(error, "a tensor of %s %s is past the limit of %d GiB", shape->str,
                     seam_type_name(desc->type), TENSOR_LIMIT_GIB);
}

void desc_dense_strides(const tensor_desc *desc, int64_t *strides) {
    int64_t stride = 1;
    for (int axis = desc->rank - 1; axis >= 0; axis--) {
        strides[axis] = stride;
        stride *= MAX(desc->shape[axis], 1);
    }
}

void desc_append_shape(GString *text, const tensor_desc *desc) {
    if (desc->rank == 0) g_string_append(text, "[]");
    for (int axis = 0; axis < desc->rank; axis++) {
        g_string_append_printf(text, "%s%" PRId64, axis ? "x" : "", desc->shape[axis]);
    }
}

void desc_append_position(GString *text, const tensor_desc *desc, int64_t index) {
    int64_t strides[MAX_RANK];
    desc_dense_strides(desc, strides);
    for (int axis = 0; axis < desc->rank; axis++) {
        g_string_append_printf(text, "%s%" PRId64, axis ? ", " : "[", index / strides[axis]);
        index %= strides[axis];
    }
    if (desc->rank > 0) g_string_append_c(text, ']');
}

/* Page faults would take much of a large case's time. */
static void prefer_huge_pages(char *data, size_t size) {
    enum { HUGE_PAGE = 2 << 20 };
    const size_t skipped = -(uintptr_t)data % HUGE_PAGE;
    if (size >= skipped + HUGE_PAGE) madvise(data + skipped, size - skipped, MADV_HUGEPAGE);
}

bool tensor_allocate(tensor *made, const tensor_desc *desc) {
    *made = (tensor){*desc, g_try_malloc0(MAX(desc_bytes(desc), 1))};
    if (made->data) prefer_huge_pages(made->data, desc_bytes(desc));
    return made->data != NULL;
}

bool tensor_resize(tensor *made, const tensor *from, int axis, int64_t extent) {
    tensor_desc resized = from->desc;
    resized.shape[axis] = extent;
    if (!tensor_allocate(made, &resized)) return false;
    const int64_t kept = MIN(extent, from->desc.shape[axis]);
    for (int64_t l = 0; kept > 0 && l < tensor_line_count(from, axis); l++) {
        const line target = tensor_line(made, axis, l), source = tensor_line(from, axis, l);
        for (int64_t i = 0; i < kept; i++) line_move(target, i, source, i);
    }
    return true;
}

void tensor_clear(tensor *array) { g_clear_pointer(&array->data, g_free); }

line tensor_flat(const tensor *array) {
    const seam_type type = array->desc.type;
    return (line){type, array->data, (int64_t)seam_type_size(type), desc_count(&array->desc)};
}

line tensor_parts(const tensor *array) {
    const seam_type type = part_type(array->desc.type);
    return (line){type, array->data, (int64_t)seam_type_size(type),
                  desc_count(&array->desc) * part_count(array->desc.type)};
}

int64_t tensor_line_count(const tensor *array, int axis) {
    tensor_desc others = array->desc;
    others.shape[axis] = 1;
    return desc_count(&others);
}

line tensor_line(const tensor *array, int axis, int64_t index) {
    int64_t inner = 1;
    for (int after = axis + 1; after < array->desc.rank; after++) inner *= array->desc.shape[after];
    const int64_t size = (int64_t)seam_type_size(array->desc.type),
                  length = array->desc.shape[axis];
    const int64_t first = index / inner * inner * length + index % inner;
    return (line){array->desc.type, array->data + first * size, inner * size, length};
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
