#include "stack/debuginfo.h"

#include "common/intern.h"
#include "common/lock.h"
#include "common/strbuf.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* clang-format off */
#define LIBDW_FUNCTIONS(F) \
    F(dwfl_begin) F(dwfl_end) F(dwfl_report_elf) F(dwfl_report_end) F(dwfl_build_id_find_debuginfo) \
    F(dwfl_module_addrname) F(dwfl_module_addrdie) F(dwfl_module_nextcu) F(dwarf_haspc) F(dwarf_getsrc_die) \
    F(dwarf_lineno) F(dwarf_linesrc) F(dwarf_child) F(dwarf_siblingof) F(dwarf_tag) F(dwarf_attr_integrate) \
    F(dwarf_formstring) F(dwarf_formudata) F(dwarf_getsrcfiles) F(dwarf_filesrc) \
    F(dwfl_module_build_id) F(dwelf_elf_gnu_build_id) F(elf_begin) F(elf_end) F(elf_rawfile)
/* clang-format on */

static struct libdw {
#define MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    LIBDW_FUNCTIONS(MEMBER)
    unsigned long (*crc32_z)(unsigned long, const unsigned char *, size_t);
    char *(*demangle)(const char *, char *, size_t *, int *);
} dw;
static atomic_bool tried, loaded;

enum { DEEPEST_SCOPE = 64 };

void debuginfo_load(void)
{
    static struct lock lock;
    if (tried)
        return;
    struct libdw found = {0};
    void *library = dlopen("libdw.so.1", RTLD_LAZY | RTLD_LOCAL);
    bool whole = library;
#define LOAD(name) whole = whole && (found.name = module_symbol(library, #name));
    LIBDW_FUNCTIONS(LOAD)
    /* libdw brings zlib with it. */
    found.crc32_z = library ? module_symbol(library, "crc32_z") : NULL;
    /* A process with C++ frames has a C++ runtime, though perhaps not in the global scope. */
    void *runtime = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
    found.demangle = module_symbol(runtime ? runtime : RTLD_DEFAULT, "__cxa_demangle");
    if (!found.demangle && (runtime = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL)))
        found.demangle = module_symbol(runtime, "__cxa_demangle");
    lock_take(&lock);
    if (!tried && whole) {
        dw = found;
        loaded = true;
    }
    tried = true;
    lock_drop(&lock);
}

/* A file left over from another build would give wrong lines. Build ids decide where both files have one,
 * since tools that compress debug files do not always mend the checksum. */
static bool belongs_to(Dwfl_Module *file, int descriptor, GElf_Word checksum)
{
    const unsigned char *wanted;
    const void *found;
    size_t size;
    Elf *elf = dw.elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    if (!elf)
        return false;
    ssize_t wanted_size = dw.dwfl_module_build_id(file, &wanted, &(GElf_Addr){0});
    ssize_t found_size = dw.dwelf_elf_gnu_build_id(elf, &found);
    bool belongs;
    if (wanted_size > 0 && found_size > 0) {
        belongs = wanted_size == found_size && memcmp(wanted, found, found_size) == 0;
    } else {
        const unsigned char *bytes = (const unsigned char *)dw.elf_rawfile(elf, &size);
        belongs = bytes && dw.crc32_z && dw.crc32_z(0, bytes, size) == checksum;
    }
    dw.elf_end(elf);
    return belongs;
}

/* dwfl_standard_find_debuginfo would do this too, but it loads libcurl and may ask servers. */
static int find_debug_file(Dwfl_Module *file, void **data, const char *name, Dwarf_Addr base,
                           const char *path, const char *link, GElf_Word checksum, char **found)
{
    int descriptor = dw.dwfl_build_id_find_debuginfo(file, data, name, base, path, link, checksum, found);
    const char *slash = path && link ? strrchr(path, '/') : NULL;
    for (int hidden = 0; descriptor < 0 && slash && hidden < 2; hidden++) {
        struct strbuf beside = {0};
        strbuf_printf(&beside, "%.*s/%s%s", (int)(slash - path), path, hidden ? ".debug/" : "", link);
        if (strcmp(strbuf_string(&beside), path) != 0)
            descriptor = open(strbuf_string(&beside), O_RDONLY | O_CLOEXEC);
        strbuf_free(&beside);
        if (descriptor >= 0 && !belongs_to(file, descriptor, checksum)) {
            close(descriptor);
            descriptor = -1;
        }
    }
    return descriptor;
}

void debuginfo_close(struct debuginfo *reader)
{
    if (reader->session)
        dw.dwfl_end(reader->session);
    *reader = (struct debuginfo){0};
}

