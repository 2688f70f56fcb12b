/* Tracing through CUPTI's activity API. */
#include "device/trace.h"

#ifdef HAVE_CUPTI
#include <cupti.h>
#include <stdlib.h>
#include <string.h>

/* Each toolkit names its own revision of a record. */
#if CUDA_VERSION >= 13000
typedef CUpti_ActivityKernel10 kernel_record;
typedef CUpti_ActivityMemcpy6 copy_record;
#else
typedef CUpti_ActivityKernel9 kernel_record;
typedef CUpti_ActivityMemcpy5 copy_record;
#endif
typedef CUpti_ActivityMemset4 fill_record;

/* From the C++ ABI library, which CUB brings in. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status); /* NOLINT */

enum { BUFFER_BYTES = 1 << 20 };

static const CUpti_ActivityKind kinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMSET,
                                           CUPTI_ACTIVITY_KIND_MEMCPY};
static trace_log *active; /* CUPTI's callbacks carry no argument of ours */

/* Cuts "void space::name<...>(...)" down to "name". */
static const char *bare_name(char *signature)
{
    const char *const anonymous = "(anonymous namespace)";
    char *name = signature, *at = signature;
    for (; *at && *at != '<'; at++) {
        if (strncmp(at, anonymous, strlen(anonymous)) == 0)
            at += strlen(anonymous) - 1;
        else if (*at == '(')
            break;
        else if (*at == ':' || *at == ' ')
            name = at + 1;
    }
    *at = '\0';
    return name;
}

static void append_record(const CUpti_Activity *record)
{
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        const fill_record *fill = (const fill_record *)record;
        trace_append(active, "memset", fill->start, fill->end);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        const copy_record *copy = (const copy_record *)record;
        trace_append(active, "copy", copy->start, copy->end);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        const kernel_record *kernel = (const kernel_record *)record;
        int status;
        char *signature = __cxa_demangle(kernel->name, NULL, NULL, &status);
        trace_append(active, signature ? bare_name(signature) : kernel->name, kernel->start, kernel->end);
        free(signature);
    }
}

static void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *bytes, size_t *record_limit)
{
    *buffer = malloc(BUFFER_BYTES);
    *bytes = *buffer ? BUFFER_BYTES : 0;
    *record_limit = 0;
}

static void CUPTIAPI read_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes, size_t used)
{
    (void)bytes;
    CUpti_Activity *record = NULL;
    size_t dropped = 0;
    if (active) {
        while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS)
            append_record(record);
        cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
        active->incomplete |= dropped > 0;
    }
    free(buffer);
}

static const char *describe(CUptiResult result)
{
    const char *text = "CUPTI failed";
    cuptiGetResultString(result, &text);
    return result == CUPTI_SUCCESS ? NULL : text;
}

const char *trace_begin(trace_log *log)
{
    *log = (trace_log){0};
    active = log;
    CUptiResult result = cuptiActivityRegisterCallbacks(lend_buffer, read_buffer);
    for (size_t i = 0; i < LENGTH_OF(kinds) && result == CUPTI_SUCCESS; i++)
        result = cuptiActivityEnable(kinds[i]);
    if (result != CUPTI_SUCCESS)
        trace_end();
    return describe(result);
}

const char *trace_end(void)
{
    for (size_t i = 0; i < LENGTH_OF(kinds); i++)
        cuptiActivityDisable(kinds[i]);
    const CUptiResult result = cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    const bool incomplete = active->incomplete;
    active = NULL;
    return incomplete ? "CUPTI dropped records" : describe(result);
}
#else
const char *trace_begin(trace_log *log)
{
    *log = (trace_log){0};
    return trace_end();
}

const char *trace_end(void)
{
    return "this build found no CUPTI in the CUDA Toolkit";
}
#endif
