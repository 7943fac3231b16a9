#include "harness/core/npy.h"
#include "harness/core/text.h"

static const char *const type_codes[] = {"i1", "u1", "i2", "u2", "i4", "u4",  "i8", "u8",
                                         "f2", "u2", "f4", "f8", "c8", "c16", NULL};

const char *npy_type_code(seam_type type) { return type_codes[type]; }

/* What `value` captures after the key, or NULL. */
static char *find_entry(const char *text, const char *key, const char *value) {
    g_autofree char *pattern = g_strdup_printf("['\"]%s['\"]\\s*+:\\s*+%s", key, value);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool parse_type(const char *descr, npy_header *header, GError **error) {
    const bool has_order = *descr && strchr("<>|=", *descr);
    const char *code = descr + has_order;
    header->is_swapped = *descr == (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '>' : '<');
    header->is_bool = strcmp(code, "b1") == 0 || strcmp(code, "?") == 0;
    if (*code == 'O') return set_error(error, "object arrays are not supported");
    if (*code == 'U' || *code == 'S') return set_error(error, "string arrays are not supported");
    const int type = header->is_bool ? SEAM_U8 : word_find(type_codes, code);
    if (type < 0 || g_ascii_isupper(*code)) {
        return set_error(error, "the element type '%.20s' is not supported", descr);
    }
    header->desc.type = type;
    return true;
}

static bool parse_shape(const char *tuple, tensor_desc *shape, GError **error) {
    g_auto(GStrv) extents = g_strsplit(tuple, ",", -1);
    for (char **extent = extents; *extent; extent++) {
        g_strstrip(g_strdelimit(*extent, "L", ' ')); /* Python 2 wrote 3L */
        if (**extent == '\0' && extent[1] == NULL) break;
        if (shape->rank == MAX_RANK) {
            return set_error(error, "the rank is past the limit of %d", MAX_RANK);
        }
        if (!integer_parse("an extent", *extent, 0, INT64_MAX, &shape->shape[shape->rank++],
                           error)) {
            return false;
        }
    }
    if (shape->rank == 0) *shape = desc_vector(shape->type, 1);
    return desc_check_size(shape, error);
}

bool npy_parse_header(const char *text, npy_header *header, GError **error) {
    *header = (npy_header){0};
    g_autofree char *fields = find_entry(text, "descr", "([[({])");
    if (fields) return set_error(error, "structured arrays are not supported");
    g_autofree char *descr = find_entry(text, "descr", "['\"]([^'\"]*+)['\"]");
    g_autofree char *fortran = find_entry(text, "fortran_order", "(True|False)");
    g_autofree char *shape = find_entry(text, "shape", "\\(([^()]*+)\\)");
    if (!descr || !fortran || !shape) {
        return set_error(error, "the .npy header lacks descr, fortran_order or shape");
    }
    header->is_fortran = *fortran == 'T';
    return parse_type(descr, header, error) && parse_shape(shape, &header->desc, error);
}
