#include "gate/review/review.h"

#include "formats/builder.h"
#include "formats/json_writer.h"
#include "gate/compare/comparison.h"
#include "gate/engine/computed_tree.h"
#include "gate/readers/readers.h"
#include "gate/review/comparison_page.h"
#include "gate/schedule/same_project.h"

enum { NEW, OLD };

static const input_settings no_settings;

static bool read_one(review *self, size_t which, document_reader reader, fault *error)
{
    self->at_fault = reader.source;
    self->readers[which] = reader;
    return document_reader_only(&self->readers[which], &self->documents[which], error);
}

bool review_schedule(review *self, const input *document, fault *error)
{
    const input_format *format = input_format_of(document);
    self->at_fault = document;
    if (format->family != FAMILY_SCHEDULE && !document->unreadable)
        return fault_set(error,
                         "only an export of P6 or MS Project can be recomputed, but this is "
                         "read as %s; builtin:schedule checks the links of other schedules, and "
                         "--fill dates a draft",
                         format->name);
    if (!read_one(self, NEW, (document_reader){document, .settings = &no_settings}, error))
        return false;
    self->computed = schedule_compute(self->documents[NEW].schedule, &self->pool, error);
    return self->computed != NULL;
}

bool review_changes(review *self, const input *old, const input *new,
                    const input_settings *settings, fault *error)
{
    settings = settings ? settings : &no_settings;
    document_reader of_old = document_reader_of_baseline(new, old, settings);
    if (!of_old.source)
        return fault_set(error, "there is no earlier update to compare with");
    if (!read_one(self, OLD, of_old, error) ||
        !read_one(self, NEW, document_reader_of(new, old, settings), error))
        return false;
    const reading *earlier = &self->documents[OLD];
    const reading *later = &self->documents[NEW];
    const value *shared;
    if (!schedule_find_same_project(later, earlier, &shared))
        return fault_out_of_memory(error);
    self->is_same_project = shared != NULL;
    return schedules_compare(earlier, later, &self->pool, &self->changes, error) &&
           schedules_measure_slip(earlier, later, &self->pool, &self->slip, error);
}

bool review_agrees(const review *self)
{
    return !self->computed || computed_agrees(self->computed);
}

void review_add_text(buffer *out, const review *self, size_t most_listed)
{
    if (self->computed)
        computed_add_text(out, self->computed, most_listed);
    else
        comparison_add_text(out, &self->changes, &self->slip, most_listed);
    if (self->is_same_project)
        buffer_add_string(out,
                          "Warning: the project was compared with itself. Give an earlier file, "
                          "or pick its project with --baseline-project NAME.\n");
}

static bool comparison_to_tree(review *self, value *tree, fault *error)
{
    tree_builder out = {.pool = &self->pool};
    size_t mark = builder_open(&out);
    builder_put(&out, SPAN("finish"), self->slip);
    builder_put(&out, SPAN("same_project"), builder_flag(&out, self->is_same_project));
    builder_put(&out, SPAN("changes"), self->changes);
    *tree = builder_close_object(&out, mark);
    return builder_finish(&out, error);
}

/* Cuts the tree's long lists to their first entries. A long object, which has every task, is left
 * out. */
static bool shorten(value *tree, size_t most_listed, arena *pool, fault *error)
{
    tree_builder out = {.pool = pool};
    size_t mark = builder_open(&out);
    bool is_cut = false;
    for (size_t i = 0; i < value_length(tree); i++) {
        value member = *value_member_at(tree, i);
        bool is_long = value_is_container(&member) && value_length(&member) > most_listed;
        is_cut |= is_long;
        if (is_long && member.kind == VALUE_LIST)
            member = value_make(VALUE_LIST, member.children, most_listed, 0);
        if (!is_long || member.kind == VALUE_LIST)
            builder_put(&out, value_span(value_key_at(tree, i)), member);
    }
    if (is_cut)
        builder_put(&out, SPAN("truncated"), builder_flag(&out, true));
    *tree = builder_close_object(&out, mark);
    return builder_finish(&out, error);
}

void review_add_json(buffer *out, review *self, size_t most_listed)
{
    value tree;
    fault error;
    bool ok = self->computed ? computed_to_tree(self->computed, &self->pool, &tree, &error)
                             : comparison_to_tree(self, &tree, &error);
    if (ok && shorten(&tree, most_listed, &self->pool, &error))
        json_add_safe_value(out, &tree);
    else
        out->failed = true;
}

/* Writes the whole JSON piece by piece, since for a large schedule it is too long to gather
 * first. */
static void write_json(output *out, review *self)
{
    value tree;
    fault error;
    if (self->computed)
        computed_write_json(out, self->computed);
    else if (comparison_to_tree(self, &tree, &error))
        json_write_compact(out, &tree);
    else
        out->pending.failed = true;
}

static void write_page(output *out, const review *self)
{
    comparison_write_page(out,
                          &(comparison_source){
                              .earlier = {self->readers[OLD].source, &self->documents[OLD].root},
                              .later = {self->readers[NEW].source, &self->documents[NEW].root},
                              .changes = &self->changes,
                              .slip = &self->slip,
                              .is_same_project = self->is_same_project,
                          });
}

const char *comparison_format_at(size_t index)
{
    static const char *const names[] = {"text", "json", "html", NULL};
    return names[index];
}

void review_write(output *out, review *self, comparison_format format, size_t most_listed)
{
    if (format == COMPARISON_AS_HTML) {
        write_page(out, self);
    } else if (format == COMPARISON_AS_JSON) {
        write_json(out, self);
        buffer_add_byte(&out->pending, '\n');
    } else {
        review_add_text(&out->pending, self, most_listed);
    }
}

void review_free(review *self)
{
    document_reader_free(&self->readers[NEW]);
    document_reader_free(&self->readers[OLD]);
    arena_free(&self->pool);
}
