#include "box/zones/words.h"

#include "base/pieces.h"
#include "base/system/file.h"

#include <sys/mman.h>
#include <unistd.h>

/* This is more than Linux lets a program take. */
enum { MOST_BYTES = 64 << 20 };

int words_pack(const char *first, const char *const *rest)
{
    buffer packed = {0};
    buffer_add(&packed, (span){first, strlen(first) + 1});
    for (; rest && *rest; rest++)
        buffer_add(&packed, (span){*rest, strlen(*rest) + 1});
    int file = packed.failed ? -1 : memfd_create("words", MFD_CLOEXEC);
    bool ok = file >= 0 && file_write_all(file, buffer_span(&packed));
    buffer_free(&packed);
    if (!ok)
        close_descriptor(&file);
    return ok ? file : -1;
}

bool words_unpack(int file, arena *pool, name_list *words)
{
    buffer packed = {0};
    bool ok =
        lseek(file, 0, SEEK_SET) == 0 && file_read_rest(file, MOST_BYTES, &packed) == FILE_READ;
    for (span rest = buffer_span(&packed); ok && rest.length;)
        ok = names_add(words, pool, arena_string(pool, span_take_until(&rest, '\0')));
    buffer_free(&packed);
    return ok;
}
