/* Stands in for all of this folder in a build without the box. */
#include "box/kernel/box.h"

bool box_run(const box_job *job, box_ending *ending, fault *error)
{
    (void)job;
    *ending = (box_ending){.status = STATUS_NOT_CONFINED};
    return fault_set(error, "this vetbox was built without the box, which needs Linux");
}

int box_landlock_version(void)
{
    return 0;
}

bool box_find_gaps(const plan *reach, arena *pool, name_list *gaps)
{
    (void)reach;
    return names_add(gaps, pool, "everything: this vetbox was built without the box");
}
