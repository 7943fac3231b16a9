/* Calls the installed reference library as a user's program would. */
#include <seam/reference.h>

#include <stdio.h>

int main(void) {
    int32_t values[] = {3, 9, 4, 5}, kept[4];
    uint8_t flags[] = {1, 0, 1, 1};
    int64_t count = 0, four = 4, one = 1;
    const DLDevice cpu = {kDLCPU, 0};
    const DLTensor inputs[] = {{values, cpu, 1, {kDLInt, 32, 1}, &four, &one, 0},
                               {flags, cpu, 1, {kDLUInt, 8, 1}, &four, &one, 0}};
    const DLTensor outputs[] = {{kept, cpu, 1, {kDLInt, 32, 1}, &four, &one, 0},
                                {&count, cpu, 1, {kDLInt, 64, 1}, &one, &one, 0}};
    const seam_param in_place = {.name = "in_place", .text = "none"};
    const seam_call call = {.op = "select",
                            .inputs = inputs,
                            .input_count = 2,
                            .outputs = outputs,
                            .output_count = 2,
                            .params = &in_place,
                            .param_count = 1};
    if (seam_reference(&call) != SEAM_OK || count != 3) return 1;
    printf("%d %d %d\n", kept[0], kept[1], kept[2]);
    return 0;
}
