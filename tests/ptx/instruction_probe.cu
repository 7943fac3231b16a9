// Runs each form in instructions.def. It is built for a GPU and for the emulator alike.
//
//   instruction-probe check    compares with the values worked out from the manual
//   instruction-probe print    prints the results for edge-case operands, to compare two machines
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <regex.h>
#include <string>
#include <vector>

namespace {

using Operands = std::array<uint64_t, 4>;
using Values = std::vector<uint64_t>;
constexpr int lanes = 32, judged_lane = 5, skipped = 77;

struct Form {
    std::string text;
    const char *cases;
    void (*kernel)(const uint64_t *operands, uint64_t *cells, uint64_t *results);
};

std::vector<Form> forms;

#define BEFORE                                                                                     \
    "{ .reg .b64 A, B, C, E, D, g, wide; .reg .b32 a, b, c, e, d, s, lane; .reg .b16 ha, hb, hc, " \
    "h;"                                                                                           \
    ".reg .pred p, q; mov.b64 A, %1; mov.b64 B, %2; mov.b64 C, %3; mov.b64 E, %4; mov.b64 g, %5;"  \
    "mov.b32 s, %6; mov.b32 lane, %%laneid; cvt.u32.u64 a, A; cvt.u32.u64 b, B; cvt.u32.u64 c, C;" \
    "cvt.u32.u64 e, E; cvt.u16.u64 ha, A; cvt.u16.u64 hb, B; cvt.u16.u64 hc, C; mov.b64 D, 0;"     \
    "mov.b32 d, 0; mov.b16 h, 0; mov.pred p, 0; st.global.v2.b64 [g], {A, B};"                     \
    "st.shared.v2.b64 [s], {A, B};\n"
#define AFTER                                                                                      \
    ";\n cvt.u64.u32 wide, d; or.b64 D, D, wide; cvt.u64.u16 wide, h; or.b64 D, D, wide;"          \
    "selp.b64 wide, 1, 0, p; or.b64 %0, D, wide; }"

// A block of one warp for each tuple of operands.
#define NUMBERED_FORM(number, text, cases)                                                         \
    __global__ void form_##number(const uint64_t *operands, uint64_t *cells, uint64_t *results) {  \
        __shared__ __align__(16) uint64_t shared[lanes][2];                                        \
        const uint64_t *in = operands + 4 * blockIdx.x;                                            \
        const unsigned thread = blockIdx.x * lanes + threadIdx.x;                                  \
        asm volatile(BEFORE text AFTER                                                             \
                     : "=l"(results[thread])                                                       \
                     : "l"(in[0]), "l"(in[1]), "l"(in[2]), "l"(in[3]),                             \
                       "l"(__cvta_generic_to_global(cells + 2 * thread)),                          \
                       "r"(static_cast<unsigned>(__cvta_generic_to_shared(shared[threadIdx.x])))   \
                     : "memory");                                                                  \
    }                                                                                              \
    const bool added_##number = (forms.push_back({text, cases, form_##number}), true);
#define EXPANDED_FORM(...) NUMBERED_FORM(__VA_ARGS__)
#define FORM(text, cases) EXPANDED_FORM(__LINE__, text, cases)
#include "instructions.def"

void require(cudaError_t error) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "instruction-probe: %s\n", cudaGetErrorString(error));
    exit(2);
}

Values run(const Form &form, const std::vector<Operands> &tuples) {
    Values results(tuples.size() * lanes);
    uint64_t *memory; // the cells, the results and the operands
    require(cudaMalloc(&memory, (3 * results.size() + 4 * tuples.size()) * sizeof(uint64_t)));
    uint64_t *on_device = memory + 2 * results.size(), *operands = on_device + results.size();
    require(cudaMemcpy(operands, tuples.data(), tuples.size() * sizeof(Operands),
                       cudaMemcpyHostToDevice));
    form.kernel<<<tuples.size(), lanes>>>(operands, memory, on_device);
    require(cudaGetLastError());
    require(cudaMemcpy(results.data(), on_device, results.size() * sizeof(uint64_t),
                       cudaMemcpyDeviceToHost));
    require(cudaFree(memory));
    return results;
}

bool matches(const Form &form, const char *pattern) {
    regex_t compiled;
    regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB);
    const bool is_found = regexec(&compiled, form.text.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return is_found;
}

int count_wrong(const Form &form, int &count) {
    const uint64_t slack = matches(form, "approx") ? 16 : 0; // last places
    int wrong = 0;
    for (const char *at = form.cases; *at != '\0'; count++) {
        Operands operands = {};
        char *end;
        for (int i = 0; *(at += strspn(at, "; ")) != '-'; at = end)
            operands.at(i++) = strtoull(at, &end, 16);
        const uint64_t right = strtoull(at + strlen("->"), &end, 16),
                       got = run(form, {operands})[judged_lane];
        at = end;
        if (got - right + slack <= 2 * slack) continue;
        printf("%s: with %lx %lx %lx %lx, the result is %lx and not %lx\n", form.text.c_str(),
               operands[0], operands[1], operands[2], operands[3], got, right);
        wrong++;
    }
    return wrong;
}

