#include "base/module.h"

#include "base/host_memory.h"
#include "base/process_copy.h"
#include "common/hash_map.h"
#include "common/heap.h"
#include "common/intern.h"
#include "common/path.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

static const struct module *_Atomic modules;
static struct hash_map runtime_paths;

struct search {
    uintptr_t address;
    struct module found;
};

static int match_object(struct dl_phdr_info *object, size_t size, void *closure)
{
    (void)size;
    struct search *search = closure;
    uintptr_t start = UINTPTR_MAX, end = 0;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        uintptr_t from = object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_LOAD && from < start)
            start = from;
        if (part->p_type == PT_LOAD && from + part->p_memsz > end)
            end = from + part->p_memsz;
    }
    if (search->address < start || search->address >= end)
        return 0;
    search->found = (struct module){start, end, object->dlpi_addr, .handle = intern(object->dlpi_name)};
    return 1;
}

/* The linker's name may be relative to a folder that the program has left; the kernel's is not. */
static bool match_mapping(const struct mapping *mapping, void *closure)
{
    struct module *module = closure;
    if (mapping->end <= module->start)
        return true;
    if (*mapping->path)
        module->path = intern(mapping->path);
    return false;
}

/* In a copy of the process the linker's lock may be held for ever, and nothing can change its list. */
static bool search_without_lock(struct search *search)
{
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
        struct dl_phdr_info object = {map->l_addr, map->l_name};
        ElfW(Ehdr) header;
        if (map == _r_debug.r_map) {
            object.dlpi_phdr = (const void *)getauxval(AT_PHDR);
            object.dlpi_phnum = getauxval(AT_PHNUM);
        } else if (host_memory_read(&header, (const void *)map->l_addr, sizeof header) &&
                   memcmp(header.e_ident, ELFMAG, SELFMAG) == 0) {
            object.dlpi_phdr = (const void *)(map->l_addr + header.e_phoff);
            object.dlpi_phnum = header.e_phnum;
        }
        if (match_object(&object, sizeof object, search))
            return true;
    }
    return false;
}

const struct module *module_at(const void *address)
{
    struct search search = {.address = (uintptr_t)address};
    if (!(process_copy_is_this ? search_without_lock(&search) : dl_iterate_phdr(match_object, &search)))
        return NULL;
    for (const struct module *known = modules; known; known = known->next)
        if (known->start == search.found.start && known->handle == search.found.handle)
            return known;

    struct module *module = heap_alloc(sizeof *module);
    if (!module)
        return NULL;
    *module = search.found;
    module->path = module->handle;
    if (module->path[0] != '/')
        host_memory_each_mapping(match_mapping, module);
    module->name = path_last_part(module->path);
    module->next = modules;
    while (!atomic_compare_exchange_weak(&modules, &module->next, module))
        continue;
    return module;
}

void module_mark_runtime(const void *address)
{
    const struct module *module = module_at(address);
    if (module && *module->handle)
        hash_map_put(&runtime_paths, (uintptr_t)module->path, (void *)module);
}

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(name, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

bool module_is_runtime(const struct module *module)
{
    /* Drivers have more libraries than the one that the dispatch table points into. */
    static const char *const workers[] = {"libpocl", "libcpu_device",  "libtask_executor", "libintelocl",
                                          "pipe_",   "libhsa-runtime", "libnvidia-opencl", NULL};
    return module &&
           (hash_map_get(&runtime_paths, (uintptr_t)module->path) || starts_with_any(module->name, workers));
}

bool module_is_own(const struct module *module)
{
    return module && (uintptr_t)&modules >= module->start && (uintptr_t)&modules < module->end &&
           *module->handle;
}

bool module_is_system(const struct module *module)
{
    static const char *const names[] = {"libc.so",  "libc-2",     "libm.so",  "libpthread", "ld-linux",
                                        "libgcc_s", "linux-vdso", "libasan.", "libtsan.",   NULL};
    return module && starts_with_any(module->name, names);
}

/* Sanitizers call dlsym while they start, before instrumented code can run. */
__attribute__((no_sanitize("address", "thread", "undefined"))) void *module_real_dlsym(void)
{
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27",
                                           "GLIBC_2.4",  "GLIBC_2.3",   "GLIBC_2.2",  "GLIBC_2.0"};
    static void *volatile real;
    for (size_t i = 0; !real && i < COUNT_OF(versions); i++)
        real = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return real;
}

void *module_symbol(void *handle, const char *name)
{
    void *(*real)(void *, const char *) = (void *(*)(void *, const char *))module_real_dlsym();
    /* No tail call: RTLD_NEXT must see this library as the caller. */
    void *volatile address = real(handle, name);
    return address;
}
