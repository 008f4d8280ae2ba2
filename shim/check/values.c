/* Values that a driver lets through: integers for floating-point parameters and the reverse, and those of the
 * wrong size for a type of the program's own. */
#include "check/checks.h"

#include "check/misfit.h"

#include <inttypes.h>
#include <stdlib.h>

/* Below this, a float's bits are those of a denormal number, or of a NaN that no arithmetic gives. */
#define SMALL_INTEGER (INT64_C(1) << 21)

struct lane {
    int64_t integer;
    double real;
};

static struct lane lane_at(const struct outline_parameter *parameter, const struct argument *argument,
                           size_t index)
{
    union {
        int32_t narrow;
        int64_t wide;
        float single;
        double twice;
    } bits;
    if (parameter->lane_bytes == sizeof bits) {
        memcpy(&bits, argument->start + index * sizeof bits, sizeof bits);
        return (struct lane){bits.wide, bits.twice};
    }
    memcpy(&bits, argument->start + index * sizeof bits.single, sizeof bits.single);
    return (struct lane){bits.narrow, bits.single};
}

static bool has_few_digits(double real, int digits, bool is_single)
{
    double rounded = strtod(phrase_printf("%.*e", digits - 1, real).string, NULL);
    return (is_single ? (float)rounded : rounded) == real;
}

/* A denormal number such as 1e-40 may be meant. */
static bool seems_integer(const struct outline_parameter *parameter, struct lane lane)
{
    bool is_single = parameter->lane_bytes == sizeof(float);
    int64_t most = is_single ? SMALL_INTEGER : UINT32_MAX;
    return lane.integer >= -most && lane.integer <= most &&
           !(lane.integer > 5000 && has_few_digits(lane.real, 1, is_single));
}

/* Such as 1920 * 1080. */
static bool is_round_count(struct lane lane, bool is_single)
{
    return lane.real == (double)(int32_t)lane.real &&
           lane.integer % (INT64_C(1) << (is_single ? 12 : 24)) == 0;
}

/* Hardly any random pattern passes. Powers of two and of ten are as likely to be meant as integers. */
static bool seems_float(const struct outline_parameter *parameter, struct lane lane)
{
    double magnitude = lane.real < 0 && !parameter->is_unsigned ? -lane.real : lane.real;
    uint64_t absolute = lane.integer < 0 ? -(uint64_t)lane.integer : (uint64_t)lane.integer;
    bool is_single = parameter->lane_bytes == sizeof(float);
    return magnitude >= 1e-5 && magnitude <= 1e7 && absolute & (absolute - 1) && absolute % 100000 &&
           (is_round_count(lane, is_single) || has_few_digits(lane.real, 4, is_single));
}

/* Whether all the lanes that were kept are 0 or of the other kind, with one of those in *odd. */
static bool is_of_other_kind(const struct outline_parameter *parameter, const struct argument *argument,
                             struct lane *odd)
{
    *odd = (struct lane){0};
    for (size_t i = 0; i < parameter->lanes && i * parameter->lane_bytes < sizeof argument->start; i++) {
        struct lane lane = lane_at(parameter, argument, i);
        if (lane.integer && !odd->integer)
            *odd = lane;
        if (lane.integer && !(parameter->is_float ? seems_integer : seems_float)(parameter, lane))
            return false;
    }
    return true;
}

static void raise_number(struct checker *checker, const struct launch *launch, unsigned index,
                         struct lane odd)
{
    const struct signature *signature = launch->kernel->signature;
    const struct outline_parameter *parameter = &launch->facts->outline->at[index];
    struct finding *finding = checker_raise(
        checker, (struct violation){RULE_KERNEL_ARG, SEVERITY_WARNING,
                                    .culprit = checker_argument_site(launch, index), .variant = index});
    if (!finding)
        return;
    struct phrase integer = phrase_printf("%" PRId64, odd.integer), real = phrase_printf("%g", odd.real);
    finding_say(
        finding,
        "%s of kernel \"%s\" is of type %s, but seems to have been given the %s %s, which it reads as %s",
        signature_label(signature, index).string, signature->name, signature->at[index].type,
        parameter->is_float ? "integer" : "floating-point number",
        parameter->is_float ? integer.string : real.string,
        parameter->is_float ? real.string : integer.string);
    finding_relate(finding, "launched", finding_launch_site(launch));
    finding_next(
        finding,
        "pass a variable of the parameter's type: clSetKernelArg copies bytes, and converts nothing");
}

