#include "run/grounds.h"

#include "gate/validate/references.h"

#include <errno.h>
#include <unistd.h>

static bool is_given(const ground_path *path)
{
    return path->at.resolved &&
           !(path->released_by && access(path->at.resolved, F_OK) != 0 && errno == ENOENT);
}

/* A ground that is an output's release is read in that output's format, whatever its own name
 * says. */
static input read_ground(input_role role, const ground_path *path)
{
    input file = input_from_file(role, path->at.resolved);
    if (path->released_by)
        file.format = input_format_of(&(input){.role = ROLE_DOCUMENT,
                                               .path = path->released_by->file.written,
                                               .contents = file.contents});
    return file;
}

bool grounds_read(grounds *self, const gated_output *spec, fault *error)
{
    if (!self->baseline.path && is_given(&spec->baseline))
        self->baseline = read_ground(ROLE_BASELINE, &spec->baseline);
    for (const ground_path *each = spec->refs; each && each < spec->refs + spec->ref_count; each++)
        if (!references_find(&self->references, each->name) && is_given(each) &&
            !references_add(&self->references, span_of(each->name),
                            read_ground(ROLE_REFERENCE, each), error))
            return false;
    return true;
}

void grounds_apply(const grounds *self, submission *work)
{
    work->baseline = self->baseline.path ? &self->baseline : NULL;
    work->references = &self->references;
}

bool grounds_check(const grounds *self, const loaded_policy *loaded, fault *error)
{
    const input *at_fault = &self->baseline;
    document_reader baseline = {at_fault, .settings = &loaded->rules.input};
    read_references further = {0};
    bool ok = (!at_fault->path || document_reader_only(&baseline, &(reading){0}, error)) &&
              references_read(&further, loaded, &self->references, &at_fault, error);
    document_reader_free(&baseline);
    read_references_free(&further);
    return ok || attachment_blame(at_fault->path, error);
}

void grounds_free(grounds *self)
{
    input_free(&self->baseline);
    references_free(&self->references);
}
