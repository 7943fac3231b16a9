/* One line of progress on standard error, drawn over itself. */
#ifndef SEAM_CLI_PROGRESS_H
#define SEAM_CLI_PROGRESS_H

#include <stdbool.h>

/* Whether standard error is a terminal that can show it. Draw nothing otherwise. */
bool progress_is_wanted(void);

/* A bar for `share`, from 0 to 1, and then the text. */
void progress_draw(double share, const char *activity);

/* Does nothing if nothing is drawn. */
void progress_erase(void);

#endif
