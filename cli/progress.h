/* Progress on standard error: a bar that is drawn over itself on a terminal, and anywhere else a
 * comment line now and then. */
#ifndef SEAM_CLI_PROGRESS_H
#define SEAM_CLI_PROGRESS_H

#include <stdbool.h>

/* Whether it is time to draw again. The first call starts the clock. */
bool progress_is_due(void);

/* Shows `share`, from 0 to 1, and then the text. Off a terminal, it does so only if that is due. */
void progress_draw(double share, const char *activity);

/* Does nothing if no bar is drawn. */
void progress_erase(void);

#endif
