/* The public calls: checks a job, runs its algorithm, and puts the result where it was asked for. */
#include "algorithms/checks.h"
#include "algorithms/gather/gather.h"
#include "algorithms/registry.h"

/* The job as its algorithm sees it, and what the library does around that. */
typedef struct {
    gpusort_job inner;
    bool sorts;           /* else there is nothing to do, but perhaps a copy to the second buffer */
    void *spare_values;   /* for a gather in place */
    size_t scratch_bytes; /* in all, with room to align it */
} job_plan;

static bool has_order(const gpusort_job *job)
{
    return job->count > 1 && job->skip_low_bits < job_end_bit(job);
}

static const gpusort_algorithm *algorithm_of(const gpusort_job *job)
{
    return job->algorithm ? job->algorithm : gpusort_algorithm_at(0);
}

/* Turns a job whose values are gathered into the argsort before that. */
static void plan_gather(job_plan *plan, const gpusort_job *job, scratch_arena *arena)
{
    gpusort_job *inner = &plan->inner;
    inner->value_bytes = 0;
    inner->input_values = inner->values[0] = inner->values[1] = NULL;
    if (!job->index_bytes) {
        inner->index_bytes = job->count > UINT32_MAX ? 8 : 4;
        inner->indices = arena_take(arena, job->count * inner->index_bytes);
    }
    if (!job->input_keys)
        plan->spare_values = job->keys[1] ? job->values[1] : arena_take(arena, job->count * job->value_bytes);
    /* The result that needs the fewest copies. */
    if (job->result == GPUSORT_ANY)
        inner->result = job_has_offsets(job) ? GPUSORT_FIRST : GPUSORT_SECOND;
}

/* Stands for memory that a job has not been given yet. Nothing is read there. */
#define SOME_MEMORY ((void *)SCRATCH_ALIGNMENT)

/* Unless `job` has its scratch, the plan's arrays lie nowhere, and only its size counts. */
static job_plan plan_of(gpusort_job job)
{
    if (!job.keys[0] && !job.input_keys) {
        job.keys[0] = job.keys[1] = SOME_MEMORY;
        job.values[0] = job.values[1] = job.value_bytes ? SOME_MEMORY : NULL;
    }
    job.algorithm = algorithm_of(&job);
    job.scratch = job.scratch ? (void *)round_up((uintptr_t)job.scratch, SCRATCH_ALIGNMENT) : SOME_MEMORY;
    scratch_arena arena = arena_of(&job);
    job_plan plan = {job, false, NULL, 0};
    gpusort_job *inner = &plan.inner;
    if (job_gathers_values(&job))
        plan_gather(&plan, &job, &arena);
    if (!job.keys[1] && !(job.algorithm->flags & GPUSORT_KEEPS_INPUT)) {
        inner->keys[1] = arena_take(&arena, job.count * gpusort_key_bytes(job.type));
        inner->values[1] = inner->value_bytes ? arena_take(&arena, job.count * job.value_bytes) : NULL;
    }
    const bool writes_elsewhere = job.count > 0 && (job.input_keys || inner->index_bytes);
    plan.sorts = (has_order(&job) || writes_elsewhere) && (job.segments || !job_has_segments(&job));
    inner->scratch = arena_take(&arena, 0);
    plan.scratch_bytes = arena.used;
    return plan;
}

static const char *refusal_of_plan(const job_plan *plan)
{
    return refusal_of(&plan->inner, plan->inner.algorithm);
}

/* From 2^32 keys on, indices move in 64 bits, and that may take a sort that needs less. */
static size_t scratch_of_algorithm(gpusort_job job)
{
    const size_t bytes = job.algorithm->scratch_bytes(&job);
    if (!job.index_bytes || job.count <= UINT32_MAX || job_has_segments(&job))
        return bytes;
    job.count = UINT32_MAX;
    const size_t with_narrow_indices = job.algorithm->scratch_bytes(&job);
    return GREATER(bytes, with_narrow_indices);
}

static gpusort_status make_plan(job_plan *plan, const gpusort_job *job)
{
    *plan = plan_of(*job);
    if (refusal_of_plan(plan))
        return GPUSORT_UNSUPPORTED;
    gpusort_job *inner = &plan->inner;
    if (plan->sorts && !has_order(job))
        inner->algorithm = gpusort_find("hybrid"); /* other sorts need two keys and a bit */
    inner->scratch_bytes = plan->sorts ? scratch_of_algorithm(*inner) : 0;
    plan->scratch_bytes += inner->scratch_bytes;
    plan->scratch_bytes += plan->scratch_bytes ? SCRATCH_ALIGNMENT - 1 : 0;
    return GPUSORT_OK;
}

static gpusort_status prepare(job_plan *plan, gpusort_job *job, const void *given, size_t given_bytes)
{
    gpusort_status status = read_job(job, given, given_bytes);
    if (status == GPUSORT_OK)
        status = make_plan(plan, job);
    return status == GPUSORT_OK ? check_memory(job, plan->scratch_bytes) : status;
}

/* Follows the argsort. Values in no segment stay, since their indices are all ones. */
static void gather_values(device_queue *queue, const job_plan *plan, const gpusort_job *job, int result)
{
    const gpusort_job *inner = &plan->inner;
    const void *from = job->input_keys ? job->input_values : result ? job->values[0] : plan->spare_values;
    if (!job->input_keys && (!result || job_has_offsets(job)))
        device_copy(queue, plan->spare_values, job->values[0], job->count * job->value_bytes);
    const gather_job gather = {job->values[result], from, inner->indices, job->value_bytes, job->count, job->row_length,
                               inner->index_bytes};
    launch_gather(queue, &gather);
}

