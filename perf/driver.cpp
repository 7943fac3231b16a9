#include "perf/driver.h"

#include <benchmark/benchmark.h>

#include <cstring>
#include <sstream>
#include <string>
#include <vector>

namespace {

using Reporter = benchmark::BenchmarkReporter;
using Runs = std::vector<Reporter::Run>;

struct Collector : Reporter {
    Runs runs;

    bool ReportContext(const Context & /*context*/) override { return true; }

    void ReportRuns(const Runs &reported) override {
        for (Run run : reported) {
            // The variation of a counter that is always 0 is written as NaN, which is not JSON.
            if (run.aggregate_name == "cv") continue;
            // The supervisor's own CPU time says nothing, and tools would compare it.
            run.cpu_accumulated_time = run.real_accumulated_time;
            runs.push_back(run);
        }
    }
};

std::vector<Runs> kept;

// One iteration stands for a batch of calls. A count that followed the speed would be part of the
// name, and then two files would have no name in common.
template <class Body>
void keep(const char *name, Body body) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
    benchmark::RegisterBenchmark(name, body)->Iterations(1)->UseManualTime();
    Collector collector;
    benchmark::RunSpecifiedBenchmarks(&collector, "all");
    benchmark::ClearRegisteredBenchmarks();
    kept.push_back(collector.runs);
}

void record(benchmark::State &state, const driver_entry &entry, size_t repetition) {
    const driver_figures &figures = entry.figures;
    const double seconds = entry.seconds[repetition];
    while (state.KeepRunning()) state.SetIterationTime(seconds);
    state.SetItemsProcessed(static_cast<int64_t>(figures.items));
    state.SetBytesProcessed(static_cast<int64_t>(figures.bytes));
    state.counters["upload_seconds"] = figures.upload_seconds;
    state.counters["download_seconds"] = figures.download_seconds;
    state.counters["input_bytes"] = figures.input_bytes;
    state.counters["scratch_bytes"] = figures.scratch_bytes;
    state.counters["calls"] = entry.calls[repetition];
    state.counters["redone"] = entry.redone;
    state.counters["noisy"] = entry.noisy;
    if (figures.flops > 0) state.counters["flops_per_second"] = figures.flops / seconds;
    if (figures.label != nullptr) state.SetLabel(figures.label);
}

} // namespace

void driver_start(int repetitions) {
    // The library keeps a pointer to the first. All but the next one undo BENCHMARK_* variables.
    static std::vector<std::string> flags;
    flags = {"seam",
             "--benchmark_repetitions=" + std::to_string(repetitions),
             "--benchmark_enable_random_interleaving=false",
             "--benchmark_time_unit=ns",
             "--benchmark_min_warmup_time=0",
             "--benchmark_list_tests=false",
             "--benchmark_report_aggregates_only=false",
             "--benchmark_display_aggregates_only=false",
             "--benchmark_out="};
    std::vector<char *> argv;
    argv.reserve(flags.size());
    for (std::string &flag : flags) argv.push_back(&flag.front());
    int argc = static_cast<int>(argv.size());
    benchmark::Initialize(&argc, argv.data());
}

void driver_add(const driver_entry *entry) {
    size_t next = 0;
    keep(entry->name, [&](benchmark::State &state) { record(state, *entry, next++); });
}

void driver_add_failure(const char *name, const char *message) {
    keep(name, [=](benchmark::State &state) { state.SkipWithError(message); });
}

void driver_add_context(const char *name, const char *value) {
    benchmark::AddCustomContext(name, value);
}

char *driver_finish(void) {
    std::ostringstream text;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&text);
    reporter.ReportContext(Reporter::Context());
    int64_t family = 0;
    for (Runs &runs : kept) {
        for (Reporter::Run &run : runs) run.family_index = family;
        reporter.ReportRuns(runs);
        family++;
    }
    reporter.Finalize();
    return strdup(text.str().c_str());
}
