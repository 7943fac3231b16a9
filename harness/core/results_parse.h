/* Parses the lines of a results file, several times faster than one at a time. */
#ifndef SEAM_CORE_RESULTS_PARSE_H
#define SEAM_CORE_RESULTS_PARSE_H

#include "harness/core/text.h"

typedef struct line_parser line_parser;

line_parser *line_parser_new(void);
void line_parser_free(line_parser *parser);

/* What json_loads() gives. Records may share the values of their members: do not change those. */
json_t *line_parser_parse(line_parser *parser, const char *line);

#endif
