/* A drafted schedule as a network in whole working days.
 *
 * Time is a count of working days since the calendar's first, so an instant lies between two days.
 * A task that starts at 10 and lasts 2 works the days 10 and 11, and ends at 12.
 *
 * gate/engine is not used here. It follows P6 or MS Project to the minute, and refuses a network
 * with a loop or a broken link. A draft has no progress and one calendar, and the rest of a broken
 * one must still be checked. */
#pragma once

#include "gate/schedule/calendar.h"
#include "gate/schedule/schedule.h"

/* Stands for an instant or a length that the draft does not give. */
#define NO_DAYS INT64_MIN

typedef struct day_task day_task;

/* One entry of a task's `depends_on`. */
typedef struct day_link {
    const value *written;
    day_task *from; /* NULL unless the link names exactly one task */
    day_task *to;
    struct day_link *next_out; /* of those that leave `from` */
    link_type type;
    int64_t lag;
    bool is_repeat; /* an earlier link has the same ends and type */
} day_link;

/* One task of the draft. */
struct day_task {
    const value *written, *id;
    int64_t duration, not_before;
    day_link *links, *first_out; /* an array of its own links, and a chain of its successors' */
    size_t link_count;
    bool has_sound_links; /* they are a list, and each leads to a task */

    /* The passes set these. */
    int64_t start, late_start;
    const day_link *driver; /* the link that sets its start; NULL if none does */
    bool is_trusted;        /* its links are at fault, so its stated start was taken */
    bool is_ordered;
    size_t links_awaited; /* from predecessors that are not placed yet */

    /* These are set only if its start overloads its resource. `sharers` are some of the tasks at
     * work then. */
    int64_t demand, capacity;
    const day_task **sharers;
    size_t sharer_count;
    day_task *earlier_at_work, *later_at_work; /* its neighbours on its resource's chain */
};

typedef struct {
    calendar days;
    int64_t start; /* NO_DAYS if that or the calendar cannot be read; nothing is placed then */
    day_task *tasks;
    size_t count;

    /* The passes set these. */
    int64_t finish;          /* NO_DAYS unless every task was placed by its logic */
    const day_task *doubted; /* the first task that was not */
} day_network;

/* Read the draft, place its tasks and find overloads. Call them in this order. Each returns false
 * when memory runs out. */
bool day_network_read(day_network *net, const value *draft, arena *pool);
bool day_network_run(day_network *net, arena *pool);
bool day_network_weigh_crews(day_network *net, const value *draft, arena *pool);

/* The instant at which work can first start on or after a date, or NO_DAYS if it is no date. */
int64_t day_network_instant(const day_network *net, const value *date);

/* The day of the civil calendar that starts at an instant. */
int64_t day_network_date(const day_network *net, int64_t when);

/* The day of the civil calendar that a date names, or NO_DAYS if it is no date. */
int64_t civil_day_of(const value *date);

/* A whole number of days, people or the like. NO_DAYS for anything else, or for an absurd one. */
int64_t day_count_of(const value *number);

static inline bool day_task_is_placed(const day_task *task)
{
    return task->start != NO_DAYS;
}
