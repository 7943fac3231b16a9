#pragma once

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/version.h>

#include <map>
#include <optional>

namespace adapter {

class TbbThreads {
public:
    static constexpr const char *driver = "oneTBB " TBB_VERSION_STRING;

    template <class Work>
    void run(int count, Work work) {
        if (count == 0) count = tbb::info::default_concurrency();
        if (count > most) {
            most = count;
            limit.emplace(tbb::global_control::max_allowed_parallelism, most);
        }
        arenas.try_emplace(count, count).first->second.execute(work);
    }

private:
    int most = 0;
    std::optional<tbb::global_control> limit; // TBB otherwise starts no more threads than cores
    std::map<int, tbb::task_arena> arenas;
};

} // namespace adapter
