/* The sum of an i32 vector. Each work-group reduces in local memory, and adds its total atomically.
 * A buffer cannot be offset on the host, so `first` and `at` locate the tensors, in elements. */
kernel void sum(global const int *in, long first, long n, long stride, global int *out, long at) {
    local int sums[GROUP_SIZE];
    const int id = get_local_id(0);

    int mine = 0;
    for (long i = get_global_id(0); i < n; i += get_global_size(0)) mine += in[first + i * stride];
    sums[id] = mine;

    for (int distance = get_local_size(0) / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < distance) sums[id] += sums[id + distance];
    }
    if (id == 0) atomic_add(&out[at], sums[0]);
}
