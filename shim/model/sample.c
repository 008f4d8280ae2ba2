#include "model/sample.h"

#include "base/host_memory.h"

enum { SPOTS = 8, WORDS = 8, FEWEST_NUMBERS = 6, FEWEST_EXTREMES = 2 };
/* As floats, the numbers within this are denormal or NaN. */
enum { LARGEST_INTEGER = (1 << 23) - 1 };

union spot {
    int32_t integers[WORDS];
    double doubles[WORDS / 2];
};

struct tally {
    bool may_be_integers, may_be_doubles;
    unsigned empty_spots, positive_integers;
    unsigned doubles, round_doubles, huge_halves, tiny_halves;
    int32_t integer;
    double real;
};

static void count_integers(struct tally *tally, const union spot *spot)
{
    bool is_empty = true;
    for (int i = 0; i < WORDS; i++) {
        int32_t word = spot->integers[i];
        tally->may_be_integers &= word <= LARGEST_INTEGER && word >= -LARGEST_INTEGER / 2;
        tally->positive_integers += word > 0;
        tally->integer = word > 0 && tally->integer < 2 ? word : tally->integer;
        is_empty &= !word;
    }
    tally->empty_spots += is_empty;
}

/* Only bits are compared, since the program may trap on floating-point exceptions. */
static void count_doubles(struct tally *tally, const union spot *spot)
{
    for (int i = 0; i < WORDS; i += 2) {
        uint32_t low = spot->integers[i], high = spot->integers[i + 1];
        if (!low && !(high << 1))
            continue;
        int exponent = (int)(high >> 20 & 0x7ff) - 1023, low_exponent = (int)(low >> 23 & 0xff) - 127;
        tally->may_be_doubles &= exponent >= -40 && exponent <= 40;
        tally->doubles++;
        tally->round_doubles += !low;
        tally->huge_halves += low_exponent > 40;
        tally->tiny_halves += low_exponent > -127 && low_exponent < -40;
        tally->real = spot->doubles[i / 2];
    }
}

struct sample sample_take(const void *host, uint64_t size)
{
    union spot spot;
    struct tally tally = {true, true};
    uint64_t blocks = size / sizeof spot, spots = blocks < SPOTS ? blocks : SPOTS;
    for (uint64_t i = 0; i < spots && (tally.may_be_integers || tally.may_be_doubles); i++) {
        uint64_t block = i ? i * (blocks - 1) / (spots - 1) : 0;
        if (!host_memory_read(&spot, (const char *)host + block * sizeof spot, sizeof spot))
            return (struct sample){0};
        count_integers(&tally, &spot);
        count_doubles(&tally, &spot);
    }
    /* The tails of a curve have denormal numbers too, but hardly at half of the spots. */
    if (tally.may_be_integers && tally.positive_integers >= FEWEST_NUMBERS && 2 * tally.empty_spots <= spots)
        return (struct sample){SAMPLE_INTEGERS, tally.integer};
    if (!tally.may_be_doubles || tally.doubles < FEWEST_NUMBERS)
        return (struct sample){0};
    bool is_wild = tally.huge_halves >= FEWEST_EXTREMES && tally.tiny_halves >= FEWEST_EXTREMES;
    return (struct sample){is_wild                                ? SAMPLE_DOUBLES
                           : tally.round_doubles == tally.doubles ? SAMPLE_ROUND_DOUBLES
                                                                  : SAMPLE_ANYTHING,
                           tally.real};
}
