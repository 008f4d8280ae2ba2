/* Runs a fuzz target without libFuzzer:  TARGET MUTATIONS FILE...
 * Each file is run as it is, and then in that many mutations, which are the same on every run. */
#include "fuzz.h"

#include "common/hash_map.h"

enum { ROOM = 8192, CHANGES_IN_A_ROW = 8 };

static size_t roll(uint64_t *dice, size_t sides)
{
    *dice = hash_mix(*dice, 1);
    return (*dice >> 24) % sides;
}

/* Returns the new size. */
static size_t mutate(char *bytes, size_t size, uint64_t *dice)
{
    static const char telling[] = "\n\r \t\"'#=:*[]<>\\0x-\xff\xef\xbb\xbf\xc2\xa0";
    if (!size)
        return 0;
    size_t at = roll(dice, size), span = 1 + roll(dice, size - at < 80 ? size - at : 80);
    switch (roll(dice, 4)) {
    case 0:
        bytes[at] = (char)roll(dice, 256);
        return size;
    case 1:
        bytes[at] = telling[roll(dice, sizeof telling - 1)];
        return size;
    case 2:
        memmove(bytes + at, bytes + at + span, size - at - span);
        return size - span;
    default:
        if (size + span > ROOM)
            return size;
        memmove(bytes + at + span, bytes + at, size - at);
        return size + span;
    }
}

/* In a block of its own, so that a sanitizer sees a read past the end. */
static void run(const char *bytes, size_t size)
{
    uint8_t *exact = malloc(size ? size : 1);
    REQUIRE(exact);
    LLVMFuzzerTestOneInput(memcpy(exact, bytes, size), size);
    free(exact);
}

int main(int argc, char **argv)
{
    REQUIRE(argc > 2);
    unsigned long mutations = strtoul(argv[1], NULL, 10), runs = 0;
    for (int i = 2; i < argc; i++) {
        struct strbuf seed = {0};
        REQUIRE(!text_file_read_raw(&seed, argv[i]) && seed.length <= ROOM);
        char bytes[ROOM];
        size_t size = 0;
        uint64_t dice = seed.length;
        run(strbuf_string(&seed), seed.length);
        for (unsigned long n = 0; n < mutations; n++, runs++) {
            if (n % CHANGES_IN_A_ROW == 0)
                memcpy(bytes, strbuf_string(&seed), size = seed.length);
            size = mutate(bytes, size, &dice);
            run(bytes, size);
        }
        strbuf_free(&seed);
    }
    printf("%d files, %lu mutations\n", argc - 2, runs);
    return 0;
}
