/* One point of the grid: everything about a sort but its algorithm and seed. */
#pragma once

#include "harness/keyfiles/key_header.h"
#include "harness/support/list.h"
#include "harness/support/units.h"
#include "prng/segments.h"

enum { WHOLE_KEY = 255 };

typedef struct {
    unsigned begin, end; /* `end` may be WHOLE_KEY */
} bit_range;

typedef enum {
    BUFFERS_DOUBLE,  /* two for each array, of which the first holds the input */
    BUFFERS_SINGLE,  /* one, which holds the input and then the output */
    BUFFERS_KEPT,    /* the input, which is only read, and the output */
    BUFFERS_NO_KEYS, /* the same, but only values or indices are put out */
} buffer_form;

/* With ENDS, starts and ends are separate arrays. */
typedef enum { OFFSETS_U64, OFFSETS_U32, OFFSETS_U64_ENDS, OFFSETS_U32_ENDS } offset_form;

typedef struct {
    gpusort_type type;
    unsigned value_bytes, index_bytes; /* at most one is not 0 */
    bool descending;
    gpusort_nans nans; /* GPUSORT_NANS_SIGN for integer keys */
    bit_range bits;
    distribution dist;
    const key_file *input; /* instead of `dist` */
    bool shuffled;         /* the input is */
    segment_shape segments;
    const key_file *offsets; /* instead of `segments` */
    gpusort_buffer result;
    size_t count;
    offset_form offset_type; /* OFFSETS_U64 where there are no offsets */
    buffer_form buffers;
    unsigned capacity; /* if not 0, the count is on the device, and the buffers are this many times as long */
    unsigned ranks;    /* of MPI; 0 in any other program */
} sort_case;

/* The spellings used on the command line and in result files, each ending in NULL. */
extern const char *const order_names[], *const nan_names[], *const result_names[], *const buffer_names[],
                                                                                       *const offset_type_names[];

/* The values of --values. */
enum { VALUES_NONE, VALUES_U32, VALUES_U64, VALUES_INDEX32, VALUES_INDEX64, VALUES_BYTES, VALUE_KINDS };
extern const generator_name value_names[VALUE_KINDS + 1];

bool has_bit_range(const sort_case *spec);
bool has_random_values(const sort_case *spec);
bool has_offsets(const sort_case *spec);
/* Whether some keys are in no segment. */
bool has_gaps(const sort_case *spec);
bool keeps_input(const sort_case *spec);
unsigned offset_bytes(const sort_case *spec);

/* The job, with about the right number of segments. The pointers that the case has are not NULL, but lead nowhere. */
gpusort_job job_of(const sort_case *spec, const gpusort_algorithm *algorithm);
/* The same as an algorithm's methods see it, for calls that do not go through the library. */
gpusort_job offered_job(const sort_case *spec, const gpusort_algorithm *algorithm);

/* Why no algorithm can run the case, or NULL. */
const char *case_refusal(const sort_case *spec);

/* Why this algorithm cannot, or NULL. */
const char *algorithm_refusal(const sort_case *spec, const gpusort_algorithm *algorithm);

typedef struct {
    char text[320];
} case_text;

short_text bits_text(const sort_case *spec);
case_text values_text(const sort_case *spec);
short_text capacity_text(const sort_case *spec);
case_text dist_text(const sort_case *spec);
case_text segments_text(const sort_case *spec);
/* For people, such as "u32+u32 desc zipf". It leaves out defaults and the count. */
case_text case_label(const sort_case *spec);
/* The same behind the count, such as "2^20 u32 zipf". */
case_text sized_label(const sort_case *spec);
