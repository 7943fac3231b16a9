#include "harness/worker/float_mode.h"

#include <fenv.h>
#include <stdbool.h>

static femode_t plugin_mode;
static bool has_traps;
static bool is_plugins = true; /* a Python module is imported before the worker starts */

void float_mode_use_plugins(void) {
    if (is_plugins) return;
    if (has_traps) feclearexcept(FE_ALL_EXCEPT); /* on the x87, the harness's flags would trap */
    fesetmode(&plugin_mode);
    is_plugins = true;
}

void float_mode_use_default(void) {
    if (is_plugins) {
        fegetmode(&plugin_mode);
        has_traps = fegetexcept() != 0;
    }
    fesetmode(FE_DFL_MODE);
    is_plugins = false;
}
