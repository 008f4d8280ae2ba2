#include "history/marks.h"

#include "base/host_memory.h"
#include "common/heap.h"

struct marks {
    struct context *context;
    cl_command_queue queue;
    cl_mem numbers, pinned;
    volatile uint32_t *slot; /* NULL if the driver would not set marks up */
    uint32_t tag;            /* in the upper half of each number: pinned memory may hold older marks */
    uint16_t next;
    int references; /* that the two buffers add to the context's count */
};

static int context_references(const struct context *context)
{
    cl_uint count = 0;
    context->driver->clGetContextInfo(context->object.handle, CL_CONTEXT_REFERENCE_COUNT, sizeof count,
                                      &count, NULL);
    return (int)count;
}

/* Nothing here may block: the queue could be waiting for a user event. */
static void set_up(struct marks *marks)
{
    static atomic_uint tags;
    const struct driver *driver = marks->context->driver;
    cl_context context = marks->context->object.handle;
    uint32_t *numbers = heap_alloc(MARKS_NUMBERS * sizeof *numbers);
    if (!numbers)
        return;
    marks->tag = 0x8000 | (0x3b17 + tags++) % 0x7fff;
    for (uint32_t i = 0; i < MARKS_NUMBERS; i++)
        numbers[i] = marks->tag << 16 | i;

    int before = context_references(marks->context);
    marks->numbers = driver->clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                            MARKS_NUMBERS * sizeof *numbers, numbers, NULL);
    marks->pinned = driver->clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, sizeof *numbers, NULL, NULL);
    marks->references = context_references(marks->context) - before >= 2 ? 2 : 0;
    marks->context->hidden_references += marks->references;
    heap_free(numbers);
    if (marks->numbers && marks->pinned)
        marks->slot =
            driver->clEnqueueMapBuffer(marks->queue, marks->pinned, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                       sizeof *numbers, 0, NULL, NULL, NULL);
}

struct marks *marks_new(const struct queue *queue)
{
    struct marks *marks = heap_alloc(sizeof *marks);
    if (marks) {
        marks->context = queue->object.context;
        marks->queue = queue->object.handle;
        object_pin(&marks->context->object);
        set_up(marks);
    }
    return marks;
}

bool marks_enqueue(struct marks *marks, uint16_t *number)
{
    if (!marks || !marks->slot ||
        marks->context->driver->clEnqueueReadBuffer(marks->queue, marks->numbers, CL_FALSE,
                                                    marks->next * sizeof(uint32_t), sizeof(uint32_t),
                                                    (void *)marks->slot, 0, NULL, NULL) != CL_SUCCESS)
        return false;
    *number = marks->next;
    marks->next = (marks->next + 1) % MARKS_NUMBERS;
    return true;
}

/* Once a released queue has run to its end, the slot may no longer be mapped. host_memory_read copies by the
 * byte, and a mark may land in between. */
static uint32_t read_slot(const struct marks *marks)
{
    uint32_t landed, again;
    do {
        if (!host_memory_read(&landed, (const void *)marks->slot, sizeof landed) ||
            !host_memory_read(&again, (const void *)marks->slot, sizeof again))
            return 0;
    } while (landed != again);
    return landed;
}

bool marks_last_landed(const struct marks *marks, uint16_t *number)
{
    uint32_t landed = marks && marks->slot ? read_slot(marks) : 0;
    *number = (uint16_t)landed;
    return landed && landed >> 16 == marks->tag;
}

unsigned marks_in_flight(const struct marks *marks)
{
    uint16_t landed;
    if (!marks_last_landed(marks, &landed))
        return marks ? marks->next : 0;
    return (uint16_t)(marks->next - 1 - landed) % MARKS_NUMBERS;
}

void marks_close(const struct marks *marks)
{
    if (marks && marks->slot)
        marks->context->driver->clEnqueueUnmapMemObject(marks->queue, marks->pinned, (void *)marks->slot, 0,
                                                        NULL, NULL);
}

void marks_free(struct marks *marks)
{
    if (!marks)
        return;
    const struct driver *driver = marks->context->driver;
    if (marks->pinned)
        driver->clReleaseMemObject(marks->pinned);
    if (marks->numbers)
        driver->clReleaseMemObject(marks->numbers);
    marks->context->hidden_references -= marks->references;
    object_unpin(&marks->context->object);
    heap_free(marks);
}
