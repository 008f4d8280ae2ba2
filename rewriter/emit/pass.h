/* A pass adds one kind of check to a twin. It is a file in passes/, a file of OpenCL C in runtime/, and a row
 * in passes/table.c. The pass says which sites it checks and with what; the rest of emit/ puts that in place.
 */
#ifndef REWRITER_EMIT_PASS_H
#define REWRITER_EMIT_PASS_H

#include "rewriter/sites/sites.h"

/* OpenCL C for what is known of an access only at run time. Both are NULL for a barrier or an exit. */
struct site_operands {
    const char *address; /* a size_t; the lanes of the site count from it */
    const char *bytes;
};

/* The shadow of one object: cell_bytes for each 1 << shift of its bytes, or none if cell_bytes is 0. The
 * library's part of the pass gets it as a struct protocol_shadow, and decides what a buffer's shadow really
 * is. */
struct shadow_need {
    unsigned shift, cell_bytes, flags;
};

struct pass {
    enum protocol_check check; /* the bit by which a request asks for it */
    const char *runtime;       /* OpenCL C for the head of the twin */
    /* Gives an OpenCL C expression to be evaluated just before the site, or NULL to leave the site alone. If
     * its value is 0, an access is skipped and later passes do not see it; a barrier or an exit still takes
     * place. It may use the work-item's state, __clb, and a call's arguments, __clb_a0 and so on. A site is
     * offered each time that it is written, which can be twice. */
    const char *(*check_site)(struct site *site, struct site_operands operands);
    /* Optional. It sees each node first, and returns true if it has written the node in its own way. This is
     * how a pass reaches loops, and declarations with their initializers. */
    bool (*rewrite_node)(struct strbuf *out, struct node *node);

    /* The rest is optional too. */
    const char *state; /* members for __clb_state */
    /* Gives an expression, or NULL, that each work-item evaluates at an asynchronous copy, even at one that
     * is empty or not allowed. */
    const char *(*start_copy)(struct site *destination);
    /* Gives NULL, or a condition to be tested in front of a loop of at most __CLB_ROUNDS rounds, under which
     * the pass need not check an access there. It then gets the site with `is_cleared`. */
    const char *(*clear_in_advance)(struct site *site);
    /* Before anything is written. */
    void (*prepare)(struct node *root, bool will_be_linked);
    /* Asked of each pointer argument and local variable of a kernel. See shadows.h. */
    struct shadow_need (*shadow_need)(struct node *kernel, struct node *object);
    /* Whether the kernel must have an area even if no local memory has a shadow. */
    bool (*needs_area)(struct node *kernel);
    /* Writes statements for the start of a launched kernel, where its shadows are ready. */
    void (*enter_kernel)(struct strbuf *out, struct node *kernel);
    /* Likewise for the start of any function's body. */
    void (*enter_function)(struct strbuf *out, struct node *function);
    /* May write something in front of a node that is evaluated, and gives what has to follow it, or NULL. */
    const char *(*enclose)(struct strbuf *out, struct node *node);
    /* Write hidden parameters of a function of the program, and their arguments, each with a comma in front.
     */
    void (*add_parameters)(struct strbuf *out, const struct node *function, bool with_types);
    void (*add_arguments)(struct strbuf *out, struct node *call);
};

/* The passes run in the order in which they are enabled. */
void pass_enable(const struct pass *pass);
/* Whether only one pass is enabled. */
bool pass_is_alone(void);
bool pass_any_keeps_shadows(void);
const struct pass *pass_all(size_t *count);
void pass_prepare(struct node *root, bool will_be_linked);
/* Defines __CLB_PASS_STATE. */
void pass_emit_state(struct strbuf *out);
void pass_enter_kernel(struct strbuf *out, struct node *kernel);
void pass_enter_function(struct strbuf *out, struct node *function);
const char *pass_enclose(struct strbuf *out, struct node *node);
void pass_add_parameters(struct strbuf *out, const struct node *function, bool with_types);
void pass_add_arguments(struct strbuf *out, struct node *call);
void pass_emit_runtimes(struct strbuf *out);
/* The checks of all the passes as one expression, or NULL if there is none. */
const char *pass_check_site(struct site *site, struct site_operands operands);
/* Each condition with "& " in front of it. */
const char *pass_clear_in_advance(struct site *site);
/* As statements. */
const char *pass_start_copy(struct site *destination);
bool pass_rewrite_node(struct strbuf *out, struct node *node);

/* Stands between two paths, for a string with the text of both files. */
#define EMBED_NEXT "\"\n.incbin \""
/* Defines `name` as a string with the text of a file. */
#define EMBED_FILE(name, path)                                                              \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char(name)[] __attribute__((visibility("hidden")))

#endif
