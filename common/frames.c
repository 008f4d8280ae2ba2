#include "common/frames.h"

#include "common/path.h"

bool frame_is_own(const struct frame *frame)
{
    static const char *const folders[] = {
        "/CL/", "/usr/include/", "/usr/lib/", "/site-packages/", "/dist-packages/", "/boost/compute/"};
    /* Projects often keep a copy of these. */
    static const char *const bindings[] = {"cl.hpp", "cl2.hpp", "opencl.hpp"};
    /* Python names generated code "<string>" and the like. */
    bool own = frame->file && *frame->file && *frame->file != '<';
    for (size_t i = 0; own && i < COUNT_OF(folders); i++)
        own = !strstr(frame->file, folders[i]);
    for (size_t i = 0; own && i < COUNT_OF(bindings); i++)
        own = strcmp(path_last_part(frame->file), bindings[i]) != 0;
    return own;
}

const struct frame *frames_first_own(const struct frames *frames)
{
    for (const struct frame *frame = frames->at; frame < frames->at + frames->count; frame++)
        if (frame_is_own(frame))
            return frame;
    return frames->count ? frames->at : NULL;
}
