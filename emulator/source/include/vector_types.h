/* CUDA's vector types, with the alignment that they have on a GPU. */
#pragma once

#ifdef __cplusplus
#define EMULATOR_MAKERS(name, T)                                                                   \
    inline name##1 make_##name##1(T x) { return {x}; }                                             \
    inline name##2 make_##name##2(T x, T y) { return {x, y}; }                                     \
    inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                             \
    inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
#else
#define EMULATOR_MAKERS(name, T)
#endif

/* clang-format off */
#define EMULATOR_VECTORS(name, T)                                                                  \
    typedef struct name##1 { T x; } name##1;                                                       \
    typedef struct __attribute__((aligned(2 * sizeof(T)))) name##2 { T x, y; } name##2;            \
    typedef struct name##3 { T x, y, z; } name##3;                                                 \
    typedef struct __attribute__((aligned(sizeof(T) < 4 ? 4 * sizeof(T) : 16))) name##4 {          \
        T x, y, z, w;                                                                              \
    } name##4;                                                                                     \
    EMULATOR_MAKERS(name, T)
/* clang-format on */

EMULATOR_VECTORS(char, signed char)
EMULATOR_VECTORS(uchar, unsigned char)
EMULATOR_VECTORS(short, short)
EMULATOR_VECTORS(ushort, unsigned short)
EMULATOR_VECTORS(int, int)
EMULATOR_VECTORS(uint, unsigned)
EMULATOR_VECTORS(long, long)
EMULATOR_VECTORS(ulong, unsigned long)
EMULATOR_VECTORS(longlong, long long)
EMULATOR_VECTORS(ulonglong, unsigned long long)
EMULATOR_VECTORS(float, float)
EMULATOR_VECTORS(double, double)

#undef EMULATOR_VECTORS
#undef EMULATOR_MAKERS

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
