/* Reads and writes arrays whose items are 1, 2, 4 or 8 bytes wide. */
#pragma once

#include "device/base.h"

/* Any other width gives 0. */
HOST_DEVICE uint64_t load_word(const void *words, size_t i, unsigned bytes)
{
    return bytes == 4   ? ((const uint32_t *)words)[i]
           : bytes == 8 ? ((const uint64_t *)words)[i]
           : bytes == 2 ? ((const uint16_t *)words)[i]
           : bytes == 1 ? ((const uint8_t *)words)[i]
                        : 0;
}

HOST_DEVICE void store_word(void *words, size_t i, unsigned bytes, uint64_t word)
{
    if (bytes == 4)
        ((uint32_t *)words)[i] = (uint32_t)word;
    else if (bytes == 8)
        ((uint64_t *)words)[i] = word;
    else if (bytes == 2)
        ((uint16_t *)words)[i] = (uint16_t)word;
    else
        ((uint8_t *)words)[i] = (uint8_t)word;
}
