/* hazard-loader MODULE NAME: calls run_hazard(NAME) in a process that has a sanitizer's runtime. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    void *module = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!module) return fprintf(stderr, "cannot load: %s\n", dlerror()), 2;
    int (*run_hazard)(const char *) = (int (*)(const char *))dlsym(module, "run_hazard");
    return run_hazard(argv[2]);
}
