#include "harness/core/build.h"

#include "harness/core/random.h"

#include <inttypes.h>

/* A vendor's libraries run to gigabytes. Their size and their ends, which hold the linker's build
 * id and the section table, stand for them. */
enum { LARGEST_WHOLE = 64 << 20, END_BYTES = 128 << 10 };

static bool is_of_system(const char *path) {
    return g_str_has_prefix(path, "/lib") || g_str_has_prefix(path, "/usr/lib");
}

static uint64_t digest_bytes(uint64_t digest, const char *bytes, size_t size) {
    for (size_t done = 0; done < size; done += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, bytes + done, MIN(sizeof word, size - done));
        digest = random_at(digest ^ word, 0);
    }
    return digest;
}

json_t *build_digest_file(const char *escaped_path) {
    g_autofree char *path = g_strcompress(escaped_path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (file == NULL) return NULL;
    const char *bytes = g_mapped_file_get_contents(file);
    const size_t size = g_mapped_file_get_length(file);
    const bool is_whole = size <= (is_of_system(path) ? 2 * END_BYTES : LARGEST_WHOLE);
    uint64_t digest = digest_bytes(size, bytes, is_whole ? size : END_BYTES);
    if (!is_whole) digest = digest_bytes(digest, bytes + size - END_BYTES, END_BYTES);
    return json_sprintf("%016" PRIx64, digest);
}

const char *build_find_edited(const json_t *files) {
    const char *path = NULL;
    json_t *then = NULL;
    json_object_foreach((json_t *)files, path, then) {
        g_autoptr(json_t) now = build_digest_file(path);
        if (now && !json_equal(now, then)) return path;
    }
    return NULL;
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The digest of each file by its name alone; null for a name that several files share. */
static json_t *index_by_name(const json_t *files) {
    json_t *index = json_object(), *digest = NULL;
    const char *path = NULL;
    json_object_foreach((json_t *)files, path, digest) {
        const bool is_shared = json_object_get(index, file_name(path)) != NULL;
        json_object_set(index, file_name(path), is_shared ? json_null() : digest);
    }
    return index;
}

/* Two checkouts lie in different folders, so a file is also known by its name. */
const char *build_find_difference(const json_t *files, const json_t *others, bool spans_machines) {
    g_autoptr(json_t) names = index_by_name(files);
    g_autoptr(json_t) other_names = index_by_name(others);
    const char *path = NULL;
    json_t *digest = NULL;
    json_object_foreach((json_t *)files, path, digest) {
        const json_t *other = json_object_get(others, path);
        if (other == NULL && json_is_string(json_object_get(names, file_name(path)))) {
            other = json_object_get(other_names, file_name(path));
        }
        const bool is_excused = spans_machines && is_of_system(path);
        if (json_is_string(other) && !json_equal(other, digest) && !is_excused) return path;
    }
    return NULL;
}
