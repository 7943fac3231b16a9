/* seam-worker PLUGIN.so. The work is in a library, which a Python worker loads too. */
#include "cli/worker/requests.h"

int main(int argc, char **argv) { return seam_worker_main_file(argc > 1 ? argv[1] : ""); }
