#include "perf/driver.h"

#include <benchmark/benchmark.h>

#include <cstring>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace {

using Reporter = benchmark::BenchmarkReporter;
using Runs = std::vector<Reporter::Run>;

// Holds back the runs of each benchmark, by its name.
struct Collector : Reporter {
    std::map<std::string, Runs> runs;

    bool ReportContext(const Context & /*context*/) override { return true; }

    void ReportRuns(const Runs &reported) override {
        for (Run run : reported) {
            // The variation of a counter that is always 0 is written as NaN, which is not JSON.
            if (run.aggregate_name == "cv") continue;
            // The supervisor's own CPU time says nothing, and tools would compare it.
            run.cpu_accumulated_time = run.real_accumulated_time;
            runs[run.run_name.function_name].push_back(run);
        }
    }
};

std::vector<Runs> latest, kept;

// One iteration stands for a batch of calls. A count that followed the speed would be part of the
// name, and then two files would have no name in common.
template <class Body>
void enrol(const char *name, Body body) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
    benchmark::RegisterBenchmark(name, body)->Iterations(1)->UseManualTime();
}

Collector run_enrolled() {
    Collector collector;
    benchmark::RunSpecifiedBenchmarks(&collector, "all");
    benchmark::ClearRegisteredBenchmarks();
    return collector;
}

void repeat(benchmark::State &state, const driver_entry &entry) {
    driver_sample sample{};
    while (state.KeepRunning()) {
        entry.repeat(entry.subject, &sample);
        state.SetIterationTime(sample.seconds);
    }
    state.SetItemsProcessed(static_cast<int64_t>(sample.items));
    state.SetBytesProcessed(static_cast<int64_t>(sample.bytes));
    state.counters["upload_seconds"] = sample.upload_seconds;
    state.counters["download_seconds"] = sample.download_seconds;
    state.counters["input_bytes"] = sample.input_bytes;
    state.counters["scratch_bytes"] = sample.scratch_bytes;
    state.counters["calls"] = sample.calls;
    if (sample.flops > 0 && sample.seconds > 0)
        state.counters["flops_per_second"] = sample.flops / sample.seconds;
    if (sample.label != nullptr) state.SetLabel(sample.label);
}

} // namespace

void driver_start(int repetitions) {
    // The library keeps a pointer to the first. All but the next two undo BENCHMARK_* variables.
    static std::vector<std::string> flags;
    flags = {"seam",
             "--benchmark_repetitions=" + std::to_string(repetitions),
             "--benchmark_enable_random_interleaving=true",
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

void driver_run(const driver_entry *entries, size_t count) {
    latest.clear();
    if (count == 0) return;
    for (size_t i = 0; i < count; i++) {
        enrol(entries[i].name, [=](benchmark::State &state) { repeat(state, entries[i]); });
    }
    Collector collector = run_enrolled();
    for (size_t i = 0; i < count; i++) latest.push_back(collector.runs[entries[i].name]);
}

void driver_keep(size_t entry) { kept.push_back(latest.at(entry)); }

void driver_add_failure(const char *name, const char *message) {
    enrol(name, [=](benchmark::State &state) { state.SkipWithError(message); });
    kept.push_back(run_enrolled().runs[name]);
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
