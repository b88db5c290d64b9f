/* The calendars of an MS Project XML file. */
#pragma once

#include "base/hash_map.h"
#include "gate/schedule/xml_fields.h"

typedef struct {
    export_builder *out;
    hash_map by_uid;
    int64_t week_start; /* from Sunday */
    fault *error;
} mspdi_calendars;

/* Takes in one <Calendar>. */
bool mspdi_calendar_read(mspdi_calendars *all, const xml_element *record);

/* Once all calendars are in, returns the one with this UID, with the hours that it has or inherits.
 * One that the file does not hold has no hours. Returns NULL with the error set. */
schedule_calendar *mspdi_calendar_use(mspdi_calendars *all, span uid, uint32_t line);

/* The same for a resource's calendar. Most say nothing of their own, and then it gives the base. */
schedule_calendar *mspdi_calendar_of_resource(mspdi_calendars *all, span uid);