static gpusort_status status_of_queue(const device_queue *queue, int *device_error)
{
    if (queue->error && device_error)
        *device_error = queue->error;
    return queue->error ? GPUSORT_DEVICE_ERROR : GPUSORT_OK;
}

const char *gpusort_refusal_sized(const gpusort_job *given, size_t job_bytes)
{
    gpusort_job job;
    if (read_job(&job, given, job_bytes) != GPUSORT_OK)
        return NULL;
    const job_plan plan = plan_of(job);
    return refusal_of_plan(&plan);
}

gpusort_status gpusort_scratch_bytes_sized(const gpusort_job *given, size_t job_bytes, size_t *bytes)
{
    gpusort_job job;
    job_plan plan;
    gpusort_status status = bytes ? read_job(&job, given, job_bytes) : GPUSORT_BAD_ARGUMENT;
    if (status == GPUSORT_OK && (status = make_plan(&plan, &job)) == GPUSORT_OK)
        *bytes = plan.scratch_bytes;
    return status;
}

gpusort_status gpusort_check_sized(const gpusort_job *given, size_t job_bytes)
{
    gpusort_job job;
    job_plan plan;
    return prepare(&plan, &job, given, job_bytes);
}

gpusort_status gpusort_sort_sized(const gpusort_job *given, size_t job_bytes, int *result)
{
    gpusort_job job;
    job_plan plan;
    const gpusort_status status = prepare(&plan, &job, given, job_bytes);
    if (status != GPUSORT_OK)
        return status;
    if (!result && job.result == GPUSORT_ANY && (job.count > 0 || job.keys[1]))
        return GPUSORT_BAD_ARGUMENT;

    const gpusort_job *inner = &plan.inner;
    device_queue queue = {job.stream, 0};
    if (job_gathers_values(&job) && job_has_offsets(&job))
        device_fill(&queue, inner->indices, 0xFF, job.count * inner->index_bytes);
    int holder = 0;
    if (plan.sorts && !queue.error)
        queue.error = inner->algorithm->sort(inner, &holder);
    const int wanted = put_result(&queue, inner, holder);
    if (job_gathers_values(&job))
        gather_values(&queue, &plan, &job, wanted);
    if (result)
        *result = wanted;
    return status_of_queue(&queue, job.device_error);
}

gpusort_status gpusort_gather(void *to, const void *from, size_t item_bytes, const void *indices, unsigned index_bytes,
                              size_t count, size_t row_length, void *stream, int *device_error)
{
    if (!is_integer_width(index_bytes) || !is_sane_count(count, item_bytes))
        return GPUSORT_BAD_ARGUMENT;
    const memory_span spans[] = {{to, count * item_bytes, 1, true},
                                 {from, count * item_bytes, 1, false},
                                 {indices, count * index_bytes, index_bytes, false}};
    const gpusort_status status = check_spans(spans, LENGTH_OF(spans));
    if (status != GPUSORT_OK)
        return status;
    const gather_job job = {to, from, indices, item_bytes, count, row_length, index_bytes};
    device_queue queue = {stream, 0};
    launch_gather(&queue, &job);
    return status_of_queue(&queue, device_error);
}

gpusort_status gpusort_path_sized(const gpusort_job *given, size_t job_bytes, const char **path)
{
    gpusort_job job;
    job_plan plan;
    const gpusort_status status = path ? prepare(&plan, &job, given, job_bytes) : GPUSORT_BAD_ARGUMENT;
    if (status != GPUSORT_OK)
        return status;
    device_queue queue = {job.stream, 0};
    const sort_variant *variant = variant_for(&plan.inner);
    *path = !variant ? "" : plan.sorts ? variant->path(&plan.inner, &queue) : "nothing to sort";
    return status_of_queue(&queue, job.device_error);
}

const char *gpusort_name(const gpusort_algorithm *algorithm)
{
    return (algorithm ? algorithm : gpusort_algorithm_at(0))->name;
}

int gpusort_version(void)
{
    return GPUSORT_VERSION;
}

const char *gpusort_status_text(gpusort_status status)
{
    switch (status) {
    case GPUSORT_OK: return "no error";
    case GPUSORT_BAD_ARGUMENT: return "a null argument, a field out of range, or fields that contradict each other";
    case GPUSORT_BAD_BUFFER: return "an array that the job needs is null, or not aligned to its items";
    case GPUSORT_OVERLAP: return "an array that is written, or the scratch, overlaps another";
    case GPUSORT_BAD_BITS: return "more bits are skipped than the key has";
    case GPUSORT_NO_SCRATCH: return "the job needs scratch; gpusort_scratch_bytes gives the size";
    case GPUSORT_SHORT_SCRATCH: return "the scratch is too small; gpusort_scratch_bytes gives the size";
    case GPUSORT_UNSUPPORTED: return "the algorithm cannot do this job; gpusort_refusal gives the reason";
    case GPUSORT_DEVICE_ERROR: return "a CUDA call failed; the job's device_error receives the reason";
    case GPUSORT_BAD_LAYOUT:
        return "the job's size is wrong, or it sets a field that this library lacks; use a newer libgpusort";
    }
    return "unknown status";
}
