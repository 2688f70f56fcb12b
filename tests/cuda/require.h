/* The assertion of the tests that are plain programs, since a GPU host may have no Criterion. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                \
    do {                                                                  \
        if (!(condition)) {                                               \
            fprintf(stderr, "line %d: %s fails\n", __LINE__, #condition); \
            exit(1);                                                      \
        }                                                                 \
    } while (0)
