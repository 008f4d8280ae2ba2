float at(global const float *row, int x)
{
    return row[x];
}

kernel void differences(global float *out, global const float *in, int length)
{
    int x = get_global_id(0);
    if (x < length)
        out[x] = at(in, x + 1) - in[x];
}
