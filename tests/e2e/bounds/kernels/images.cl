/* For run_images. Each image is 8 wide, 4 high and 2 deep, or has 2 layers. A tag has the image and the pixel. */
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

const sampler_t bare = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
const sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float4 fetch(read_only image2d_t image, sampler_t sampler, int x)
{
    return read_imagef(image, sampler, (int2)(x, 0)); /* ! read flat 9,0,0 */
}

static float4 through(local float4 *slot, read_only image2d_t image, sampler_t sampler)
{
    return *slot = fetch(image, sampler, 90);
}

kernel void reads(global float4 *out, sampler_t unclamped, sampler_t clamped, int far, read_only image1d_t line,
                  read_only image2d_t flat, read_only image3d_t solid, read_only image1d_array_t lines,
                  read_only image2d_array_t layers)
{
    local float4 slot;
    int next = 6;
    float4 sum = read_imagef(flat, (int2)(next++, 3)) + read_imagef(flat, edge, (int2)(-5, 90));
    sum += read_imagef(flat, clamped, (int2)(90, 0)) + fetch(flat, edge, 90) + through(&slot, flat, clamped);
    sum += read_imagef(flat, scaled, (float2)(0.99f, 0)) + read_imagef(flat, bare, (float2)(7.9f, 3.9f));
    sum += read_imagef(layers, bare, (int4)(7, 3, 1, 90));
    sum += read_imagef(line, 7 + far);                         /* ! read line 8,0,0 */
    sum += read_imagef(flat, (int2)(0, -far));                 /* ! read flat 0,-1,0 */
    sum += read_imagef(flat, bare, (int2)(7 + far, 1));        /* ! read flat 8,1,0 */
    sum += read_imagef(flat, unclamped, (int2)(2, 3 + far));   /* ! read flat 2,4,0 */
    sum += read_imagef(flat, bare, (float2)(0.5f - far, 0));   /* ! read flat -1,0,0 */
    sum += read_imagef(flat, scaled, (float2)(0.5f + far, 0)); /* ! read flat 12,0,0 */
    sum += read_imagef(solid, (int4)(1, 2, 1 + far, 0));       /* ! read solid 1,2,2 */
    sum += read_imagef(lines, (int2)(7 + far, 1));             /* ! read lines 8,1,0 */
    sum += read_imagef(layers, (int4)(0, 3 + far, 1, 0));      /* ! read layers 0,4,1 */
    *out = sum + fetch(flat, unclamped, 9 * far) + next;
}

kernel void writes(global float4 *out, sampler_t unclamped, sampler_t clamped, int far, write_only image1d_t line,
                   write_only image2d_t flat, write_only image3d_t solid, write_only image1d_array_t lines,
                   write_only image2d_array_t layers)
{
    float next = 1;
    write_imagef(line, 7 + far, (float4)(next++));                   /* ! write line 8,0,0 */
    write_imagef(flat, (int2)(-far, 3), (float4)(next++));           /* ! write flat -1,3,0 */
    write_imagef(solid, (int4)(7, 3, 1 + far, 0), (float4)(next++)); /* ! write solid 7,3,2 */
    write_imagef(lines, (int2)(7, 1 + far), (float4)(next++));       /* ! write lines 7,2,0 */
    write_imagef(layers, (int4)(7, 3, 1 + far, 0), (float4)(next++)); /* ! write layers 7,3,2 */
    *out = next;
}
