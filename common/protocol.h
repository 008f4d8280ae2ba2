/* The messages between the library and the rewriter, which the cache stores too. A message is a header with
 * the version, followed by records in any order. Each kind of record is a struct below: its numbers come
 * first and have 64 bits, and its strings come last. A record that has been read points into its message. */
#ifndef COMMON_PROTOCOL_H
#define COMMON_PROTOCOL_H

#include "common/strbuf.h"

/* Raise it with any change to this file's structs and enums, or to device_abi.h. Version 1 had no header. */
#define PROTOCOL_VERSION 12
/* The most source, with all that it includes, that is rewritten. */
#define PROTOCOL_SOURCE_LIMIT_MIB 16

struct protocol_header {
    char magic[8];
    uint32_t version;
};

/* A bit for each pass of the rewriter. */
enum protocol_check {
    PROTOCOL_CHECK_BOUNDS = 1,
    PROTOCOL_CHECK_RACES = 2,
    PROTOCOL_CHECK_UNINITIALIZED = 4,
    PROTOCOL_CHECK_FOOTPRINT = 8,
};

enum site_kind {
    SITE_READ,
    SITE_WRITE,
    SITE_READ_WRITE,
    SITE_ATOMIC,
    SITE_BARRIER,
    SITE_EXIT,
    /* These are where a value is used, and touch no memory. */
    SITE_USE,
    SITE_INDEX,
};

/* The library sends one request, with any number of the records that follow it here. */

struct protocol_request {
    int64_t checks;         /* with none, the reply has outlines in place of a twin */
    int64_t will_be_linked; /* with other sources */
    int64_t address_bits;
    const char *source, *options;
};

struct protocol_embedded_header {
    const char *name, *text;
};

/* What was at a path when the program was built. Any other path is looked for on the disk. */
struct protocol_kept_file {
    int64_t exists;
    const char *path;
    const char *same_as; /* the path of the record that has the text, if that is not this one */
    const char *text;
};

/* The working folder of that build. */
struct protocol_folder {
    const char *path;
};

struct protocol_answer {
    int64_t value, high_bits; /* conditions are evaluated in 128 bits */
    int64_t is_unsigned;
    const char *expression;
    const char *text; /* for a question that starts with # */
};

/* The reply has a refusal, or questions, or a twin with the records that follow it here. */

struct protocol_refusal {
    const char *reason;
};

/* A preprocessor expression that only the driver can evaluate, or # and a use of a macro that only the driver
 * can expand. The request is sent again with the answer. */
struct protocol_question {
    const char *expression;
};

struct protocol_twin {
    int64_t global_sink, local_sink; /* the bytes of the largest write that may have to be turned aside */
    int64_t needs_lookup;            /* some pointer is judged against the list of known objects */
    int64_t has_unknown_objects;     /* and may rightly point outside all of them */
    int64_t has_state;               /* there are variables that outlive a launch */
    int64_t hides_writes;            /* buffers may be written where there is no site */
    int64_t marks_footprints;        /* it was asked to, and can */
    const char *code;                /* what the driver is to compile */
};

struct protocol_kernel {
    int64_t sites, makes_calls; /* the sites in its own body, and whether it can reach others */
    int64_t has_area;           /* see device_abi.h */
    int64_t local_padding;      /* the bytes to add to each local argument */
    const char *name;
    const char *traits; /* a digit for each parameter: the traits that would forbid some use of its buffer */
    const char
        *parameters; /* a letter each: g for a global or constant pointer, l for local, v for a value */
};

/* The shadow that one pass wants for a pointer argument or a local variable of a kernel: cell_bytes for each
 * 1 << shift bytes. */
struct protocol_shadow {
    int64_t check;
    int64_t argument; /* -1 for a variable */
    int64_t bytes;    /* of a variable */
    int64_t shift, cell_bytes;
    int64_t flags;      /* the pass's own */
    int64_t is_refused; /* local memory that has to go without, as the kernel jumps into a loop */
    const char *kernel;
};

/* One step of a kernel; see steps.h. */
struct protocol_step {
    int64_t operation;
    int64_t size;
    int64_t type; /* of its value: the bits of an integer, negated if that has a sign; 0 for any other */
    int64_t number, detail;
    int64_t bytes, alignment; /* of an access, or an object that the kernel declares */
    int64_t space;            /* of an object */
    const char *kernel;       /* only in its first step */
};

/* A kernel that is also called as a function. */
struct protocol_called_kernel {
    const char *name;
};

/* A site that the twin checks. The device knows sites and objects by their position among the records of
 * their kind. Neither depends on the input being source: a string that is not known is empty. */
struct protocol_site {
    int64_t kind;  /* enum site_kind */
    int64_t space; /* enum clb_space, or 0 if no memory is accessed */
    int64_t is_volatile;
    int64_t alignment, line, column;
    int64_t index_sources; /* a bit for each argument whose contents may have gone into the address */
    int64_t lane_bytes;    /* those of its type, or of one lane if that is a vector */
    const char *function, *file;
    const char *call;  /* the built-in function, if it is one */
    const char *text;  /* of the line */
    const char *macro; /* the place of the macro that makes the access */
    const char *macro_name;
    const char *excerpt; /* four lines: the one before, its own, the marks under that, and the one after */
    const char *lower_guard; /* the place and text of the condition that let it through, before the start */
    const char *guard;       /* and past the end */
};

