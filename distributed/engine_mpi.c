/* The exchange by MPI, on device memory or through pinned buffers.
 *
 * Sends and receives each have a few slots, and take their messages in order. It cannot deadlock: the earliest message
 * of the whole exchange that is not yet done is in a slot at both of its ends. */
#include "distributed/exchange.h"

#include "device/host.h"

enum { ALL_SLOTS = 2 * MESSAGE_SLOTS, TAG = 0 };

typedef struct {
    message_list *list;
    char *pinned; /* or NULL */
    run_message message;
} message_slot;

static void post_next(message_slot *slot, device_queue *queue, MPI_Request *request)
{
    *request = MPI_REQUEST_NULL;
    run_message *message = &slot->message;
    if (!next_message(slot->list, message))
        return;
    MPI_Comm comm = slot->list->group->comm;
    char *buffer = slot->pinned ? slot->pinned : message->memory;
    if (slot->list->sends && slot->pinned)
        device_read(queue, buffer, message->memory, message->bytes);
    if (slot->list->sends)
        MPI_Isend(buffer, (int)message->bytes, MPI_BYTE, message->peer, TAG, comm, request);
    else
        MPI_Irecv(buffer, (int)message->bytes, MPI_BYTE, message->peer, TAG, comm, request);
}

void exchange_by_mpi(gpusort_mpi_group *group, device_queue *queue, message_list sends, message_list receives)
{
    const bool is_pinned = group->report.engine == GPUSORT_MPI_PINNED;
    message_slot slots[ALL_SLOTS];
    MPI_Request requests[ALL_SLOTS];
    for (size_t i = 0; i < ALL_SLOTS; i++) {
        slots[i] = (message_slot){.list = i < MESSAGE_SLOTS ? &receives : &sends,
                                  .pinned = is_pinned ? group->pinned_messages + i * PINNED_MESSAGE_BYTES : NULL};
        post_next(&slots[i], queue, &requests[i]);
    }
    for (;;) {
        int done;
        MPI_Waitany(ALL_SLOTS, requests, &done, MPI_STATUS_IGNORE);
        if (done == MPI_UNDEFINED)
            return;
        message_slot *slot = &slots[done];
        if (slot->pinned && !slot->list->sends) {
            device_copy(queue, slot->message.memory, slot->pinned, slot->message.bytes);
            device_wait(queue);
        }
        post_next(slot, queue, &requests[done]);
    }
}
