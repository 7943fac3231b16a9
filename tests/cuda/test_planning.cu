// What decides speed and no result: that dense calls reach the 16-byte loops, that rows which fit a
// GPU's shared memory stay there, and that a long row is shared among blocks.
#include <impl_cuda/blocks/fold_line.cuh>
#include <impl_cuda/blocks/rescale.cuh>
#include <impl_cuda/blocks/segments.cuh>
#include <impl_cuda/blocks/view.cuh>

#include <csetjmp>
#include <cstdarg>
#include <random>

extern "C" {
#include <cmocka.h>
}

using namespace impl;

namespace {

constexpr i64 turing_shared = 64 << 10, hopper_shared = 227 << 10;
constexpr seam_type one_of_each_size[] = {SEAM_U8, SEAM_F16, SEAM_F32, SEAM_F64, SEAM_C128};
const seam_call no_call = {};

Job planning_job(i64 shared_bytes = hopper_shared) {
    return {no_call, nullptr, 132, shared_bytes, false, true};
}

struct Matrix {
    i64 shape[2], strides[2];
    DLTensor tensor;

    Matrix(seam_type type, i64 rows, i64 columns)
        : shape{rows, columns}, strides{columns, 1}, tensor{nullptr, {},
                                                            2,       seam_type_info(type)->dtype,
                                                            shape,   strides,
                                                            0} {}
};

void division_is_exact(void **) {
    std::mt19937_64 random(1);
    const auto draw = [&] { return static_cast<i64>(random() >> (1 + random() % 63)); };
    for (int trial = 0; trial < 100000; trial++) {
        const i64 near_power = (i64{1} << trial % 63) + trial % 189 / 63 - 1;
        const i64 d = larger(1, trial < 189 ? near_power : draw()), multiple = draw() / d * d;
        const Divisor divisor(d);
        for (const i64 n : {draw(), multiple, larger(0, multiple - 1), INT64_MAX}) {
            assert_int_equal(divisor.quotient(n), n / d);
            assert_int_equal(divisor.remainder(n), n % d);
        }
    }
}

void dense_lines_are_folded_in_vectors(void **) {
    const Job job = planning_job();
    for (const seam_type type : one_of_each_size) {
        for (const i64 columns : {16, 4096}) {
            const Matrix matrix(type, (1 << 24) / columns, columns);
            for (const int axis : {0, 1}) {
                const Lines lines = lines_of(job, matrix.tensor, axis);
                const Access access = access_for(lines, reduce_shape(job, lines));
                assert_true(access == (axis == 1 ? Access::along : Access::across));
            }
        }
    }
}

void dense_lines_are_scanned_in_vectors(void **) {
    Job job = planning_job();
    for (const seam_type type : one_of_each_size) {
        for (const i64 columns : {1, 3, 16, 4096}) {
            const Matrix matrix(type, (1 << 22) / columns + 1, columns);
            for (int axis = columns == 3; axis < 2; axis++) {
                const auto plan = plan_segments(job, WordFold<u32>{}, matrix.tensor, axis);
                assert_in_range(plan.sequence.tiles() - plan.vector_tiles, 0, 1);
            }
        }
    }
}

void slices_move_in_the_widest_units(void **) {
    for (const auto &[columns, unit] : {std::pair{64, 16}, {12, 8}, {6, 4}, {7, 2}}) {
        const Matrix matrix(SEAM_F16, 100, columns);
        View reversed = view_of(planning_job(), matrix.tensor);
        reversed.strides[0] *= -1;
        JointLayout<1> layout({reversed});
        assert_int_equal(layout.widen(2, 1, 0), unit);
        assert_int_equal(layout.count * unit, 100 * columns * 2);
    }
}

RescaleShape rescale_shape_of(const Matrix &matrix, int axis, i64 shared_bytes) {
    const Job job = planning_job(shared_bytes);
    const Lines lines = lines_of(job, matrix.tensor, axis);
    const RescaleShape shape = rescale_shape(job, lines, chunk_count(lines, matrix.tensor));
    const i64 threads = shape.along * shape.across;
    assert_in_range(threads * (shape.depth * vector_bytes + 3 * sizeof(double)), 1,
                    shared_bytes - 1);
    assert_true(i64{shape.parts} * shape.along * shape.depth * vector_bytes >=
                lines.length * lines.size);
    return shape;
}

void rows_that_fit_are_read_once(void **) {
    for (const i64 shared_bytes : {turing_shared, hopper_shared}) {
        for (const seam_type type : {SEAM_F16, SEAM_F32, SEAM_F64}) {
            const i64 size = static_cast<i64>(seam_type_size(type));
            for (i64 length = 1; length < 1 << 18; length += 1 + length / 64) {
                const bool row_fits = length * size <= shared_bytes - (22 << 10);
                const bool column_fits = length * 32 <= shared_bytes - (22 << 10);
                const int row = rescale_shape_of({type, 64, length}, 1, shared_bytes).parts;
                const int column = rescale_shape_of({type, length, 64}, 0, shared_bytes).parts;
                assert_true(row == 1 || !row_fits);
                assert_true(column == 1 || !column_fits);
            }
        }
    }
}

void one_long_row_fills_the_device(void **) {
    assert_true(rescale_shape_of({SEAM_F32, 1, 1 << 24}, 1, hopper_shared).parts >= 132 * 8);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(division_is_exact),
        cmocka_unit_test(dense_lines_are_folded_in_vectors),
        cmocka_unit_test(dense_lines_are_scanned_in_vectors),
        cmocka_unit_test(slices_move_in_the_widest_units),
        cmocka_unit_test(rows_that_fit_are_read_once),
        cmocka_unit_test(one_long_row_fills_the_device),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
