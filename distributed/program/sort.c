/* sort across ranks: each reads its slice of a key file, and writes its slice of the output once all is verified. */
#include "distributed/program/commands.h"

#include "distributed/program/cells.h"
#include "distributed/program/share.h"
#include "distributed/program/shared_output.h"
#include "harness/commands/commands.h"
#include "harness/keyfiles/columns.h"
#include <stdlib.h>

static void require_support(file_sort *plan)
{
    sort_case *spec = &plan->cell.spec;
    if (column_count(plan->input.dtype))
        die(EXIT_BAD_INPUT, "%s holds complex or long double keys, which only sortbench sorts", plan->input.path);
    if (needs_reference(spec)) /* positions show that ties are in order */
        spec->value_bytes = sizeof(uint64_t);
    if (rank_case_refusal(spec))
        die(EXIT_BAD_INPUT, "cannot sort %s: %s", plan->input.path, rank_case_refusal(spec));
    if (local_sort_refusal(plan->algorithm))
        die(EXIT_BAD_INPUT, "cannot use %s: %s", plan->algorithm->name, local_sort_refusal(plan->algorithm));
    require_rank_memory(&world.device, &(cell_list){&plan->cell, 1});
}

int sort_on_ranks(const options *given)
{
    file_sort plan;
    plan_file_sort(&plan, given);
    require_support(&plan);
    const key_file *input = &plan.input;
    const key_file index = index_file_of(input);
    output_file keys_file, index_file;
    open_shared_output(&keys_file, given->out, input->dtype);
    if (given->index_out)
        open_shared_output(&index_file, given->index_out, index.dtype);

    share slice;
    share_open(&slice, &plan.cell);
    share_load(&slice, first_seed(&given->grid));
    meet();
    const int buffer = share_sort(&slice, plan.algorithm);
    if (!share_verify(&slice, plan.algorithm, buffer))
        die(EXIT_WRONG_OR_FAILED, "nothing was written");

    /* The keys get their name last, as they may replace the input. */
    const item_arrays sorted = output_arrays(&slice.own.job, buffer);
    write_slice(&keys_file, input, sorted.keys, slice.first, slice.own.job.count);
    if (given->index_out) {
        write_slice(&index_file, &index, sorted.indices ? sorted.indices : sorted.values, slice.first,
                    slice.own.job.count);
        commit_shared_output(&index_file);
    }
    commit_shared_output(&keys_file);
    share_close(&slice);
    return EXIT_SUCCESS;
}
