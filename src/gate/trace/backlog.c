#include "gate/trace/backlog.h"

#include "model/attachment.h"
#include "model/reference.h"

/* How much is handed to the second thread at a time. Sealing that much takes far longer than
 * starting a thread. */
enum { BATCH_BYTES = 512 << 10 };

static void seal_input(chain *links, const input *in)
{
    digest sha256 = digest_of(input_bytes(in));
    record_write_input(links, in, &sha256);
}

static void seal_inputs(void *context)
{
    const backlog *waiting = context;
    input_set inputs = waiting->inputs;
    seal_input(waiting->links, inputs.policy);
    for (const attachment *file = inputs.attachments; file; file = file->next)
        seal_input(waiting->links, &file->source);
    if (inputs.baseline)
        seal_input(waiting->links, inputs.baseline);
    for (size_t i = 0; inputs.references && i < inputs.references->count; i++)
        seal_input(waiting->links, &inputs.references->each[i].source);
    seal_input(waiting->links, inputs.document);
}

void backlog_add_inputs(backlog *waiting, input_set inputs)
{
    waiting->inputs = inputs;
    if (waiting->may_use_thread && input_bytes(inputs.document).length >= BATCH_BYTES)
        errand_start(&waiting->sealing, seal_inputs, waiting);
    else
        seal_inputs(waiting);
}

static void seal_bodies(chain *links, buffer *bodies)
{
    chain_body(links)->failed |= bodies->failed;
    span rest = buffer_span(bodies);
    for (const char *end; (end = memchr(rest.bytes, '\n', rest.length));) {
        buffer_add(chain_body(links), span_between(rest.bytes, end));
        chain_seal(links);
        rest = span_between(end + 1, rest.bytes + rest.length);
    }
    buffer_clear(bodies);
}

static void seal_handed_over(void *context)
{
    backlog *waiting = context;
    seal_bodies(waiting->links, &waiting->handed_over);
}

static void hand_over(backlog *waiting)
{
    errand_await(&waiting->sealing);
    buffer emptied = waiting->handed_over;
    waiting->handed_over = waiting->gathered;
    waiting->gathered = emptied;
    errand_start(&waiting->sealing, seal_handed_over, waiting);
}

void backlog_add_finding(backlog *waiting, const finding *item, size_t seq)
{
    if (!waiting->may_use_thread) {
        record_add_finding(chain_body(waiting->links), item, seq);
        chain_seal(waiting->links);
        return;
    }
    record_add_finding(&waiting->gathered, item, seq);
    buffer_add_byte(&waiting->gathered, '\n');
    if (waiting->gathered.length >= BATCH_BYTES)
        hand_over(waiting);
}

void backlog_settle(backlog *waiting)
{
    errand_await(&waiting->sealing);
    seal_bodies(waiting->links, &waiting->gathered);
}

void backlog_free(backlog *waiting)
{
    errand_await(&waiting->sealing);
    buffer_free(&waiting->handed_over);
    buffer_free(&waiting->gathered);
}
