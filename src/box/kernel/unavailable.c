/* Stands in for all of this folder in a build without the box. */
#include "box/kernel/lasting.h"

#define NO_BOX "this vetbox was built without the box, which needs Linux"

bool box_run(const box_job *job, box_ending *ending, fault *error)
{
    (void)job;
    *ending = (box_ending){.status = STATUS_NOT_CONFINED};
    return fault_set(error, NO_BOX);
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

bool box_check_whole_limits(const agent_limits *limits, fault *error)
{
    return !agent_has_whole_limits(limits) || fault_set(error, NO_BOX);
}

bool box_check_client_library(fault *error)
{
    return fault_set(error, NO_BOX);
}

void box_clear_leftovers(void)
{
}

lasting_box *lasting_open(const box_job *job, fault *error)
{
    (void)job;
    fault_set(error, NO_BOX);
    return NULL;
}

/* No box is ever opened, so the rest are only here for the linker. */
lasting_command *lasting_start(lasting_box *self, const lasting_errand *errand, fault *error)
{
    (void)self, (void)errand;
    fault_set(error, NO_BOX);
    return NULL;
}

void lasting_signal(const lasting_command *command, int number)
{
    (void)command, (void)number;
}

bool lasting_wait(lasting_box *self, struct pollfd *watched, size_t count, fault *error)
{
    (void)self, (void)watched, (void)count;
    return fault_set(error, NO_BOX);
}

box_ending lasting_take_stock(lasting_box *self)
{
    (void)self;
    return (box_ending){.status = STATUS_NOT_CONFINED};
}

void lasting_leave(lasting_box *self, lasting_command *command)
{
    (void)self, (void)command;
}

box_ending lasting_stop(lasting_box *self)
{
    return lasting_take_stock(self);
}

void lasting_free(lasting_box *self)
{
    (void)self;
}