static void open_module(struct debuginfo *reader, const struct module *module)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debug_file};
    debuginfo_close(reader);
    reader->module = module;
    int descriptor = open(module->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    reader->session = dw.dwfl_begin(&callbacks);
    if (reader->session) {
        reader->file = dw.dwfl_report_elf(reader->session, module->name, module->path, descriptor, 0, true);
        dw.dwfl_report_end(reader->session, NULL, NULL);
    }
    if (!reader->file)
        close(descriptor);
}

static const char *readable_name(const char *name)
{
    int status;
    bool mangled = name && dw.demangle && strncmp(name, "_Z", 2) == 0;
    char *demangled = mangled ? dw.demangle(name, NULL, NULL, &status) : NULL;
    const char *kept = intern(demangled ? demangled : name);
    free(demangled);
    return kept;
}

static const char *string_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dw.dwarf_formstring(dw.dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dw.dwarf_formudata(dw.dwarf_attr_integrate(die, name, &attribute), &value);
    return value;
}

static const char *full_path(Dwarf_Die *unit, const char *file)
{
    const char *folder = string_of(unit, DW_AT_comp_dir);
    if (!file || file[0] == '/' || !folder || folder[0] != '/')
        return intern(file);
    struct strbuf path = {0};
    strbuf_printf(&path, "%s/%s", folder, file);
    const char *kept = intern(path.cut ? file : strbuf_string(&path));
    strbuf_free(&path);
    return kept;
}

/* clang writes no address index, so the units may have to be searched. */
static Dwarf_Die *unit_at(Dwfl_Module *file, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dw.dwfl_module_addrdie(file, address, bias);
    if (unit && dw.dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    for (unit = NULL; (unit = dw.dwfl_module_nextcu(file, unit, bias));)
        if (dw.dwarf_haspc(unit, address - *bias) > 0)
            break;
    return unit;
}

/* Collects the function and inlined calls around an address, outermost first. A lambda's code is
 * described inside a function that does not hold its address, so such functions are searched too. */
static unsigned find_scopes(Dwarf_Die *parent, Dwarf_Addr address, Dwarf_Die *scopes, unsigned depth)
{
    Dwarf_Die die;
    if (depth == DEEPEST_SCOPE || dw.dwarf_child(parent, &die) != 0)
        return 0;
    do {
        int tag = dw.dwarf_tag(&die);
        bool function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        if (function && dw.dwarf_haspc(&die, address) > 0) {
            scopes[0] = die;
            return 1 + find_scopes(&die, address, scopes + 1, depth + 1);
        }
        unsigned count = find_scopes(&die, address, scopes, depth + 1);
        if (count)
            return count;
    } while (dw.dwarf_siblingof(&die, &die) == 0);
    return 0;
}

static unsigned add_inlined(Dwarf_Die *unit, Dwarf_Addr address, struct frame *frames, unsigned most)
{
    Dwarf_Die scopes[DEEPEST_SCOPE];
    Dwarf_Files *files = NULL;
    const char *symbol = frames[0].function;
    unsigned count = 0;
    dw.dwarf_getsrcfiles(unit, &files, NULL);
    for (unsigned left = find_scopes(unit, address, scopes, 0); left-- > 0 && count < most; count++) {
        Dwarf_Die *scope = &scopes[left];
        const char *name = string_of(scope, DW_AT_linkage_name);
        if (!name && left == 0 && symbol && strchr(symbol, '('))
            name = symbol;
        frames[count].function = readable_name(name ? name : string_of(scope, DW_AT_name));
        if (left == 0 || count + 1 == most)
            continue;
        const char *file = dw.dwarf_filesrc(files, number_of(scope, DW_AT_call_file), NULL, NULL);
        frames[count + 1] =
            (struct frame){.file = full_path(unit, file), .line = (int)number_of(scope, DW_AT_call_line)};
    }
    return count ? count : 1;
}

unsigned debuginfo_resolve(struct debuginfo *reader, const struct module *module, uintptr_t address,
                           struct frame *frames, unsigned most)
{
    if (!loaded)
        return 0;
    if (reader->module != module)
        open_module(reader, module);
    if (!reader->file)
        return 0;
    frames[0] = (struct frame){.function = readable_name(dw.dwfl_module_addrname(reader->file, address))};
    Dwarf_Addr bias;
    Dwarf_Die *unit = unit_at(reader->file, address, &bias);
    Dwarf_Line *line = unit ? dw.dwarf_getsrc_die(unit, address - bias) : NULL;
    if (!line)
        return 1;
    frames[0].file = full_path(unit, dw.dwarf_linesrc(line, NULL, NULL));
    dw.dwarf_lineno(line, &frames[0].line);
    return add_inlined(unit, address - bias, frames, most);
}
