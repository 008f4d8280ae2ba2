/* Puts quotes, control characters, format directives and bytes that are not UTF-8 into a report. */
#include "helper.h"

#include <string.h>

static void ask_for(const char *name);

int main(int argc, char **argv)
{
    probe_start(argc, argv, "strange long");
    static char long_name[20000];
    memset(long_name, 'k', sizeof long_name - 1);
    ask_for(probe_is("long") ? long_name : "a\"b\\c\nerror[forged]: \x1b[2J%s%n\xff\xc3");
    return helper_end();
}

#line 500 "odd \"folder\"/na\303\257ve\\%s.c"
static void ask_for(const char *name)
{
    cl_program program = probe_program("kernel void plain(void) {}", NULL);
    helper_print("created", clCreateKernel(program, name, NULL) != NULL);
}
