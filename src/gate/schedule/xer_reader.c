#include "gate/schedule/xer_reader.h"

#include "base/pieces.h"
#include "base/text.h"
#include "gate/schedule/xer_reading.h"

bool xer_add_to_index(xer_reader *in, hash_map *index, const xer_row *row, const void *record)
{
    const void **slot = record ? hash_map_slot(index, row->fields[0]) : NULL;
    if (!slot)
        return xer_out_of_memory(in);
    if (*slot)
        return xer_refuse(row, 0, "is also that of an earlier record");
    *slot = record;
    return true;
}

enum { CURRENCY_NAME, CURRENCY_MARK };
static const xer_table_spec currency_table = {"CURRTYPE", 0, {"curr_short_name", "decimal_symbol"}};

/* Takes the decimal mark from the file's own currency, which the header names last. Failing that,
 * the first currency gives it. */
static bool read_currency(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    span header = span_trimmed(in->records.header);
    span last_field = header;
    while (header.length)
        last_field = span_take_until(&header, '\t');
    span mark = row->fields[CURRENCY_MARK];
    if (!in->has_currency || span_equals(last_field, row->fields[CURRENCY_NAME]))
        in->records.decimal_mark = span_is(mark, ",") || span_is(mark, "ds_Comma") ? ',' : '.';
    in->has_currency = true;
    return true;
}

enum { PROJECT_KEY, PROJECT_NAME, PROJECT_CALENDAR, PROJECT_DATA_DATE };
static const xer_table_spec project_table = {
    "PROJECT", 1, {"proj_id", "proj_short_name", "clndr_id", "last_recalc_date"}};

static bool read_project(void *reader, const xer_row *row)
{
    xer_reader *in = reader;
    schedule_project *project = schedule_add_project(in->out.model, row->line);
    size_t name = row->fields[PROJECT_NAME].length ? PROJECT_NAME : PROJECT_KEY;
    if (row->fields[name].length > LIMIT_PROJECT_NAME_BYTES)
        return fault_at(in->records.error, (position){row->line, 1},
                        "this project's name is longer than the limit of %d bytes",
                        LIMIT_PROJECT_NAME_BYTES);
    return xer_add_to_index(in, &in->projects, row, project) &&
           xer_text(row, name, &project->name) &&
           xer_date(row, PROJECT_DATA_DATE, &project->data_date) &&
           (!row->fields[PROJECT_CALENDAR].length ||
            xer_find_calendar(in, row, PROJECT_CALENDAR, &project->calendar));
}

enum { OPTIONS_PROJECT, OPTIONS_LAG };
static const xer_table_spec options_table = {
    "SCHEDOPTIONS", 0, {"proj_id", "sched_calendar_on_relationship_lag"}};

schedule_project *xer_project_of_options(const xer_reader *in, span key)
{
    return key.length ? (schedule_project *)hash_map_get(&in->projects, key)
                      : in->out.model->first_project;
}

static bool read_schedule_options(void *reader, const xer_row *row)
{
    static const xer_code lag_calendars[] = {
        {"rcal_Predecessor", LAG_ON_PREDECESSOR},
        {"rcal_Successor", LAG_ON_SUCCESSOR},
        {"rcal_24Hour", LAG_ON_CLOCK},
        {"rcal_ProjDefault", LAG_ON_PROJECT},
        {0},
    };
    schedule_project *project = xer_project_of_options(reader, row->fields[OPTIONS_PROJECT]);
    if (!project)
        return true;
    int lags = project->lags;
    bool ok = xer_choice(row, OPTIONS_LAG, lag_calendars, &lags);
    project->lags = (lag_basis)lags;
    return ok;
}

static bool add_notes(xer_reader *in, bool is_encoding_assumed)
{
    arena *pool = in->records.pool;
    uint32_t line = in->records.first_decoded_line;
    if (is_encoding_assumed && line &&
        !reading_add_note(
            in->result, pool, NOTE_ENCODING_ASSUMED, 0,
            "names such as that on line %u were read as %s; if they look wrong, give "
            "--encoding, as in windows-1251 (Cyrillic), windows-1256 (Arabic) or utf-8",
            line, in->records.names.encoding))
        return xer_out_of_memory(in);
    return export_note_links_out(&in->out, in->result, in->links_out) || xer_out_of_memory(in);
}

/* Each table is read after those that it refers to, whatever their order in the file. */
static bool read_tables(xer_reader *in, span bytes)
{
    xer_file *file = &in->records;
    arena *pool = in->records.pool;
    if (!export_start(&in->out, PROGRAM_P6, pool, file->errata) ||
        !hash_map_init(&in->calendars, pool, 0) || !hash_map_init(&in->projects, pool, 0) ||
        !hash_map_init(&in->tasks, pool, bytes.length / 1024))
        return xer_out_of_memory(in);
    return xer_find_tables(file, bytes) && xer_each_row(file, &currency_table, read_currency, in) &&
           xer_read_calendars(in) && xer_each_row(file, &project_table, read_project, in) &&
           xer_each_row(file, &options_table, read_schedule_options, in) && xer_read_tasks(in) &&
           xer_read_labels(in) && xer_finish_calendars(in);
}

bool xer_read(span bytes, read_options options, arena *pool, reading *result, fault *error)
{
    xer_reader in = {
        .records = {.pool = pool, .error = error, .errata = options.errata, .decimal_mark = '.'},
        .result = result,
    };
    /* Where even the tabs are not ASCII, as in UTF-16, fields cannot be decoded one by one. */
    const char *encoding = options.encoding;
    if (!span_starts_with(bytes, SPAN("ERMHDR")) && (encoding || text_bom_length(bytes))) {
        if (!decode_text(bytes, encoding, pool, &bytes, error))
            return false;
        bytes = span_after(bytes, text_bom_length(bytes));
        encoding = "UTF-8";
    }
    if (!decoder_open(&in.records.names, encoding ? encoding : "windows-1252", error))
        return false;
    bool ok = read_tables(&in, bytes) && add_notes(&in, !encoding) &&
              export_finish(&in.out, options, result, error) &&
              export_read_later(&in.out, xer_read_scheduling, &in, sizeof in, error);
    export_free(&in.out);
    decoder_close(&in.records.names);
    return ok;
}
