/* A transfer reaches past the end of a buffer or image, or a copy overlaps itself. The corrected mode
 * goes exactly up to the end. */
#include "probe.h"

enum { SIZE = 4000, ROW = 100, SIDE = 24 };

static char ram[2 * SIZE];

static void linear(cl_command_queue queue, cl_mem buffer, size_t excess)
{
    size_t size = SIZE + excess;
    cl_int code, zero = 0;
    if (probe_is("read"))
        CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, ram, 0, NULL, NULL)); /* @read */
    if (probe_is("write"))
        CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, ram, 0, NULL, NULL)); /* @write */
    if (probe_is("fill"))
        CHECK(clEnqueueFillBuffer(queue, buffer, &zero, sizeof zero, 0, size, 0, NULL, NULL)); /* @fill */
    if (probe_is("copy"))
        CHECK(clEnqueueCopyBuffer(queue, probe_buffer(2 * SIZE), buffer, 0, 0, size, 0, 0, 0)); /* @copy */
    if (probe_is("overlap"))
        CHECK(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 1500, 1500 + excess, 0, 0, 0)); /* @overlap */
    if (probe_is("map")) {
        void *view = clEnqueueMapBuffer(queue, buffer, 1, CL_MAP_READ, 0, size, 0, 0, 0, &code); /* @map */
        probe_check(code, "clEnqueueMapBuffer");
        CHECK(clEnqueueUnmapMemObject(queue, buffer, view, 0, NULL, NULL));
    }
}

static void rectangular(cl_command_queue queue, cl_mem mem, size_t excess)
{
    size_t at[] = {0, 0, 0}, box[] = {ROW, SIZE / ROW + excess, 1};
    if (probe_is("read-rect"))
        CHECK(clEnqueueReadBufferRect(queue, mem, 1, at, at, box, 0, 0, 0, 0, ram, 0, 0, 0)); /* @read-rect */
    cl_mem big = probe_buffer(2 * SIZE);
    if (probe_is("copy-rect"))
        CHECK(clEnqueueCopyBufferRect(queue, big, mem, at, at, box, 0, 0, 0, 0, 0, 0, 0)); /* @copy-rect */
}

static void of_image(cl_command_queue queue, size_t excess)
{
    cl_mem image = probe_image(CL_MEM_READ_WRITE, SIDE, SIDE);
    size_t at[] = {0, 0, 0}, box[] = {SIDE + excess, SIDE, 1};
    cl_float4 black = {{0}};
    if (probe_is("read-image"))
        CHECK(clEnqueueReadImage(queue, image, CL_TRUE, at, box, 0, 0, ram, 0, 0, 0)); /* @read-image */
    if (probe_is("fill-image"))
        CHECK(clEnqueueFillImage(queue, image, &black, at, box, 0, NULL, NULL)); /* @fill-image */

    box[0] = SIDE;
    cl_mem flat = probe_buffer(SIDE * SIDE * 4);
    if (probe_is("copy-image"))
        CHECK(clEnqueueCopyImageToBuffer(queue, image, flat, at, box, excess, 0, 0, 0)); /* @copy-image */
}

int main(int argc, char **argv)
{
    probe_start(argc, argv,
                "read write fill copy overlap map read-rect copy-rect read-image fill-image copy-image");
    cl_mem buffer = probe_buffer(SIZE);
    size_t excess = probe.fixed ? 0 : 4;
    linear(probe.queue, buffer, excess);
    rectangular(probe.queue, buffer, excess);
    of_image(probe.queue, excess);
    return probe_end();
}
