/* Writing Markdown in which text from files stays text. */
#ifndef SEAM_REPORTS_MARKDOWN_TEXT_H
#define SEAM_REPORTS_MARKDOWN_TEXT_H

#include "reports/text.h"

/* Appends `markup`, with the next argument, as text, in place of each %s. */
void markdown_put(GString *out, const char *markup, ...) G_GNUC_PRINTF(2, 3);

/* The head of a table: `first` is its leading columns, and each name is one more. */
void markdown_put_head(GString *out, const char *const *first, const GPtrArray *names);

/* Cuts it at a line if it is too long for a comment on a pull request, and then adds `hint`. */
void markdown_fit(GString *out, const char *hint);

#endif
