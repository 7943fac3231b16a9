/* Numbers, and text from files, in the forms that reports print. */
#ifndef SEAM_REPORTS_TEXT_H
#define SEAM_REPORTS_TEXT_H

#include "harness/core/text.h"

/* A short string held by value, so that `report_count(n).text` can be an argument of printf. */
typedef struct {
    char text[96];
} report_phrase;

report_phrase report_count(uint64_t n);                     /* 41,230 */
report_phrase report_counted(uint64_t n, const char *noun); /* 1 case; 2 cases */
report_phrase report_size(uint64_t n);                      /* 1,000; 2^20; 2^20+1 */
report_phrase report_duration(double seconds);              /* 1.25 ms */
report_phrase report_figure(double value);                  /* three digits: 0.512, 12.5, 1250 */

/* Valid UTF-8 of at most `limit` characters, which is safe in XML and on a terminal: control
   characters other than newline and tab become U+FFFD. */
char *report_printable(const char *text, long limit);

/* The same on one line. */
char *report_one_line(const char *text, long limit);

/* Appends a printable line. */
void report_append_line(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends `item` to a list in words, unless it is empty. */
void report_append_item(GString *list, const char *separator, const char *item);

#endif
