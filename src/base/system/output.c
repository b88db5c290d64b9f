#include "base/system/output.h"

#include "base/system/file.h"

#include <errno.h>

bool output_flush(output *out)
{
    if (out->pending.failed && !out->failure)
        out->failure = ENOMEM;
    if (!out->failure && !file_write_all(out->descriptor, buffer_span(&out->pending)))
        out->failure = errno;
    buffer_clear(&out->pending);
    errno = out->failure;
    return !out->failure;
}

void output_free(output *out)
{
    buffer_free(&out->pending);
}