/* A float that shrinks from launch to launch ends up denormal, and so is judged by where it comes from. */
static bool check_float(struct checker *checker, const struct launch *launch, unsigned index)
{
    struct outline *outline = launch->facts->outline;
    struct outline_parameter *parameter = &outline->at[index];
    const struct argument *argument = &launch->arguments[index];
    struct lane odd;
    if (!is_of_other_kind(parameter, argument, &odd)) {
        atomic_store_explicit(&parameter->plausible_from, argument->stack, memory_order_relaxed);
        return true;
    }
    if (!odd.integer)
        return true;
    if (!outline->was_asked)
        return false;
    const struct outline_details *details = outline->details;
    if (!details || (!details->kernel.reinterprets && details->at[index].uses & USE_NAMED))
        raise_number(checker, launch, index, odd);
    return true;
}

/* One of many seeds or hashes will look like a float, so the first that does not ends the check. */
static bool check_integer(struct checker *checker, const struct launch *launch, unsigned index)
{
    struct outline *outline = launch->facts->outline;
    struct outline_parameter *parameter = &outline->at[index];
    const struct memory_usage *usage = &launch->queue->device->usage;
    struct lane odd;
    if (!is_of_other_kind(parameter, &launch->arguments[index], &odd)) {
        if (odd.integer > 256 * SMALL_INTEGER || odd.integer < -256 * SMALL_INTEGER)
            parameter->has_arbitrary_bits = true;
        return true;
    }
    bool may_be_size = odd.integer >= 0 && (uint64_t)odd.integer <= usage->bytes + usage->host_bytes;
    if (may_be_size)
        return true;
    if (!outline->was_asked)
        return false;
    const struct outline_details *details = outline->details;
    if (details && !details->kernel.reinterprets &&
        (details->at[index].uses & (USE_AS_NUMBER | USE_AS_BITS)) == USE_AS_NUMBER)
        raise_number(checker, launch, index, odd);
    return true;
}

static bool check_own_type(struct checker *checker, const struct launch *launch, unsigned index)
{
    const struct outline *outline = launch->facts->outline;
    const struct signature *signature = launch->kernel->signature;
    if (launch->queue->device->traits->checks_struct_sizes)
        return true;
    if (!outline->was_asked)
        return false;
    const struct protocol_parameter *parameter = outline->details ? &outline->details->at[index] : NULL;
    size_t given = launch->arguments[index].size;
    if (!parameter || !parameter->size || (uint64_t)parameter->size == given)
        return true;
    struct finding *finding =
        checker_raise(checker, (struct violation){RULE_KERNEL_ARG, SEVERITY_ERROR, CL_INVALID_ARG_SIZE,
                                                  EXHAUSTS, checker_argument_site(launch, index), index});
    if (!finding)
        return true;
    finding_say(finding, "%s of kernel \"%s\" is a value of type %s, which takes %s, but was given %s",
                signature_label(signature, index).string, signature->name, signature->at[index].type,
                phrase_bytes(parameter->size).string, phrase_bytes(given).string);
    misfit_add_value(finding, parameter, given);
    finding_detail(finding, "this driver lets that through; others refuse it with CL_INVALID_ARG_SIZE");
    finding_relate(finding, "launched", finding_launch_site(launch));
    return true;
}

bool check_passed_value(struct checker *checker, const struct launch *launch, unsigned index)
{
    const struct outline_parameter *parameter = &launch->facts->outline->at[index];
    const struct argument *argument = &launch->arguments[index];
    if (argument->size != parameter->size)
        return launch->kernel->signature->at[index].size || check_own_type(checker, launch, index);
    if (parameter->lane_bytes < 4 || parameter->has_arbitrary_bits ||
        (argument->stack && parameter->plausible_from == argument->stack))
        return true;
    return parameter->is_float ? check_float(checker, launch, index) : check_integer(checker, launch, index);
}
