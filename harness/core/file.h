/* Reading files, and writing them so that a failure loses nothing. */
#ifndef SEAM_CORE_FILE_H
#define SEAM_CORE_FILE_H

#include "harness/core/error.h"

#define STANDARD_OUTPUT "/dev/stdout"

/* The path that an option such as --out means: "-" is standard output. */
const char *file_output_path(const char *argument);

/* The start of what writing to the path would destroy, to tell whose it is. "" if nothing. */
char *file_peek(const char *path);

/* Renames an unfinished run to PATH.unfinished-N, and returns that name. */
char *file_set_aside(const char *path, GError **error);

/* Replaces the file whole or not at all. A device or a pipe, such as /dev/stdout, is written to. */
bool file_replace(const char *path, const void *bytes, size_t size, GError **error);

/* Writes every byte, or says why not. `path` is for the message. */
bool file_write_all(int descriptor, const char *path, const void *bytes, size_t size,
                    GError **error);

/* Whether both paths exist and lead to one file. */
bool file_is_same(const char *a, const char *b);

/* Whether writing to the path would mix with what is printed. */
bool file_is_standard_output(const char *path);

/* Whether file_replace is likely to succeed. Ask before a long run, so that a slip costs nothing.
 */
bool file_check_replaceable(const char *path, GError **error);

/* A path that leads to the same place from any process and working folder. */
char *file_absolute_path(const char *path);

/* In hexadecimal. A file that cannot be read counts as empty. */
char *file_sha1(const char *path);

/* Makes the folder and its parents. */
bool file_make_folder(const char *path, GError **error);

/* Reads a small text file as UTF-8, dropping a byte order mark; UTF-16 is known by its mark. */
char *file_read_text(const char *path, GError **error);

#endif
