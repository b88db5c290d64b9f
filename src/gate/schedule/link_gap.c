#include "gate/schedule/link_gap.h"

int64_t seconds_between(const calendar *hours, schedule_date from, schedule_date to)
{
    return hours ? calendar_seconds_between(hours, date_seconds(from), date_seconds(to))
                 : date_seconds(to) - date_seconds(from);
}

/* Whether the predecessor is a milestone with no working time of its own between the link's two
 * dates (step 6). */
static bool milestone_is_level(const dated_link *link)
{
    const schedule_calendar *own = link->from->details->calendar;
    return link->from->kind == KIND_MILESTONE && link->own->lag == 0 &&
           calendar_can_measure(own, link->a) &&
           seconds_between(&own->hours, link->a, link->b) == 0;
}

link_gap link_gap_of(const dated_link *link)
{
    const schedule_calendar *measure = link_calendar(link->from, link->to);
    bool on_clock = link_is_on_clock(link->own, link->to);
    link_gap gap = {
        .lacks_calendar =
            !link->own->is_elapsed && (link->from->details->is_resource_dependent ||
                                       link->to->details->is_resource_dependent ||
                                       !(on_clock || calendar_can_measure(measure, link->a))),
    };
    gap.hours = on_clock || gap.lacks_calendar ? NULL : &measure->hours;
    gap.seconds = seconds_between(gap.hours, link->a, link->b);
    gap.is_met = gap_meets_lag(gap.seconds, link->own->lag);
    if (!gap.is_met && milestone_is_level(link))
        return (link_gap){.hours = &link->from->details->calendar->hours, .is_met = true};
    return gap;
}
