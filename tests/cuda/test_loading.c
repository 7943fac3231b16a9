/* How the kit opens a GPU that may not load its kernels. The runtime's calls are stand-ins, and
 * the table is in C while the kit's probe comes from another file, as in a ported project. */
#include <cuda_runtime_api.h>
#include <string.h>

static cudaError_t count_error, load_error;

static cudaError_t describe_a_v100(struct cudaDeviceProp *properties) {
    *properties = (struct cudaDeviceProp){.name = "V100", .major = 7, .minor = 0};
    return cudaSuccess;
}

#undef cudaGetDeviceProperties
#define cudaGetDeviceProperties(properties, device) describe_a_v100(properties)
#define cudaGetDeviceCount(count) (*(count) = 1, count_error)
#define cudaSetDevice(device) cudaSuccess
#define cudaStreamCreate(stream) cudaSuccess
#define cudaEventCreate(event) cudaSuccess
#define cudaDriverGetVersion(version) (*(version) = 12020, cudaSuccess)
#define cudaFuncGetAttributes(attributes, kernel) ((void)(attributes), (kernel) ? load_error : 0)

#include <seam/kit/cuda.h>

#include <setjmp.h>

#include <cmocka.h>

static void assert_opens_as(seam_status expected, const char *words) {
    void *state = NULL;
    assert_int_equal(seam_cuda_open(NULL, 0, &state), expected);
    assert_non_null(strstr(seam_cuda_message(state), words));
    free(state);
}

static void kernels_for_another_gpu_or_driver_cannot_run_here(void **state) {
    (void)state;
    const cudaError_t errors[] = {cudaErrorNoKernelImageForDevice, cudaErrorUnsupportedPtxVersion,
                                  cudaErrorInvalidDeviceFunction, cudaErrorJitCompilerNotFound};
    for (size_t i = 0; i < sizeof errors / sizeof errors[0]; i++) {
        load_error = errors[i];
        assert_opens_as(SEAM_NO_DEVICE, "V100 (CUDA driver 12.2");
        assert_opens_as(SEAM_NO_DEVICE, "cannot load these kernels");
        assert_opens_as(SEAM_NO_DEVICE, "Build them for sm_70");
    }
}

static void kernels_that_load_or_are_malformed_go_on_to_the_cases(void **state) {
    (void)state;
    load_error = cudaSuccess;
    assert_opens_as(SEAM_OK, "");
    load_error = cudaErrorInvalidPtx;
    assert_opens_as(SEAM_OK, "");
}

static void a_driver_that_does_not_start_cannot_run_here(void **state) {
    (void)state;
    count_error = cudaErrorSystemDriverMismatch;
    assert_opens_as(SEAM_NO_DEVICE, "cudaErrorSystemDriverMismatch");
    count_error = cudaSuccess;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_for_another_gpu_or_driver_cannot_run_here),
        cmocka_unit_test(kernels_that_load_or_are_malformed_go_on_to_the_cases),
        cmocka_unit_test(a_driver_that_does_not_start_cannot_run_here),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
