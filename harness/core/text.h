/* Words and numbers as users type them, and text that is safe to pass on. */
#ifndef SEAM_CORE_TEXT_H
#define SEAM_CORE_TEXT_H

#include "harness/core/error.h"

#include <jansson.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

int word_count(const char *const *words);

/* The position of `text` among the words, in any letter case, or -1. */
int word_find(const char *const *words, const char *text);

/* As word_find, but a word in the same letter case comes before one in another. */
int word_find_exact_first(const char *const *words, const char *text);

/* As word_find, with an error that lists the choices for `what`. */
bool word_parse(const char *what, const char *const *words, const char *text, int *index,
                GError **error);

bool integer_parse(const char *what, const char *text, int64_t least, int64_t most, int64_t *value,
                   GError **error);

bool real_parse(const char *what, const char *text, double *value, GError **error);

void integer_append(GString *text, int64_t value);

/* Appends the shortest digits that read back as the same double. */
void real_append(GString *text, double value);

/* Whether a terminal would act on it: C0 and C1 controls, line breaks, and marks of direction. */
bool text_is_control(gunichar c);

/* A copy that is valid UTF-8, with a space for each control character but the newline. */
char *text_printable(const char *text);

/* The same on one line. */
char *text_one_line(const char *text);

/* Appends a space and the word, quoted if a shell would otherwise act on it. */
void shell_append(GString *command, const char *word);

/* A JSON string of any bytes; those that are not UTF-8 become U+FFFD. NULL gives "". */
json_t *json_text(const char *text);

/* A member's text, or "" if it is absent or not a string. */
const char *json_member_text(const json_t *object, const char *name);

/* Whether it has far more values for its size than any file of seam's. Parsed, such a text would
 * take thirty times its size in memory. */
bool json_is_too_dense(const char *text, size_t size);

#endif
