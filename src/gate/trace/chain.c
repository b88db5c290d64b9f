#include "gate/trace/chain.h"

void chain_start(chain *links, int descriptor)
{
    *links = (chain){.out.descriptor = descriptor};
    digester_start(&links->state);
}

static void hash_new_bytes(chain *links)
{
    span pending = buffer_span(chain_body(links));
    digester_add(&links->state,
                 (span){pending.bytes + links->hashed, pending.length - links->hashed});
}

static void release_bytes(chain *links)
{
    if (links->out.descriptor == CHAIN_ONLY_HASHED)
        buffer_clear(chain_body(links));
    output_flush_if_full(&links->out);
    links->hashed = chain_body(links)->length;
}

void chain_spill(chain *links)
{
    hash_new_bytes(links);
    release_bytes(links);
}

void chain_seal(chain *links)
{
    buffer *line = chain_body(links);
    if (links->last.hex[0]) {
        buffer_add(line, SPAN(",\"prev\":\""));
        buffer_add(line, digest_span(&links->last));
        buffer_add_byte(line, '"');
    }
    buffer_add_byte(line, '}');
    hash_new_bytes(links);
    links->last = digester_finish(&links->state);
    digester_start(&links->state);
    if (!line->failed)
        line->length--;
    buffer_add(line, SPAN(",\"hash\":\""));
    buffer_add(line, digest_span(&links->last));
    buffer_add(line, SPAN("\"}\n"));
    release_bytes(links);
}

void chain_free(chain *links)
{
    output_free(&links->out);
}
