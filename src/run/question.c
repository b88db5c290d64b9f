#include "run/question.h"

#include "base/text.h"
#include "box/commands/command.h"
#include "formats/json_writer.h"
#include "run/config.h"

static decision ask_about_path(const plan *reach, const char *current, const char *path,
                               access_mode mode)
{
    if (path[0] == '~' && (!path[1] || path[1] == '/'))
        return access_check_path(reach, current, path_join(reach->zones->home, path + 1).text,
                                 mode);
    return access_check_path(reach, current, path, mode);
}

bool question_ask(const sandbox *zones, const char *agent_name, question_kind kind,
                  const char *subject, decision *answer, fault *error)
{
    const agent_settings *agent = sandbox_find_agent(zones, agent_name, error);
    *answer = decision_refuse(ZONE_SYSTEM, "%s", agent ? "No answer" : error->message);
    if (!agent)
        return true;
    path_text current;
    plan reach;
    bool ok = plan_make(&reach, zones, agent, error) && config_current_folder(&current, error);
    if (ok && kind == ASK_COMMAND)
        *answer =
            command_check_line(&reach, plan_start_folder(&reach, current.text), span_of(subject));
    else if (ok)
        *answer = ask_about_path(&reach, current.text, subject,
                                 kind == ASK_READ ? ACCESS_READ : ACCESS_WRITE);
    plan_free(&reach);
    return ok;
}

void question_add_answer(buffer *out, const decision *answer, bool as_json)
{
    if (as_json) {
        buffer_printf(out, "{\"allowed\": %s, \"reason\": ", answer->allowed ? "true" : "false");
        json_add_safe_text(out, span_of(answer->reason));
        buffer_printf(out, ", \"zone\": \"%s\"}", zone_name(answer->where));
    } else {
        buffer_add_string(out, answer->allowed ? "allowed: " : "refused: ");
        text_add_escaped(out, span_of(answer->reason));
        buffer_printf(out, "  (zone %s)", zone_name(answer->where));
    }
}