// Zeros, the ends of the subnormal and normal ranges, ties, the ends of the integers, and NaNs.
Values float_edges(int exponent_bits, int mantissa_bits) {
    const uint64_t unit = uint64_t{1} << mantissa_bits, sign = unit << exponent_bits;
    const uint64_t infinity = sign - unit, one = (infinity / unit / 2) * unit;
    Values edges = {0,
                    1,
                    unit - 1,
                    unit,
                    one - unit,
                    one - 1,
                    one,
                    one + 1,
                    one + unit / 2,
                    one + unit + unit / 4,
                    one - (mantissa_bits + 1) * unit,
                    infinity - 1,
                    infinity,
                    infinity + 1,
                    infinity + unit / 2};
    for (int bits : {7, 15, 31, 63}) {
        if (one + bits * unit < infinity) edges.push_back(one + bits * unit);
    }
    for (size_t i = 0, count = edges.size(); i < count; i++) edges.push_back(edges[i] | sign);
    for (size_t i = 0; sign == 0x8000 && i < edges.size(); i++)
        edges[i] |= (edges[(i + 7) % edges.size()] & 0xFFFF) << 16;
    return edges;
}

Values edges_for(const Form &form) {
    if (matches(form, "\\.bf16(x2)? ")) return float_edges(8, 7);
    if (matches(form, "\\.f16(x2)? ")) return float_edges(5, 10);
    if (matches(form, "\\.f32 ")) return float_edges(8, 23);
    if (matches(form, "\\.f64 ")) return float_edges(11, 52);
    Values edges = {0, 1, 2, 5, 31, 32, 33, 0x181F, 0x1000001, 0x0123456789ABCDEF, 0 - uint64_t{7}};
    for (int bits : {8, 16, 32, 64}) {
        const uint64_t half = uint64_t{1} << (bits - 1);
        edges.insert(edges.end(), {half - 1, half, 2 * half - 1});
    }
    return edges;
}

// PTX leaves these open: a quotient by zero, and the bits of some NaNs.
std::string shown(const char kind, const Operands &in, uint64_t result) {
    char text[20];
    snprintf(text, sizeof text, "%lx", result);
    const bool is_open = (kind == '/' && (in[1] & 0xFFFF) == 0) ||
                         (kind == 'D' && result << 1 > uint64_t{0x7FF} << 53) ||
                         (kind == 'd' && (result & INT32_MAX) > 0x7F800000);
    return is_open ? "open" : text;
}

void print(const Form &form) {
    const Values edges = edges_for(form);
    const size_t count = edges.size(), seconds = matches(form, "[ {](h?b|B)\\b") ? count : 1;
    std::vector<Operands> tuples;
    for (size_t i = 0; i < count * seconds; i++) {
        tuples.push_back({edges[i % count], edges[i / count],
                          edges[(i / count * 3 + i * 5) % count], edges[i * 11 / 7 % count]});
    }
    const char kind = matches(form, "^(div|rem)\\.[su]")            ? '/'
                      : matches(form, "f64(\\.f32)? D")             ? 'D'
                      : matches(form, "^(neg|abs|copysign).*f32 d") ? 'd'
                                                                    : ' ';
    const Values results = run(form, tuples);
    const int lanes_shown = matches(form, "lane") ? lanes : 1;
    for (size_t i = 0; i < tuples.size(); i++) {
        const Operands &in = tuples[i];
        printf("%s: %lx %lx %lx %lx ->", form.text.c_str(), in[0], in[1], in[2], in[3]);
        for (int lane = 0; lane < lanes_shown; lane++)
            printf(" %s", shown(kind, in, results[i * lanes + lane]).c_str());
        putchar('\n');
    }
}

} // namespace

int main(int argc, char **argv) {
    const std::string job = argc == 2 ? argv[1] : "";
    if (job != "check" && job != "print")
        return fputs("usage: instruction-probe check|print\n", stderr), 2;
    int generation = 0;
    require(cudaDeviceGetAttribute(&generation, cudaDevAttrComputeCapabilityMajor, 0));
    if (generation < 8) return skipped;
    int wrong = 0, count = 0;
    for (const Form &form : forms) {
        if (job == "check") wrong += count_wrong(form, count);
        if (job == "print" && !matches(form, "approx")) print(form);
    }
    if (job == "check")
        printf("%d of %d values are wrong, in %zu forms\n", wrong, count, forms.size());
    return wrong != 0;
}
