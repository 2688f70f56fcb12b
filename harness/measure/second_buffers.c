/* Compares the buffers that did not hold the input, as a sort left them, with freshly poisoned ones. */
#include "harness/measure/second_buffers.h"

#include "harness/measure/totals.h"

second_buffers digest_second_buffers(fixture *self)
{
    const array_list arrays = arrays_of(&self->job);
    second_buffers found = {{0}};
    for (size_t i = 0; i < arrays.count; i++)
        if (!arrays.items[i].is_input)
            found.digests[i] = digest_of_array(self, *arrays.items[i].start, arrays.items[i].bytes, "verifying");
    return found;
}

size_t second_buffer_bytes(fixture *self, const gpusort_algorithm *algorithm, second_buffers after_sort)
{
    const array_list arrays = arrays_of(&self->job);
    /* The library's sorts count on all that they are given, even for an input on which they leave some alone. */
    const bool always_needed = gpusort_find(algorithm->name) == algorithm;
    fixture_poison(self);
    const second_buffers poisoned = digest_second_buffers(self);
    size_t bytes = 0;
    for (size_t i = 0; i < arrays.count; i++)
        if (!arrays.items[i].is_input && (always_needed || after_sort.digests[i] != poisoned.digests[i]))
            bytes += arrays.items[i].bytes;
    return bytes;
}
