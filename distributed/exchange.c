/* Cuts the runs into messages, and hands them to the group's engine. */
#include "distributed/exchange.h"

bool next_message(message_list *list, run_message *message)
{
    const gpusort_mpi_group *group = list->group;
    const uint64_t *starts = list->sends ? group->send_starts : group->receive_starts;
    for (; list->distance < group->ranks; list->distance++, list->array = 0) {
        const int peer = (group->rank + (list->sends ? list->distance : group->ranks - list->distance)) % group->ranks;
        for (; list->array < 2; list->array++, list->bytes_done = 0) {
            const size_t item_bytes = list->item_bytes[list->array];
            const size_t next = starts[peer] * item_bytes + list->bytes_done, end = starts[peer + 1] * item_bytes;
            if (next == end)
                continue;
            *message = (run_message){peer, list->arrays[list->array] + next, LESSER(end - next, group->message_bytes)};
            list->bytes_done += message->bytes;
            return true;
        }
    }
    return false;
}

void exchange_runs(gpusort_mpi_group *group, device_queue *queue, const gpusort_job *job, run_arrays to,
                   run_arrays from)
{
    const size_t key_bytes = gpusort_key_bytes(job->type), value_bytes = carried_bytes(job);
    const message_list sends = {group, true, {from.keys, from.values}, {key_bytes, value_bytes}, .distance = 1},
                       receives = {group, false, {to.keys, to.values}, {key_bytes, value_bytes}, .distance = 1};
    const size_t first_kept = group->send_starts[group->rank], kept = group->send_starts[group->rank + 1] - first_kept;
    for (int i = 0; i < 2; i++)
        if (kept && sends.item_bytes[i])
            device_copy(queue, receives.arrays[i] + group->receive_starts[group->rank] * sends.item_bytes[i],
                        sends.arrays[i] + first_kept * sends.item_bytes[i], kept * sends.item_bytes[i]);
    (group->nccl ? nccl_engine.exchange : exchange_by_mpi)(group, queue, sends, receives);
    group->report.bytes_sent = (job->count - kept) * (key_bytes + value_bytes);
}
