#include "harness/core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TEXT_LIMIT_MIB = 16 };

bool file_write_all(int descriptor, const char *path, const void *bytes, size_t size,
                    GError **error) {
    for (const char *next = bytes; size > 0;) {
        const ssize_t written = write(descriptor, next, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return set_error(error, "cannot write %s: %s", path, strerror(errno));
        next += written;
        size -= (size_t)written;
    }
    return true;
}

static bool write_special(const char *path, const void *bytes, size_t size, GError **error) {
    const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) return set_error(error, "cannot write %s: %s", path, strerror(errno));
    const bool written = file_write_all(descriptor, path, bytes, size, error);
    close(descriptor);
    return written;
}

bool file_replace(const char *path, const void *bytes, size_t size, GError **error) {
    if (strcmp(path, STANDARD_OUTPUT) == 0)
        return file_write_all(STDOUT_FILENO, path, bytes, size, error);
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return write_special(path, bytes, size, error);
    }
    g_autofree char *target = realpath(path, NULL); /* a link keeps pointing at the file */
    return g_file_set_contents(target ? target : path, bytes, (gssize)size, error) ||
           prefix_error(error, "cannot write %s: ", path);
}

bool file_is_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool file_is_standard_output(const char *path) {
    return file_is_same(path, "/dev/stdout") && !file_is_same(path, "/dev/null");
}

const char *file_output_path(const char *argument) {
    return strcmp(argument, "-") == 0 ? STANDARD_OUTPUT : argument;
}

char *file_peek(const char *path) {
    enum { PEEKED_BYTES = 4096 };
    const bool is_kept =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) && strcmp(path, STANDARD_OUTPUT) != 0;
    const int descriptor = is_kept ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    char bytes[PEEKED_BYTES];
    const ssize_t size = descriptor < 0 ? 0 : read(descriptor, bytes, sizeof bytes);
    if (descriptor >= 0) close(descriptor);
    return g_strchug(g_utf8_make_valid(bytes, MAX(size, 0)));
}

/* The new name has another ending, so that a script's *.jsonl does not take it up. */
char *file_set_aside(const char *path, GError **error) {
    g_autofree char *target =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    g_autofree char *name = NULL;
    for (int copy = 1; name == NULL || g_file_test(name, G_FILE_TEST_EXISTS); copy++) {
        g_free(name);
        name = g_strdup_printf("%s.unfinished-%d", target ? target : path, copy);
    }
    if (rename(target ? target : path, name) == 0) return g_steal_pointer(&name);
    set_error(error,
              "%s holds an unfinished run, which cannot be moved aside (%s): choose another --out",
              path, strerror(errno));
    return NULL;
}

bool file_check_replaceable(const char *path, GError **error) {
    if (strcmp(path, STANDARD_OUTPUT) == 0) return true;
    if (*path == '\0' || g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return set_error(error, "give the name of a file, not '%s'", path);
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *inside = g_build_filename(folder, ".", NULL);
    const bool is_special =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    return access(is_special ? path : inside, W_OK) == 0 ||
           set_error(error, "cannot write %s: %s", path, strerror(errno));
}

char *file_absolute_path(const char *path) {
    g_autofree char *resolved = realpath(path, NULL);
    if (resolved || g_path_is_absolute(path)) return g_strdup(resolved ? resolved : path);
    g_autofree char *here = g_get_current_dir();
    return g_build_filename(here, path, NULL);
}

char *file_sha1(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : g_bytes_new(NULL, 0);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, bytes);
}

bool file_make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           set_error(error, "cannot make the folder %s: %s", path, strerror(errno));
}

static bool check_text_file(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return set_error(error, "cannot read %s: %s", path, strerror(errno));
    }
    if (S_ISCHR(status.st_mode) && !file_is_same(path, "/dev/null")) {
        return set_error(error, "%s is a device, not a file", path);
    }
    return status.st_size <= TEXT_LIMIT_MIB << 20 ||
           set_error(error, "%s is past the limit of %d MiB", path, TEXT_LIMIT_MIB);
}

char *file_read_text(const char *path, GError **error) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!check_text_file(path, error) || !g_file_get_contents(path, &bytes, &size, error)) {
        return NULL;
    }
    if (g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF")) {
        char *text = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, error);
        if (text == NULL) prefix_error(error, "%s: ", path);
        return text;
    }
    const size_t mark = g_str_has_prefix(bytes, "\xEF\xBB\xBF") ? 3 : 0;
    return g_utf8_make_valid(bytes + mark, (gssize)(size - mark));
}
