#include "rewriter/steps/step_list.h"

#include "rewriter/reply.h"

enum { DEEPEST_UNFLATTENED = 400 };

static struct protocol_step steps[STEPS_MOST + 1];
static const struct node *variables[STEPS_MOST_VARIABLES], *objects[STEPS_MOST_OBJECTS];
static size_t step_count, variable_count, object_count, depth;
static bool is_given_up;

void step_list_begin(void)
{
    step_count = variable_count = object_count = depth = 0;
    is_given_up = false;
}

void step_list_end(const char *kernel)
{
    steps->kernel = kernel;
    for (size_t i = 0; !is_given_up && i < step_count; i++)
        protocol_add(&reply, PROTOCOL_TYPE_step, &steps[i]);
}

void step_list_give_up(void)
{
    is_given_up = true;
}

bool step_list_is_given_up(void)
{
    return is_given_up;
}

size_t step_list_open(struct protocol_step step)
{
    is_given_up |= ++depth > DEEPEST_UNFLATTENED || step_count == STEPS_MOST;
    steps[step_count] = step;
    return is_given_up ? step_count : step_count++;
}

static bool is_sequence(const struct protocol_step *step)
{
    return step->operation == STEP_UNKNOWN || step->operation == STEP_LAST;
}

/* Most of a kernel's arithmetic is on data, and leaves nothing but its accesses. */
static size_t flatten(size_t opened)
{
    size_t kept = opened + 1;
    for (size_t at = kept; at < step_count;) {
        size_t size = steps[at].size;
        if (is_sequence(&steps[at]) || steps[at].operation == STEP_CONSTANT) {
            at++;
            continue;
        }
        memmove(&steps[kept], &steps[at], size * sizeof *steps);
        kept += size;
        at += size;
    }
    return kept;
}

void step_list_close(size_t opened)
{
    depth--;
    if (!is_given_up && steps[opened].operation == STEP_UNKNOWN)
        step_count = flatten(opened);
    steps[opened].size = (int64_t)(step_count - opened);
}

int step_list_type(CXType type)
{
    int bits = 8 * (int)type_size(type);
    if (type.kind == CXType_Bool)
        return 1;
    if (type.kind >= CXType_Char_U && type.kind <= CXType_ULong)
        return bits;
    return type.kind >= CXType_Char_S && type.kind <= CXType_Long ? -bits : 0;
}

bool step_list_is_variable(const struct node *declaration)
{
    return declaration && lvalue_is_automatic(declaration) && !declaration->address_taken &&
           (step_list_type(declaration->type) || lvalue_is_pointer(declaration));
}

size_t step_list_push_variable(const struct node *declaration)
{
    is_given_up |= variable_count == STEPS_MOST_VARIABLES;
    if (is_given_up)
        return 0;
    variables[variable_count] = declaration;
    return variable_count++;
}

size_t step_list_variable_count(void)
{
    return variable_count;
}

void step_list_pop_variables(size_t count)
{
    variable_count = count;
}

size_t step_list_variable(const struct node *declaration)
{
    for (size_t number = variable_count; number--;)
        if (variables[number] == declaration)
            return number;
    is_given_up = true;
    return 0;
}

size_t step_list_object(const struct node *declaration)
{
    size_t number = 0;
    while (number < object_count && objects[number] != declaration)
        number++;
    is_given_up |= number == STEPS_MOST_OBJECTS;
    if (!is_given_up && number == object_count)
        objects[object_count++] = declaration;
    return number;
}
