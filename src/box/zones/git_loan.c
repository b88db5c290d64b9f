#include "box/zones/git_loan.h"

bool git_loan_begin(git_loan *loan, const plan *reach, box_listener listener, fault *error)
{
    loan->reach = reach;
    loan->skipped = (git_skipped)GIT_NOTHING_SKIPPED;
    if (!git_branch_lend(&loan->branch, reach, listener, error))
        return false;
    git_skipped_mark(&loan->skipped, reach);
    return true;
}

void git_loan_update(git_loan *loan, const plan *latest)
{
    git_branch_carry(&loan->branch);
    git_skipped_mark(&loan->skipped, latest);
}

static void tell_of_marks_left(const git_loan *loan)
{
    git_repository repository;
    box_listener listener = loan->branch.listener;
    if (!listener.hear || !git_repository_around(loan->reach->agent->territory, &repository))
        return;
    path_text index = path_join(repository.own.text, "index");
    box_event event = {EVENT_WRITE, index.text,
                       .answer = decision_refuse(ZONE_PROJECT,
                                                 "It is locked or damaged, so git goes on skipping "
                                                 "the hidden files until another run has ended")};
    listener.hear(listener.context, &event);
}

void git_loan_end(git_loan *loan)
{
    if (!git_skipped_unmark(&loan->skipped))
        tell_of_marks_left(loan);
    git_branch_take_back(&loan->branch);
}
