#include "formats/yaml_merge.h"

#include "base/hash_map.h"
#include "base/limits.h"
#include "base/stack.h"
#include "model/show.h"

typedef struct {
    scanner *in;
    const char *key;
    size_t *copied_bytes;
    hash_map taken_keys;
} merging;

/* Merges inside one another copy the same members at each level, so each copy is counted. */
static bool count_copy(merging *job, const value *key)
{
    *job->copied_bytes += sizeof(value) + value_length(key);
    return *job->copied_bytes <= LIMIT_YAML_ALIAS_BYTES ||
           scanner_fail(job->in, job->key, "the merge keys copy more than the limit of %d MiB",
                        LIMIT_YAML_ALIAS_BYTES >> 20);
}

static bool gather_new_members(merging *job, const value *source)
{
    if (source->kind != VALUE_OBJECT)
        return scanner_fail(job->in, job->key,
                            "<< is given %s, but merges only objects; if it is an ordinary key, "
                            "put it in quotes",
                            value_describe(source).text);
    for (size_t i = 0; i < value_length(source); i++) {
        const value *key = value_key_at(source, i);
        const void **slot = hash_map_slot(&job->taken_keys, value_span(key));
        if (!slot)
            return fault_out_of_memory(job->in->error);
        if (!count_copy(job, key))
            return false;
        if (!*slot) {
            scanner_gather(job->in, key);
            scanner_gather(job->in, value_member_at(source, i));
        }
        *slot = key;
    }
    return true;
}

OWN_FRAME bool yaml_merge(scanner *in, value *object, const value *sources, const char *key,
                          size_t *copied_bytes)
{
    arena scratch = {0};
    merging job = {in, key, .copied_bytes = copied_bytes};
    size_t mark = in->gathered.length;
    bool is_list = sources->kind == VALUE_LIST;
    bool ok = (hash_map_init(&job.taken_keys, &scratch, 0) || fault_out_of_memory(in->error)) &&
              gather_new_members(&job, object);
    for (size_t i = 0; ok && i < (is_list ? value_length(sources) : 1); i++)
        ok = gather_new_members(&job, is_list ? value_item(sources, i) : sources);
    arena_free(&scratch);
    return ok && scanner_close_unchecked_object(in, object, mark);
}
