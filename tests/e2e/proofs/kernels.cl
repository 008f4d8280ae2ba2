/* For run_launches. test_proofs.py says which launches of each are proven. */

kernel void test_guarded(ARGUMENTS) { IDS; if (x < n) out[x] = in[x] + m; }

kernel void test_rows(ARGUMENTS) { IDS; if (x >= n || y >= m) return; out[y * n + x] = 1; }

kernel void test_neighbours(ARGUMENTS) { IDS; if (x > 0 && x < n) out[x] = in[x - 1] + in[x + 1]; }

kernel void test_strides(ARGUMENTS) {
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        out[i] += 2;
}

kernel void test_wraps(ARGUMENTS) { IDS; uchar i = x + n; if (i < 16) out[i - m] = 1; }

kernel void test_indirect(ARGUMENTS) { IDS; out[in[x] * n] = 1; }

kernel void test_masked(ARGUMENTS) { IDS; atomic_inc(&out[in[x] & 15]); }

kernel void test_row(ARGUMENTS) { IDS; local int grid[4][8]; grid[ly][lx + m] = 1; }

kernel void test_cast(ARGUMENTS) { IDS; ((global int2 *)(out + m))[x] = 1; }

kernel void test_reduce(ARGUMENTS) {
    IDS;
    tile[lx] = in[x];
    for (int width = get_local_size(0) / 2; width > 0; width /= 2) {
        if (m)
            SYNC;
        if (lx < width)
            tile[lx] += tile[lx + width];
    }
    SYNC;
    if (lx == 0)
        out[get_group_id(0)] = tile[0];
}

kernel void test_tiles(ARGUMENTS) {
    IDS;
    int sum = 0;
    for (int start = 0; start < n; start += 8) {
        tile[lx] = in[start + lx];
        SYNC;
        for (int k = 0; k < 8; k++)
            sum += tile[k];
        if (m)
            SYNC;
    }
    out[x] = sum;
}

kernel void test_leaves(ARGUMENTS) { IDS; if (x >= n) return; SYNC; out[x] = 1; }

kernel void test_unset(ARGUMENTS) { IDS; float scale; if (x < n) scale = 2; out[x] = scale * x; }
