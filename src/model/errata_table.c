/* The one table of errata. A row is never changed or removed once it is released.
 *
 * Nothing else is in this file, so that tests/errata can link a table of its own in its place. */
#include "model/errata.h"

const erratum errata[LIMIT_ERRATA] = {
    [ERRATUM_SCOPE_TYPE] = {"scope-type", 2,
                            "A value of the wrong type on the way to a rule's nodes switched the "
                            "rule off; it is now reported."},
    [ERRATUM_UNNAMED_ITEM] = {"unnamed-item", 2,
                              "acyclic passed over items that have links and no id, and references "
                              "took a blank for an id; both are now reported."},
    [ERRATUM_PLACEHOLDER_ACTION] = {"placeholder-action", 2,
                                    "Placeholders such as \"TBC\" counted as a corrective action "
                                    "or a resolution note; they no longer do."},
    [ERRATUM_FINDING_LIMIT] =
        {"finding-limit", 2,
         "A small document could draw any number of findings; there is now a limit."},
    [ERRATUM_HIDDEN_SHEET] = {"hidden-sheet", 2,
                              "A hidden sheet could be judged in place of the one on screen; it is "
                              "now read only if it is named."},
    [ERRATUM_FORMULA_PLACEHOLDER] = {"formula-placeholder", 2,
                                     "The placeholder that stands for a formula's value was taken "
                                     "for its result; the formula is now computed."},
    [ERRATUM_PERCENT_AS_AMOUNT] =
        {"percent-as-amount", 2,
         "A percentage among amounts was read as an amount; it is now an error."},
    [ERRATUM_WORKBOOK_FORMS] = {"workbook-forms", 2,
                                "Workbooks in the zip64 form were refused, and an inline string "
                                "gave its stored value; both are now read as Excel reads them."},
    [ERRATUM_UNREADABLE_CELLS] =
        {"unreadable-cells", 2,
         "Only one unreadable cell of a sheet was named, and not always the first; all are now."},
    [ERRATUM_CONCEALED_CELLS] = {"concealed-cells", 2,
                                 "Cells that a workbook hides, covers or holds twice were read "
                                 "like any other; they are now passed over, noted or refused."},
    [ERRATUM_ROW_FORMAT] = {"row-format", 2,
                            "In the row conditions of [input], format was always 'json' and family "
                            "null; they now say how the sheet is read."},
    [ERRATUM_EXCUSED_LINK] =
        {"excused-link", 2,
         "A schedule's own calendar, actual dates, leads, ids or types of task could hide a broken "
         "link or a long task; these are now reported."},
    [ERRATUM_UNREAD_LINKS] = {"unread-links", 2,
                              "Links, lags and days off under keys that are not read passed in "
                              "silence; they are now reported."},
    [ERRATUM_CALENDAR_HOURS] =
        {"calendar-hours", 2,
         "A calendar with times such as 5:00 PM or 17.00 was not read; it now is."},
    [ERRATUM_XER_FORMS] = {"xer-forms", 2,
                           "XER files with short records, PR_FS1, or times such as 08.00 or 8:00 "
                           "AM were refused; they are now read."},
    [ERRATUM_LINK_TARGET] = {"link-target", 2,
                             "A link to a task outside the file could be judged against a task "
                             "inside it; it no longer is."},
    [ERRATUM_SCHEDULE_NULLS] =
        {"schedule-nulls", 2,
         "Null in an optional field of a calendar or a project failed; it now means absent."},
    [ERRATUM_SCHEDULE_BLANKS] = {"schedule-blanks", 2,
                                 "A null or blank id of a task, or a baseline date that is no "
                                 "date, was accepted; it is now refused."},
    [ERRATUM_REPLY_ANSWER] =
        {"reply-answer", 2,
         "A reply's reasoning, a comment, or one of two answers could be judged in place of its "
         "answer; the answer is now judged, and a second one is an error."},
    [ERRATUM_REPLY_FORMS] =
        {"reply-forms", 2,
         "A bare answer among other text, a fence that shares its line, and a table "
         "were refused; they are now read."},
    [ERRATUM_YAML_FORMS] =
        {"yaml-forms", 2,
         "YAML with merge keys or several documents was refused, and a file of markers alone was "
         "read as null; the first two are now read, and the last is an error."},
    [ERRATUM_YAML_DIRECTIVES] = {"yaml-directives", 2,
                                 "Any number of YAML directives were read; there is now a limit."},
    [ERRATUM_SCHEMA_DRAFTS] = {"schema-drafts", 2,
                               "Schemas in draft-06 or 2019-09, or with draft-07's own keywords, "
                               "were refused; they are now applied by their draft's rules, and an "
                               "unclear $id beside $ref or a misspelt keyword is an error."},
    [ERRATUM_NANOSECONDS] = {"nanoseconds", 2,
                             "Digits beyond microseconds were cut from a time in silence; "
                             "nanoseconds are now kept, and anything finer is an error."},
    [ERRATUM_OWN_BASELINE] =
        {"own-baseline", 2,
         "A project could be its own baseline in silence; that now draws a warning."},
    [ERRATUM_FORMULA_VALUES] =
        {"formula-values", 2,
         "A formula's stored value was believed, and a formula with none was "
         "refused; formulas are now computed, and stored values checked."},
    [ERRATUM_TABLE_FORMS] = {"table-forms", 2,
                             "Sheets with longer headings, a sep= line, links or weekdays in other "
                             "languages, or faults in cells that no rule needs were refused or "
                             "misread; they are now read."},
    [ERRATUM_SCHEMA_ADDRESSES] =
        {"schema-addresses", 2,
         "A schema's URL with a query, or with an odd path such as .. above its root, was resolved "
         "as if it named a file; it now follows RFC 3986."},
};

_Static_assert((int)ERRATA_COUNT <= LIMIT_ERRATA, "each erratum has a row");
