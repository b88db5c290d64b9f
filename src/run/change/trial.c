#include "run/change/trial.h"

#include "box/zones/places.h"
#include "box/zones/walk.h"
#include "gate/readers/readers.h"

#include <stdio.h>

/* Tests that share an id are told apart by their order. `seen` counts those of each id. */
static const char *make_unique(trial *self, hash_map *seen, span id)
{
    const void **slot = hash_map_slot(seen, id);
    if (slot && !*slot)
        *slot = arena_zeroed(&self->pool, 1, sizeof(size_t));
    if (!slot || !*slot)
        return NULL;
    size_t number = ++*(size_t *)*slot;
    return number == 1 ? arena_string(&self->pool, id)
                       : arena_printf(&self->pool, "%.*s #%zu", (int)id.length, id.bytes, number);
}

static bool add_tests(trial *self, hash_map *seen, const value *tests)
{
    for (size_t i = 0; i < value_length(tests); i++) {
        const value *test = value_item(tests, i);
        const value *status = value_get(test, SPAN("status"));
        const char *id = make_unique(self, seen, value_span(value_get(test, SPAN("id"))));
        const void **slot = id ? hash_map_slot(&self->statuses, span_of(id)) : NULL;
        if (!slot || (!*slot && !names_add(&self->ids, &self->pool, id)))
            return false;
        if (!*slot || !value_is_text(status, "passed"))
            *slot = arena_string(&self->pool, value_span(status));
        if (!*slot)
            return false;
        self->failed_count += value_is_text(status, "failed");
    }
    return true;
}

static bool read_file(trial *self, hash_map *seen, const char *path, size_t *bytes_left)
{
    buffer bytes = {0};
    arena pool = {0};
    reading report = {0};
    errata_set met = {0};
    bool ok = (path_read_start(path, *bytes_left + 1, &bytes) ||
               fault_set(&self->cause, "it is no regular file that can be read")) &&
              (bytes.length <= *bytes_left ||
               fault_set(&self->cause, "it is larger than %d MiB", LIMIT_OUTBOX_BYTES >> 20)) &&
              input_format_named(SPAN("junit"))
                  ->read((span){buffer_string(&bytes), bytes.length},
                         (read_options){.errata = &met}, &pool, &report, &self->cause) &&
              (add_tests(self, seen, value_get(&report.root, SPAN("tests"))) ||
               fault_out_of_memory(&self->cause));
    if (bytes.failed)
        ok = fault_out_of_memory(&self->cause);
    *bytes_left -= ok ? bytes.length : 0;
    arena_free(&pool);
    buffer_free(&bytes);
    return ok;
}

typedef struct {
    path_text report;
    arena *pool;
    name_list files;
    bool ok;
} report_search;

/* Maven and Gradle write a folder, with other files beside the XML. A folder that cannot be listed
 * is noted too, so that it fails to be read. */
static bool note_report(void *context, const char *path, found_kind kind)
{
    report_search *search = context;
    const char *dot = strrchr(path, '.');
    if (!path_is_within(path, search->report.text))
        return false;
    if (kind == FOUND_OPAQUE || (kind != FOUND_FOLDER && strcmp(dot, ".xml") == 0))
        search->ok &=
            names_add(&search->files, search->pool, arena_string(search->pool, span_of(path)));
    return true;
}

void trial_read_report(void *self, int outbox)
{
    trial *run = self;
    path_text folder;
    snprintf(folder.text, sizeof folder.text, "/proc/self/fd/%d/.", outbox);
    report_search search = {path_join(folder.text, OUTBOX_JUNIT), &run->pool, .ok = true};
    walk_folder(folder.text, note_report, &search);
    if (search.ok && !search.files.count)
        return;
    hash_map seen;
    size_t bytes_left = LIMIT_OUTBOX_BYTES;
    bool ok = (search.ok && hash_map_init(&seen, &run->pool, 0) &&
               hash_map_init(&run->statuses, &run->pool, 0)) ||
              fault_out_of_memory(&run->cause);
    names_sort(&search.files);
    for (size_t i = 0; ok && i < search.files.count; i++)
        ok = read_file(run, &seen, search.files.each[i], &bytes_left);
    run->report = ok ? REPORT_READ : REPORT_UNREADABLE;
}

void trial_free(trial *self)
{
    buffer_free(&self->transcript);
    arena_free(&self->pool);
    *self = (trial){0};
}
