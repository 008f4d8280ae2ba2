/* The text and the arguments that libclang gets. */
#include "rewriter/sites/parse.h"

#include "rewriter/preprocess/driver_macros.h"
#include "rewriter/reply.h"
#include "rewriter/sites/builtin_names.h"
#include "rewriter/support.h"

#include <string.h>

struct dialect {
    const char *standard;
    bool without_generic;
    bool with_all_builtins; /* declared from the start, and not as they are first used */
};

struct text {
    struct tokens tokens;
    struct strbuf buffer;
    size_t *offsets;
};

/* The type in a name such as as_float4, or NULL. */
static const char *reinterpreted_type(const char *name)
{
    if (!starts_with(name, "as_"))
        return NULL;
    const char *type = name + strlen("as_");
    int length = (int)strcspn(type, "0123456789");
    bool is_type =
        is_one_of(format("%.*s", length, type), "char uchar short ushort int uint long ulong half float "
                                                "double size_t ptrdiff_t intptr_t uintptr_t");
    return is_type && (!type[length] || is_one_of(type + length, "2 3 4 8 16")) ? type : NULL;
}

static bool matters_to_parser(const char *directive)
{
    return starts_with(directive, "#pragma OPENCL EXTENSION") || starts_with(directive, "#pragma pack");
}

/* clang's as_type functions are macros, inside which the ranges of expressions blur. So they are spelled out.
 */
static struct text spell(struct tokens tokens)
{
    struct text text = {.tokens = tokens, .offsets = allocate(tokens.count * sizeof *text.offsets)};
    const char **closes_with = allocate((tokens.count + 1) * sizeof *closes_with), *type = NULL;
    size_t depth = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        const struct token *token = &tokens.items[i];
        const char *spelling = token->word->text;
        if (token_is(token, "("))
            closes_with[depth++] = type;
        if (token_is(token, ")") && depth && closes_with[--depth])
            spelling = format(", %s)", closes_with[depth]);
        type = i + 1 < tokens.count && token_is(token + 1, "(") ? reinterpreted_type(spelling) : NULL;
        if (type)
            spelling = "__builtin_astype";
        if (token->kind == TOKEN_DIRECTIVE && !matters_to_parser(spelling))
            spelling = "";
        text.offsets[i] = text.buffer.length;
        strbuf_append(&text.buffer, spelling, strlen(spelling));
        strbuf_append(&text.buffer, "\n", 1);
    }
    return text;
}

static const char *first_error(CXTranslationUnit unit, const struct text *text)
{
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
            continue;
        const char *message = clang_getCString(clang_getDiagnosticSpelling(diagnostic));
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        CXFile file;
        clang_getFileLocation(location, &file, NULL, NULL, NULL);
        if (!file || text->tokens.count == 0)
            return message;
        const struct place *place =
            text->tokens.items[tree_token_at(text->tokens, text->offsets, location)].place;
        return format("%s:%d: %s", place->file, place->line, message);
    }
    return NULL;
}

static CXTranslationUnit parse_as(const struct text *text, struct dialect dialect, int address_bits)
{
    const char *arguments[] = {
        "-xcl",
        address_bits == 32 ? "--target=spir" : "--target=spir64",
        format("-cl-std=%s", dialect.standard),
        format("-resource-dir=%s", CLANG_RESOURCE_FOLDER),
        format("-isystem%s/include", CLANG_RESOURCE_FOLDER),
        "-Wno-everything",
        "-fbracket-depth=1024",
        /* So that uses outside conditions parse. The twin gets the driver's values. */
        "-D__OPENCL_VERSION__=300",
        "-D__IMAGE_SUPPORT__=1",
        "-Xclang",
        dialect.without_generic
            ? "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue"
            : "-cl-ext=+all",
        "-cl-no-stdinc",
        ("-include" BUILTIN_NAMES_HEADER),
    };
    int count = (int)COUNT_OF(arguments) - (dialect.with_all_builtins ? 0 : 2);
    struct CXUnsavedFile file = {TREE_FILE_NAME, strbuf_string(&text->buffer), text->buffer.length};
    CXTranslationUnit unit;
    enum CXErrorCode error = clang_parseTranslationUnit2(clang_createIndex(0, 0), TREE_FILE_NAME, arguments,
                                                         count, &file, 1, 0, &unit);
    if (error != CXError_Success)
        refuse("libclang failed with error %d", error);
    return unit;
}

static enum CXChildVisitResult find_builtin_name(CXCursor cursor, CXCursor parent, CXClientData found)
{
    (void)parent;
    *(bool *)found = clang_getCursorKind(cursor) == CXCursor_FunctionDecl &&
                     clang_Location_isFromMainFile(clang_getCursorLocation(cursor)) &&
                     builtin_names_has(clang_getCString(clang_getCursorSpelling(cursor)));
    return *(bool *)found ? CXChildVisit_Break : CXChildVisit_Continue;
}

/* libclang declares a built-in function only if a name is not found, so a program's overload of one hides all
 * the others. A few drivers do the same, and show it by having clang's short header alone. */
static bool hides_builtins(CXTranslationUnit unit)
{
    bool found = false;
    clang_visitChildren(clang_getTranslationUnitCursor(unit), find_builtin_name, &found);
    if (!found)
        return false;
    bool has_short = driver_macros_value("defined(_OPENCL_BASE_H_)");
    bool has_long = driver_macros_value("defined(_OPENCL_H_)");
    driver_macros_ask_pending();
    return has_long || !has_short;
}

static size_t choose_dialects(const char *standard, struct dialect dialects[static 3])
{
    if (!standard) {
        /* The specification's default is 1.x, but PoCL and NVIDIA take 3.0. */
        dialects[0] = (struct dialect){"CL1.2", false};
        dialects[1] = (struct dialect){"CL3.0", true};
        dialects[2] = (struct dialect){"CL3.0", false};
        return 3;
    }
    if (strstr(standard, "++"))
        refuse("it is C++ for OpenCL");
    if (!strstr(standard, "3.")) {
        dialects[0] = (struct dialect){strstr(standard, "2.") ? "CL2.0" : "CL1.2", false};
        return 1;
    }
    /* NVIDIA takes generic pointers without defining the macro. */
    dialects[0] =
        (struct dialect){"CL3.0", !driver_macros_value("defined(__opencl_c_generic_address_space)")};
    dialects[1] = (struct dialect){"CL3.0", false};
    return 2;
}

struct node *parse(const struct request *request, struct tokens tokens)
{
    struct dialect dialects[3];
    size_t count = choose_dialects(request->standard, dialects);
    driver_macros_ask_pending();

    struct text text = spell(tokens);
    const char *reported = NULL;
    for (size_t i = 0; i < count; i++) {
        CXTranslationUnit unit = parse_as(&text, dialects[i], request->address_bits);
        if (hides_builtins(unit)) {
            clang_disposeTranslationUnit(unit);
            dialects[i].with_all_builtins = true;
            unit = parse_as(&text, dialects[i], request->address_bits);
        }
        const char *error = first_error(unit, &text);
        if (!error)
            return tree_build(unit, tokens, text.offsets);
        reported = reported ? reported : error;
        clang_disposeTranslationUnit(unit);
    }
    refuse("libclang cannot parse it: %s", reported);
}
