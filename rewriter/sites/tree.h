/* The syntax tree that libclang makes of the preprocessed tokens, copied into nodes that know their parent
 * and their range of tokens. The tokens also give the operators, which libclang before 17 does not. */
#ifndef REWRITER_SITES_TREE_H
#define REWRITER_SITES_TREE_H

#include "rewriter/preprocess/lexer.h"

#include <clang-c/Index.h>
#include <stdint.h>

/* The name under which the tokens are handed to libclang. */
#define TREE_FILE_NAME "program.cl"

/* For index_source.c. Each has a bit for each parameter of a kernel. */
struct buffer_set {
    uint64_t pointed_to, read_from;
};

struct node {
    CXCursor cursor;
    enum CXCursorKind kind;
    CXType type; /* canonical */
    size_t first, last;
    struct node *parent, **children;
    size_t count;

    size_t alias_class;             /* plus one; see aliases.h */
    unsigned char order;            /* see passes/race_order.h */
    void *plan;                     /* see passes/meetings.h */
    const struct node *gathered_by; /* of a jump: the outermost statement at whose end it stops on its way */

    /* Of a declaration. What is true of a function is kept in its first declaration. */
    size_t name;
    bool address_taken, is_kernel, is_called, is_needed, synchronizes;
    bool is_changed; /* something assigns to the variable, a field or a lane, or takes its address */
    struct buffer_set buffers;
    bool sees_local_addresses; /* see emit/traits.c */
    struct node *definition;
    unsigned object;     /* its id, once it has one */
    const char *renamed; /* what to write in place of its name, or of a whole call */

    /* Of an expression or statement. */
    const char *origin;              /* see emit/provenance.h */
    const char *likely_origin;       /* if the origin depends on the value */
    const char *copied_to;           /* a variable that is to get its value too */
    const struct node *earlier_exit; /* for guard.c; of a block, its last */
    bool has_linked_exits;
    bool follows_join; /* see emit/joins.h */
    bool stays_rolled; /* of a loop, against its pragma; see weight.h */
    size_t first_site; /* its position in the list plus one, see sites.h */

    /* For passes/bitmaps.h and passes/taint.h. The strings are OpenCL C. */
    bool needs_memory, is_tainted;
    const char *bitmap, *taint, *passed_taint, *true_lanes;
};

/* Valid once tree_build() has run. */
extern struct tokens tree_tokens;

/* offsets[i] is where token i stands in the text that was parsed. */
struct node *tree_build(CXTranslationUnit unit, struct tokens tokens, const size_t *offsets);
size_t tree_token_at(struct tokens tokens, const size_t *offsets, CXSourceLocation location);

const char *tree_text(size_t token);
struct tokens tree_tokens_of(const struct node *node);
/* The token that closes the parenthesis at open. */
size_t tree_closing(size_t open);
struct node *tree_last_child(const struct node *node);

/* Whether a semicolon behind a statement's range still belongs to it. */
bool tree_ends_before_semicolon(const struct node *statement);
/* "do { } while (0)" is none. */
bool tree_is_loop(const struct node *node);
/* The function, loop or switch that a return, break, continue or case would refer to, in the place of node.
 */
const struct node *tree_jump_target(const struct node *node, enum CXCursorKind jump);
/* Whether node calls get_global_id or its like. */
bool tree_is_work_item_call(const struct node *node);
bool tree_is_implicit_cast(const struct node *node);
/* Down through parentheses and implicit casts. */
struct node *tree_strip(const struct node *node);
/* Up through parentheses. */
struct node *tree_with_parentheses(const struct node *node);
/* The token of a unary or binary operator. */
size_t tree_operator_token(const struct node *node);
/* Whether node is an operator among the space-separated marks. Assignments count as binary. */
bool tree_is_unary(const struct node *node, const char *marks);
bool tree_is_binary(const struct node *node, const char *marks);
/* Whether nothing uses the value of an expression. In doubt, false. */
bool tree_is_discarded(const struct node *node);
/* The operand that node assigns to, increments or decrements; or NULL. */
struct node *tree_changed_by(const struct node *node);

/* The variable, or the first declaration of the function, that a name or call refers to. NULL for what the
 * program has not declared. */
struct node *tree_declaration(const struct node *node);
int tree_parameter_position(const struct node *parameter);
struct node *tree_initializer(const struct node *variable);
bool tree_constant(const struct node *node, long long *value);

#endif
