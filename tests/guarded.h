/* Arrays that show a stray access. Junk lies on both sides, which catches a write. Under ASan the end of the allocation
 * takes the place of the guard behind, and catches a read as well. */
#pragma once

#include <criterion/criterion.h>
#include <string.h>

enum { JUNK = 0x5B, GUARD_BYTES = 64 };
#ifdef __SANITIZE_ADDRESS__
enum { GUARD_BEHIND = 0 };
#else
enum { GUARD_BEHIND = GUARD_BYTES };
#endif

typedef struct {
    char *block, *items; /* both NULL for an array that the job does not get */
    size_t bytes;
} guarded_array;

/* It is full of junk, and starts `skew` bytes past a 16-byte boundary. */
static inline guarded_array guarded(bool wanted, size_t bytes, size_t skew)
{
    const size_t whole = GUARD_BYTES + skew + bytes + GUARD_BEHIND;
    char *block = wanted ? memset(malloc(whole), JUNK, whole) : NULL;
    return (guarded_array){block, wanted ? block + GUARD_BYTES + skew : NULL, bytes};
}

static inline bool is_junk(const char *start, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        if (start[i] != JUNK)
            return false;
    return true;
}

/* Frees it, and returns whether its guards were whole. */
static inline bool release_guarded(guarded_array array)
{
    const bool whole = !array.block || (is_junk(array.block, (size_t)(array.items - array.block)) &&
                                        is_junk(array.items + array.bytes, GUARD_BEHIND));
    free(array.block);
    return whole;
}
