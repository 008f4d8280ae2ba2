/* What the host knows of the written bytes of each buffer, for CLBLAME_UNINITIALIZED. Checked kernels keep a
 * bitmap of those on the device. Transfers are noted here when they are enqueued, and buffer_bitmaps.c adds
 * them to the bitmap before the next launch that needs it. In doubt, bytes count as written. */
#ifndef INSTRUMENT_BUFFER_CONTENTS_H
#define INSTRUMENT_BUFFER_CONTENTS_H

#include "common/finding_data.h"
#include "model/launch.h"

enum { CONTENTS_TRANSFERS = 4, CONTENTS_MOST_PENDING = 256 };

/* The commands that have written parts of a buffer, for reports. A site with no call is none. */
struct writers {
    struct transfer_note {
        struct site site;
        struct byte_range bytes; /* in the root */
        bool has_gaps;
        bool is_copy;                /* from a buffer that may have unwritten bytes itself */
        struct site source_write;    /* and then the last transfer into that */
    } transfers[CONTENTS_TRANSFERS]; /* the latest, newest first */
    struct site launch;              /* the last checked one that could write it */
    uint64_t start;                  /* of the sub-buffer that a report is about */
    const char *created_by;
};

/* A transfer that the bitmap lacks. */
struct pending_transfer {
    struct region to, from;
    struct buffer_contents *source; /* pinned; NULL unless it is a copy that may bring unwritten bytes */
    struct pending_transfer *next;
};

/* The attachment of a buffer that has its own storage, and was created without data. */
struct buffer_contents {
    struct attachment attachment;
    struct context *context; /* pinned */
    uint64_t size, epoch;

    /* Under the lock. */
    unsigned pins, pending_count;
    bool is_complete;          /* all of it counts as written, for good */
    const char *why_complete;  /* if that is only for lack of knowledge */
    struct byte_range written; /* the longest run that transfers are known to have filled */
    struct pending_transfer *pending;
    struct writers writers;
    struct buffer_contents *next, **link; /* in the list of all, until the buffer is released */

    /* Belongs to buffer_bitmaps.c while the contents are pinned. */
    struct bitmap {
        cl_mem buffer;
        uint64_t bytes;
        cl_device_id device;
        cl_event updated; /* the last command of ours on it, until that is seen to be complete */
    } bitmap;
    bool was_launched; /* a twin has had the bitmap */
};

/* The contents of the object's root, unless it is complete. Then NULL, with any reason in *why_complete. */
struct buffer_contents *contents_pin(const struct memory *memory, const char **why_complete);
/* It may release the bitmap. */
void contents_unpin(struct buffer_contents *contents);
/* Takes all of the buffer as written. `why` is a literal, or NULL if that is as it should be. */
void contents_complete(struct buffer_contents *contents, const char *why);
/* Does so for the buffers of a context that have bitmaps, which frees those. */
void contents_release_bitmaps(const struct context *context);
bool contents_is_complete(const struct buffer_contents *contents);

/* The caller frees the list. */
struct pending_transfer *contents_take_pending(struct buffer_contents *contents);
void contents_free_pending(struct pending_transfer *pending);

struct writers contents_writers(const struct buffer_contents *contents);
/* `filled` has bytes that the launch writes without setting their bits, or none. */
void contents_note_launch(struct buffer_contents *contents, struct site launch, struct byte_range filled);
/* Gives the longest run that is known to be written. False if no further piece should be noted. */
bool contents_written_run(const struct buffer_contents *contents, struct byte_range *run);

/* What the program does with its buffers. */
void contents_note_creation(struct memory *memory);
/* `from` is NULL unless it is a copy from a memory object. */
void contents_note_transfer(struct place to, const struct place *from, struct site site);
/* For a command that may have written any buffer. */
void contents_note_unknown_writes(void);

#endif
