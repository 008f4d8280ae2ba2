/* The failing call is in an inlined function. Each caller uses the result, so no frame is a tail call. */
#include "stack_site.h"

static inline __attribute__((always_inline)) int create_inlined(cl_context context)
{
    cl_int code;
    clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, NULL, &code); /* @inner */
    return code != CL_SUCCESS;
}

int stack_site(cl_context context)
{
    return create_inlined(context); /* @outer */
}
