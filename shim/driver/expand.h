/* Macros that turn the parameter lists of functions.def into C. */
#ifndef DRIVER_EXPAND_H
#define DRIVER_EXPAND_H

/* clang-format off */
/* EACH(M, (a, b, c), (d, e, f)) gives M(0, a, b, c), M(0 + 1, d, e, f). */
#define EACH(M, ...) EACH_PICK(__VA_ARGS__, EACH_14, EACH_13, EACH_12, EACH_11, EACH_10, EACH_9, EACH_8, \
                               EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, ~)(M, 0, __VA_ARGS__)
#define EACH_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, chosen, ...) chosen
#define EACH_OPEN(...) __VA_ARGS__
#define EACH_APPLY(M, ...) M(__VA_ARGS__)
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_1(M, i, row) EACH_APPLY(M, i, EACH_OPEN row)
#define EACH_2(M, i, row, ...) EACH_1(M, i, row), EACH_1(M, i + 1, __VA_ARGS__)
#define EACH_3(M, i, row, ...) EACH_1(M, i, row), EACH_2(M, i + 1, __VA_ARGS__)
#define EACH_4(M, i, row, ...) EACH_1(M, i, row), EACH_3(M, i + 1, __VA_ARGS__)
#define EACH_5(M, i, row, ...) EACH_1(M, i, row), EACH_4(M, i + 1, __VA_ARGS__)
#define EACH_6(M, i, row, ...) EACH_1(M, i, row), EACH_5(M, i + 1, __VA_ARGS__)
#define EACH_7(M, i, row, ...) EACH_1(M, i, row), EACH_6(M, i + 1, __VA_ARGS__)
#define EACH_8(M, i, row, ...) EACH_1(M, i, row), EACH_7(M, i + 1, __VA_ARGS__)
#define EACH_9(M, i, row, ...) EACH_1(M, i, row), EACH_8(M, i + 1, __VA_ARGS__)
#define EACH_10(M, i, row, ...) EACH_1(M, i, row), EACH_9(M, i + 1, __VA_ARGS__)
#define EACH_11(M, i, row, ...) EACH_1(M, i, row), EACH_10(M, i + 1, __VA_ARGS__)
#define EACH_12(M, i, row, ...) EACH_1(M, i, row), EACH_11(M, i + 1, __VA_ARGS__)
#define EACH_13(M, i, row, ...) EACH_1(M, i, row), EACH_12(M, i + 1, __VA_ARGS__)
#define EACH_14(M, i, row, ...) EACH_1(M, i, row), EACH_13(M, i + 1, __VA_ARGS__)

/* UNLESS_NONE(role)(text) gives text, except for the (void, , NONE) of a function without parameters. */
#define UNLESS_NONE(role) EXPAND_SECOND(EXPAND_IS_##role, EACH_OPEN, ~)
#define EXPAND_SECOND(...) EXPAND_SECOND_OF(__VA_ARGS__)
#define EXPAND_SECOND_OF(first, second, ...) second
#define EXPAND_IS_NONE ~, EXPAND_NOTHING
#define EXPAND_NOTHING(...)

#define AS_PARAMETER(index, type, name, role) type name
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
