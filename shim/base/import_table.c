#include "base/import_table.h"

#include "base/module.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
#define JUMP_SLOT R_X86_64_JUMP_SLOT
#elif defined(__aarch64__)
#define JUMP_SLOT R_AARCH64_JUMP_SLOT
#else
#define JUMP_SLOT 0
#endif

struct request {
    const struct import_redirection *list;
    size_t count;
};

struct imports {
    const Elf64_Rela *relocations;
    size_t bytes;
    const Elf64_Sym *symbols;
    const char *names;
    uintptr_t read_only_start, read_only_end; /* what the linker protected once it had filled it in */
};

/* glibc has added the module's bias to these addresses. */
static void read_dynamic(struct imports *imports, const ElfW(Dyn) * entry)
{
    for (; entry->d_tag != DT_NULL; entry++) {
        const void *address = (const void *)entry->d_un.d_ptr;
        if (entry->d_tag == DT_JMPREL)
            imports->relocations = address;
        else if (entry->d_tag == DT_PLTRELSZ)
            imports->bytes = entry->d_un.d_val;
        else if (entry->d_tag == DT_SYMTAB)
            imports->symbols = address;
        else if (entry->d_tag == DT_STRTAB)
            imports->names = address;
    }
}

static struct imports imports_of(const struct dl_phdr_info *module)
{
    struct imports imports = {0};
    for (const ElfW(Phdr) *header = module->dlpi_phdr; header < module->dlpi_phdr + module->dlpi_phnum;
         header++) {
        uintptr_t start = module->dlpi_addr + header->p_vaddr;
        if (header->p_type == PT_LOAD && (uintptr_t)imports_of - start < header->p_memsz)
            return (struct imports){0};
        if (header->p_type == PT_DYNAMIC && header->p_flags & PF_W)
            read_dynamic(&imports, (const ElfW(Dyn) *)start);
        if (header->p_type == PT_GNU_RELRO) {
            imports.read_only_start = start & -(uintptr_t)getpagesize();
            imports.read_only_end = (start + header->p_memsz) & -(uintptr_t)getpagesize();
        }
    }
    return imports;
}

static void store(const struct imports *imports, uintptr_t slot, void *function)
{
    void *page = (void *)(slot & -(uintptr_t)getpagesize());
    bool is_protected = slot >= imports->read_only_start && slot < imports->read_only_end;
    if (is_protected && mprotect(page, 1, PROT_READ | PROT_WRITE) != 0)
        return;
    __atomic_store_n((void **)slot, function, __ATOMIC_RELEASE);
    if (is_protected)
        mprotect(page, 1, PROT_READ);
}

static int redirect_in(struct dl_phdr_info *module, size_t size, void *closure)
{
    (void)size;
    const struct request *request = closure;
    struct imports imports = imports_of(module);
    for (size_t i = 0; imports.relocations && i < imports.bytes / sizeof *imports.relocations; i++) {
        const Elf64_Rela *relocation = &imports.relocations[i];
        const Elf64_Sym *symbol = &imports.symbols[ELF64_R_SYM(relocation->r_info)];
        /* A symbol with a value is defined here, or this slot is what its address leads to. */
        if (ELF64_R_TYPE(relocation->r_info) != JUMP_SLOT || symbol->st_value)
            continue;
        for (const struct import_redirection *one = request->list; one < request->list + request->count;
             one++)
            if (*one->original && strcmp(imports.names + symbol->st_name, one->name) == 0)
                store(&imports, module->dlpi_addr + relocation->r_offset, one->replacement);
    }
    return 0;
}

void import_table_redirect(const struct import_redirection *list, size_t count)
{
    if (!JUMP_SLOT)
        return;
    for (size_t i = 0; i < count; i++)
        *list[i].original = module_symbol(RTLD_DEFAULT, list[i].name);
    dl_iterate_phdr(redirect_in, &(struct request){list, count});
}
