#include "run/no_calls_hint.h"

#include "cli/help.h"
#include "cli/messages.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Opens the file that execvp ran. */
static int open_program(const char *program)
{
    const char *folders = getenv("PATH");
    if (strchr(program, '/'))
        return open(program, O_RDONLY | O_CLOEXEC);
    int file = -1;
    for (const char *at = folders ? folders : "/bin:/usr/bin"; at && file < 0;) {
        struct strbuf path = {0};
        int length = (int)strcspn(at, ":");
        strbuf_printf(&path, "%.*s%s%s", length, at, length ? "/" : "", program);
        if (access(strbuf_string(&path), X_OK) == 0)
            file = open(strbuf_string(&path), O_RDONLY | O_CLOEXEC);
        strbuf_free(&path);
        at = at[length] ? at + length + 1 : NULL;
    }
    return file;
}

static bool read_header(int file, ElfW(Ehdr) * header)
{
    return pread(file, header, sizeof *header, 0) == sizeof *header &&
           memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
}

static bool is_foreign(const ElfW(Ehdr) * header)
{
    ElfW(Ehdr) own;
    int self = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (self < 0)
        return false;
    bool known = read_header(self, &own);
    close(self);
    return known &&
           (own.e_ident[EI_CLASS] != header->e_ident[EI_CLASS] || own.e_machine != header->e_machine);
}

static bool is_static(int file, const ElfW(Ehdr) * header)
{
    for (unsigned i = 0; i < header->e_phnum; i++) {
        ElfW(Phdr) part;
        off_t offset = (off_t)(header->e_phoff + i * sizeof part);
        if (pread(file, &part, sizeof part, offset) != sizeof part || part.p_type == PT_INTERP)
            return false;
    }
    return true;
}

static bool gains_privileges(int file)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    return (status.st_mode & S_ISUID && status.st_uid != getuid()) ||
           (status.st_mode & S_ISGID && status.st_gid != getgid()) ||
           (getuid() != 0 && fgetxattr(file, "security.capability", NULL, 0) > 0);
}

/* Why the library cannot have been loaded into the program, or NULL. */
static const char *why_not_preloaded(const char *program)
{
    ElfW(Ehdr) header;
    const char *reason = NULL;
    int file = open_program(program);
    if (file < 0)
        return NULL;
    if (!read_header(file, &header))
        reason = NULL;
    else if (is_foreign(&header))
        reason = "is built for another processor or word size than this clblame";
    else if (is_static(file, &header))
        reason = "is linked statically, so nothing can be preloaded into it";
    else if (gains_privileges(file))
        reason = "is set-user-ID, set-group-ID or has capabilities, so LD_PRELOAD is ignored";
    close(file);
    return reason;
}

static void print_reason(const char *reason)
{
    help_print_item(stderr, "  -", 4, reason);
}

void no_calls_hint_print(const char *program, bool failed)
{
    const char *reason = why_not_preloaded(program);
    if (reason) {
        message_print("no OpenCL call was seen: %s %s", program, reason);
        return;
    }
    message_print("no OpenCL call was seen. The likely reasons:");
    if (failed)
        print_reason("The program failed before its first call.");
    print_reason(
        "The program did not use OpenCL in this run: it may need an option for that, or have found no "
        "libOpenCL.so.");
    print_reason(
        "The work was done behind sudo, env -i, ssh, a container or mpirun on another host, which drop "
        "LD_PRELOAD. Put clblame after them, next to the program.");
    print_reason(
        "The ICD loader is linked into the program statically. If it knows layers, set OPENCL_LAYERS to "
        "the path of libclblame.so.");
}
