#include "formats.h"

#include "base/suggest.h"
#include "base/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool format_choose(const char *(*name_at)(size_t index), const char *name, const char *json,
                   size_t *index, fault *error)
{
    const char *usual = json ? "json" : "text";
    if (json && name && strcmp(name, "json") != 0)
        return fault_set(error, "give --json or --format, not both");
    return choice_find("format", name_at, name ? name : usual, index, error);
}

static bool names_a_file(const char *path)
{
    return path && strcmp(path, "-") != 0;
}

/* True if both paths have the same name in the same folder. This also works for files that do not
 * exist yet. */
static bool share_a_name(const char *path, const char *other)
{
    buffer folders[2] = {0};
    const char *const paths[] = {path, other};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        buffer_add(&folders[i], span_between(paths[i], file_base_name(paths[i])));
        buffer_add_byte(&folders[i], '.');
    }
    bool is_shared = strcmp(file_base_name(path), file_base_name(other)) == 0 &&
                     file_is_same(buffer_string(&folders[0]), buffer_string(&folders[1]));
    buffer_free(&folders[0]);
    buffer_free(&folders[1]);
    return is_shared;
}

bool report_file_spares(const char *path, const char *other, fault *error)
{
    return !names_a_file(path) || !other ||
           !(file_is_same(path, other) || share_a_name(path, other)) ||
           fault_set(error, "the report would replace %s; give it a name of its own",
                     text_quote(span_of(other)).text);
}

/* A report is for others to read, so it gets the mode of any new file. */
static bool open_staged(report_file *self, fault *error)
{
    mode_t mask = umask(0);
    umask(mask);
    self->is_staged = true;
    return staged_file_fill(&self->file, self->path, SPAN(""), error) &&
           (fchmod(self->file.descriptor, 0666 & ~mask) == 0 || errno == EPERM ||
            fault_set(error, "%s", errno_text(errno)));
}

/* A link to a regular file is refused, since an agent may have left one where the report goes. */
static bool open_destination(report_file *self, fault *error)
{
    struct stat status;
    if (!*self->path)
        return fault_set(error, "it needs the name of a file");
    if (lstat(self->path, &status) != 0 || S_ISREG(status.st_mode))
        return open_staged(self, error);
    if (stat(self->path, &status) != 0 || !(S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode)))
        return fault_set(error, "that is a folder or a link; name a regular file");
    self->file.descriptor = open(self->path, O_WRONLY | O_CLOEXEC);
    return self->file.descriptor >= 0 || fault_set(error, "%s", errno_text(errno));
}

static bool blame(const report_file *self, fault *error)
{
    return fault_add_context(error, "cannot write the report %s",
                             text_quote(span_of(self->path)).text);
}

bool report_file_open(report_file *self, const char *path, console *io, fault *error)
{
    *self = (report_file){names_a_file(path) ? path : NULL, .file.descriptor = -1,
                          .standard_output = io->out.descriptor};
    if (!self->path)
        return true;
    if (!open_destination(self, error)) {
        staged_file_close(&self->file);
        return blame(self, error);
    }
    io->out.descriptor = self->file.descriptor;
    return true;
}

/* If the report cannot be written, an earlier one is removed, so that its pass is not taken for
 * this run's. */
exit_code report_file_close(report_file *self, exit_code code, console *io)
{
    static const char *const outcomes[] = {"pass", "fail", "error"};
    if (!self->path)
        return code;
    fault error;
    bool ok = (output_flush(&io->out) || fault_set(&error, "%s", errno_text(errno))) &&
              (!self->is_staged || staged_file_commit(&self->file, self->path, &error));
    staged_file_close(&self->file);
    output_free(&io->out);
    io->out = (output){.descriptor = self->standard_output};
    if (!ok) {
        if (self->is_staged)
            unlink(self->path);
        blame(self, &error);
        return console_fault(io, NULL, &error);
    }
    if (isatty(io->err.descriptor))
        buffer_printf(&io->err.pending, "%s: see %s\n",
                      self->has_no_verdict && code == EXIT_PASS ? "done" : outcomes[code],
                      text_show(span_of(self->path)).text);
    return code;
}
