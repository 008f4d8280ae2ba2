/* Six kinds of kernel, written as programs commonly write them, with no thought for the checks. */
#define GROUP 256
#define TILE 16
#define BINS 256

kernel void streaming(global float *out, global const float *a, global const float *b, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = a[i] + 3.0f * b[i];
}

kernel void stencil(global float *out, global const float *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[at] = 0.5f * in[at] + 0.125f * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

kernel void reduction(global float *out, global const float *in, local float *sums, int n)
{
    int i = get_global_id(0), lane = get_local_id(0);
    sums[lane] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int width = get_local_size(0) / 2; width > 0; width /= 2) {
        if (lane < width)
            sums[lane] += sums[lane + width];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0)
        out[get_group_id(0)] = sums[0];
}

kernel void matrix_product(global float *out, global const float *a, global const float *b, int n)
{
    local float left[TILE][TILE], right[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + column] = sum;
}

kernel void sparse_gather(global float *out, global const int *starts, global const int *columns,
                          global const float *values, global const float *vector, int n)
{
    int row = get_global_id(0);
    if (row >= n)
        return;
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        sum += values[k] * vector[columns[k]];
    out[row] = sum;
}

kernel void histogram(global uint *out, global const uchar *in, int n)
{
    local uint bins[BINS];
    int lane = get_local_id(0);
    bins[lane] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&bins[in[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&out[lane], bins[lane]);
}
