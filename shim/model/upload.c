#include "model/upload.h"

enum { SAMPLED_UPLOADS = 4 };

bool upload_wants_sample(const struct memory *memory)
{
    return memory->upload_count < SAMPLED_UPLOADS;
}

void upload_note(struct memory *memory, struct upload upload)
{
    lock_take(&memory->object.lock);
    uint64_t written = memory_written_bytes(memory);
    bool is_short =
        upload.size < memory->longest_upload || (upload.size == written && written < memory->size);
    memory->longest_upload = upload.size > memory->longest_upload ? upload.size : memory->longest_upload;
    memory->upload = upload;
    memory->upload_count += upload_wants_sample(memory);
    memory->contents = is_short ? CONTENTS_SHORT_UPLOAD : CONTENTS_UPLOADED;
    memory->sample_kind = upload.size >= written ? upload.sample.kind : SAMPLE_ANYTHING;
    lock_drop(&memory->object.lock);
}

struct upload upload_last(struct memory *memory)
{
    lock_take(&memory->object.lock);
    struct upload upload = memory->contents ? memory->upload : (struct upload){0};
    lock_drop(&memory->object.lock);
    return upload;
}