/* A call of one of the program's own functions. */
struct protocol_call {
    int64_t line, column;
    int64_t passes; /* a bit for each parameter of the caller whose pointer the callee may get */
    const char *caller, *callee, *file;
};

/* The ways in which a host may lay a type out wrongly, the likeliest first. */
enum host_layout { HOST_PLAIN, HOST_PACKED, HOST_NARROW, HOST_LAYOUT_COUNT };

/* The size that each gives, or 0 unless it is smaller than the kernel's. */
struct protocol_host_sizes {
    int64_t of[HOST_LAYOUT_COUNT];
};

/* A variable, a string, or what a kernel's argument points to. */
struct protocol_object {
    int64_t argument;     /* -1 if it is none */
    int64_t element_size; /* 0 if it has no elements */
    int64_t bytes;        /* of a variable */
    int64_t space, line;
    int64_t alignment; /* that a local object was declared with */
    int64_t is_target; /* it stands for what a pointer in the variable of this name leads to */
    struct protocol_host_sizes host_sizes; /* of an element of an argument */
    const char *file, *fields, *name;
};

/* A kernel, with the functions that it calls. A record for each of its parameters follows. */
struct protocol_outline {
    int64_t parameter_count;
    int64_t private_bytes;   /* of the arrays that a compiler has to keep in memory */
    int64_t reinterprets;    /* it takes the bits of one type for another's */
    int64_t computes_floats; /* it does more with them than move them */
    const char *kernel;
    const char *largest_array; /* its name, size and place */
};

/* What a kernel's own body does with a value, or with a pointer's elements. */
enum parameter_use {
    USE_NAMED = 1, /* of a value */
    USE_AS_NUMBER = 2,
    USE_AS_BITS = 4,
    USE_WRITTEN = 8,
    USE_OVERWRITTEN = 16, /* before they are read */
    USE_OWN_ELEMENT = 32, /* each work-item below the bound uses the element with its own number */
};

struct protocol_parameter {
    int64_t size; /* of the value, or of an element */
    struct protocol_host_sizes host_sizes;
    int64_t uses;
    int64_t bound;      /* the position of the parameter that limits USE_OWN_ELEMENT, or -1 */
    const char *fields; /* of a struct, for a person */
};

/* An array or vector that is a part of an object, and whose index is checked. */
struct protocol_row {
    int64_t count; /* of its elements */
    int64_t is_field;
    const char *text;
};

/* Something that the twin leaves unchecked. */
struct protocol_gap {
    int64_t line;
    const char *file, *what;
};

/* A file that was looked for on the disk, so that the cache can tell when a twin is out of date. */
struct protocol_file {
    uint64_t hash; /* 0 if it was not there */
    const char *path;
};

/* Each kind of record, with its first and its last string. */
#define PROTOCOL_RECORDS(X)             \
    X(request, source, options)         \
    X(embedded_header, name, text)      \
    X(kept_file, path, text)            \
    X(folder, path, path)               \
    X(answer, expression, text)         \
    X(refusal, reason, reason)          \
    X(question, expression, expression) \
    X(twin, code, code)                 \
    X(kernel, name, parameters)         \
    X(shadow, kernel, kernel)           \
    X(step, kernel, kernel)             \
    X(called_kernel, name, name)        \
    X(site, function, guard)            \
    X(object, file, name)               \
    X(outline, kernel, largest_array)   \
    X(parameter, fields, fields)        \
    X(row, text, text)                  \
    X(gap, file, what)                  \
    X(file, path, path)                 \
    X(call, caller, file)

#define PROTOCOL_ENUMERATOR(name, first, last) PROTOCOL_TYPE_##name,
enum protocol_type { PROTOCOL_RECORDS(PROTOCOL_ENUMERATOR) PROTOCOL_TYPE_COUNT };
#define PROTOCOL_ASSOCIATION(name, first, last) , struct protocol_##name * : PROTOCOL_TYPE_##name
#define PROTOCOL_TYPE_OF(record) _Generic((record)PROTOCOL_RECORDS(PROTOCOL_ASSOCIATION))

/* Adds a record, as in PROTOCOL_ADD(&reply, gap, .line = 3, ...). The first brings the header. */
#define PROTOCOL_ADD(message, name, ...) \
    protocol_add(message, PROTOCOL_TYPE_##name, &(struct protocol_##name){__VA_ARGS__})
/* Fills *record with the next record of its type. *at starts as 0. False if there is none. */
#define PROTOCOL_NEXT(message, at, record) protocol_next(message, at, PROTOCOL_TYPE_OF(record), record)
#define PROTOCOL_FIRST(message, record) PROTOCOL_NEXT(message, &(size_t){0}, record)

void protocol_add(struct strbuf *message, enum protocol_type type, const void *record);
/* With no `record`, it only moves past one. */
bool protocol_next(const struct strbuf *message, size_t *at, enum protocol_type type, void *record);

/* The version that wrote a message, which is 1 if it has no header, and 0 if it is too short to tell. */
unsigned protocol_version(const struct strbuf *message);
/* Whether a message is of this version, and consists of whole records. */
bool protocol_is_whole(const struct strbuf *message);

/* Never 0. */
uint64_t protocol_hash(const char *bytes, size_t length);
/* "global" and so on, for an enum clb_space; empty for any other number. */
const char *protocol_space_name(int64_t space);
/* "read" and so on, for an enum site_kind. */
const char *protocol_kind_name(int64_t kind);

#endif
