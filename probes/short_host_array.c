/* The buffer and its transfers are rounded up to the group size, and the host's array is not.
 *
 * write, read, create, svm: the call that uses the array.
 * inside: the upload starts in the middle of the array.
 * large:  malloc gives the array a mapping of its own.
 * thread: the array comes from another thread's arena. */
#include "probe.h"

static void *allocate(void *bytes)
{
    void *array = calloc(1, *(size_t *)bytes);
    /* What a read overwrites is then nothing that the driver needs. */
    for (int i = 0; i < 8; i++)
        if (!array || !calloc(1, *(size_t *)bytes))
            abort();
    return array;
}

int main(int argc, char **argv)
{
    probe_parse(argc, argv, "write read create svm inside large thread");
    size_t size = probe_is("large") ? 1 << 20 : 4096, lead = probe_is("inside") ? 1000 : 0;
    size_t bytes = lead + size - (probe.fixed ? 0 : probe_is("large") ? 8192 : 96);
    void *array = NULL;
    if (probe_is("thread"))
        pthread_join(probe_thread(allocate, &bytes), &array);
    else
        array = allocate(&bytes);
    probe_open();
    probe_print("size", size);

    cl_mem data = probe_buffer(size);
    char *host = (char *)array + lead;
    void *shared = probe_is("svm") ? clSVMAlloc(probe.context, CL_MEM_READ_WRITE, size, 0) : NULL;
    cl_int code;
    if (probe_is("create"))
        clCreateBuffer(probe.context, CL_MEM_COPY_HOST_PTR, size, host, &code); /* @create */
    else if (probe_is("svm"))
        code = clEnqueueSVMMemcpy(probe.queue, CL_TRUE, shared, host, size, 0, NULL, NULL); /* @svm */
    else if (probe_is("read"))
        code = clEnqueueReadBuffer(probe.queue, data, CL_TRUE, 0, size, host, 0, NULL, NULL); /* @read */
    else
        code = clEnqueueWriteBuffer(probe.queue, data, CL_TRUE, 0, size, host, 0, NULL, NULL); /* @write */
    probe_check(code, "the transfer");
    return probe_end();
}
