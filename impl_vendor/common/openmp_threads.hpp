#pragma once

#include <omp.h>

namespace adapter {

class OpenmpThreads {
public:
    static constexpr const char *driver = "OpenMP";

    template <class Work>
    void run(int count, Work work) {
        omp_set_num_threads(count != 0 ? count : default_count);
        work();
    }

private:
    int default_count = omp_get_max_threads();
};

} // namespace adapter
