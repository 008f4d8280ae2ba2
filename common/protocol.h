/* How the library and the rewriter talk. A message is a run of fields, each "TAG LENGTH\nBYTES\0", so that
 * a reader can use the bytes in place as strings. The cache stores the same messages.
 *
 * Request
 *     source, options     as the program gave them
 *     mode                "build", or "compile" for a unit that will be linked with others
 *     bits                the width of the device's addresses
 *     header              NAME \n TEXT, for each embedded header
 *     answer              VALUE EXPRESSION, for each question that the driver has answered
 *
 * Reply: one of these three
 *     refusal             why there is no twin
 *     question ...        preprocessor expressions that only the driver can evaluate
 *     twin                the rewritten source, with:
 *       needs             GLOBAL_SINK LOCAL_SINK LOOKUP OPEN STATEFUL, see struct bounds_needs
 *       kernel            SITES MAKES_CALLS NAME PARAMETERS, a letter each: g(lobal), l(ocal) or v(alue)
 *       calls             the name of a kernel that is called as a function
 *       site              ALIGNMENT LINE KIND \n FILE \n TEXT \n MACRO \n GUARD; the last two may be empty
 *       object            ARGUMENT ELEMENT_SIZE LINE SPACE \n FILE \n NAME; ARGUMENT is -1 for a variable
 *       gap               something that was left unchecked, in words
 * and in each case
 *     read                HASH PATH, for each file looked for; the hash is 0 if it was not there */
#ifndef COMMON_PROTOCOL_H
#define COMMON_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The most source, with all that it includes, that is rewritten. */
#define PROTOCOL_SOURCE_LIMIT_MIB 16

struct protocol_field {
    const char *tag; /* ends at a space */
    char *value;
    size_t length;
};

/* Takes the next field from a message that has a NUL at end. False at the end, or if it is damaged. */
static inline bool protocol_next(char **at, const char *end, struct protocol_field *field)
{
    char *space = memchr(*at, ' ', end - *at);
    if (!space)
        return false;
    char *newline;
    size_t length = strtoull(space + 1, &newline, 10);
    if (*newline != '\n' || length >= (size_t)(end - newline - 1) || newline[1 + length] != '\0')
        return false;
    *field = (struct protocol_field){*at, newline + 1, length};
    *at = newline + length + 2;
    return true;
}

static inline bool protocol_is(const struct protocol_field *field, const char *tag)
{
    size_t length = strlen(tag);
    return strncmp(field->tag, tag, length) == 0 && field->tag[length] == ' ';
}

/* Never 0. It takes a word at a time, since a cached build has to hash every included file. */
static inline uint64_t protocol_hash(const char *bytes, size_t length)
{
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, length - at < sizeof word ? length - at : sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return hash ? hash : 1;
}

#endif
