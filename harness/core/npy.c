#include "harness/core/npy.h"

#include "harness/core/file.h"

#include <errno.h>
#include <inttypes.h>

#define MAGIC "\x93NUMPY"
enum { MAGIC_SIZE = 6, HEADER_LIMIT = 1 << 16, HEADER_ALIGNMENT = 64 };

static bool read_header(FILE *file, npy_header *header, GError **error) {
    unsigned char start[MAGIC_SIZE + 2] = {0}, length[4] = {0};
    const size_t got = fread(start, 1, sizeof start, file);
    if (ferror(file)) return set_error(error, "%s", strerror(errno));
    if (got == 0) return set_error(error, "the file is empty");
    if (memcmp(start, "PK", 2) == 0) return set_error(error, "this is an .npz archive: unpack it");
    if (memcmp(start, MAGIC, MIN(got, MAGIC_SIZE)) != 0) return set_error(error, "not a .npy file");
    const int version = start[MAGIC_SIZE];
    if (got == sizeof start && (version < 1 || version > 3)) {
        return set_error(error, ".npy version %d is not supported, only 1 to 3", version);
    }
    if (fread(length, version == 1 ? 2 : 4, 1, file) != 1) {
        return set_error(error, "the file is cut off in its header");
    }
    const size_t size = length[0] | length[1] << 8 | length[2] << 16 | (size_t)length[3] << 24;
    if (size > HEADER_LIMIT) return set_error(error, "the header is past the limit of 64 KiB");
    g_autofree char *text = g_malloc0(size + 1);
    if (fread(text, 1, size, file) != size) {
        return set_error(error, "the file is cut off in its header");
    }
    return npy_parse_header(text, header, error);
}

/* Grows with what arrives, so that a header alone cannot claim the memory. */
static bool read_elements(FILE *file, tensor *read, GError **error) {
    const size_t size = desc_bytes(&read->desc);
    size_t filled = 0;
    do {
        const size_t wanted = MIN(size, MAX(2 * filled, 1u << 20));
        char *grown = g_try_realloc(read->data, MAX(wanted, 1));
        if (grown == NULL) return set_error(error, "no memory for %zu bytes", size);
        read->data = grown;
        filled += fread(grown + filled, 1, wanted - filled, file);
        if (filled < wanted) {
            return set_error(error, "the file is cut off: it holds %zu of %zu bytes of data",
                             filled, size);
        }
    } while (filled < size);
    return fgetc(file) == EOF ||
           set_error(error,
                     "more bytes follow its %zu bytes of data: was a second array saved into it?",
                     size);
}

static void normalise_elements(const npy_header *header, const tensor *read) {
    const line parts = tensor_parts(read);
    for (int64_t i = 0; (header->is_swapped || header->is_bool) && i < parts.length; i++) {
        const uint64_t bits = bits_load(parts.type, line_at(parts, i));
        const uint64_t swapped = GUINT64_SWAP_LE_BE(bits) >> (64 - type_bits(parts.type));
        line_set_integer(parts, i, header->is_bool ? bits != 0 : swapped);
    }
}

static bool reorder_from_fortran(tensor *read, GError **error) {
    tensor ordered;
    if (!tensor_allocate(&ordered, &read->desc)) return set_error(error, "out of memory");
    int64_t strides[MAX_RANK] = {1};
    for (int axis = 1; axis < read->desc.rank; axis++) {
        strides[axis] = strides[axis - 1] * read->desc.shape[axis - 1];
    }
    const DLTensor stored = {
        .ndim = read->desc.rank, .shape = read->desc.shape, .strides = strides};
    const line to = tensor_flat(&ordered), from = tensor_flat(read);
    for (int64_t i = 0; i < to.length; i++) line_move(to, i, from, seam_element_offset(&stored, i));
    tensor_clear(read);
    *read = ordered;
    return true;
}

bool npy_read_stream(FILE *file, tensor *read, GError **error) {
    npy_header header = {0};
    if (!read_header(file, &header, error)) return false;
    g_auto(tensor) loaded = {header.desc, NULL};
    if (!read_elements(file, &loaded, error)) return false;
    normalise_elements(&header, &loaded);
    if (header.is_fortran && !reorder_from_fortran(&loaded, error)) return false;
    *read = (tensor){loaded.desc, g_steal_pointer(&loaded.data)};
    return true;
}

bool npy_read(const char *path, tensor *read, GError **error) {
    FILE *file = fopen(path, "rbe");
    if (file == NULL) return set_error(error, "cannot read %s: %s", path, strerror(errno));
    const bool is_read = npy_read_stream(file, read, error);
    fclose(file);
    return is_read || prefix_error(error, "%s: ", path);
}

bool npy_write(const char *path, const tensor *written, GError **error) {
    enum { PREAMBLE = MAGIC_SIZE + 4 };
    const tensor_desc *desc = &written->desc;
    g_autoptr(GString) bytes = g_string_new_len(MAGIC "\1\0\0\0", PREAMBLE);
    g_string_append_printf(bytes, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                           G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', npy_type_code(desc->type));
    for (int axis = 0; axis < desc->rank; axis++) {
        g_string_append_printf(bytes, "%" PRId64 ",", desc->shape[axis]);
    }
    g_string_append(bytes, "), }");
    while ((bytes->len + 1) % HEADER_ALIGNMENT) g_string_append_c(bytes, ' ');
    g_string_append_c(bytes, '\n');
    bytes->str[PREAMBLE - 2] = (char)(bytes->len - PREAMBLE); /* always under 256 */
    g_string_append_len(bytes, written->data, (gssize)desc_bytes(desc));
    return file_replace(path, bytes->str, bytes->len, error);
}
