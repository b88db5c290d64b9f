#include "box/zones/credentials.h"

#include "base/system/file.h"

#include <fcntl.h>
#include <unistd.h>

#define MAVEN_SETTINGS "conf/settings.xml"

static const char *const credential_files[] = {
    ".condarc",     "condarc",
    ".npmrc",       "etc/npmrc",
    "etc/gemrc",    "pip.conf",
    "credentials",  "credentials.toml",
    MAVEN_SETTINGS, "conf/management/jmxremote.password",
};

bool credentials_may_be(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(credential_files); i++)
        if (strstr(path, credential_files[i]))
            return true;
    return false;
}

static bool names_a_login(span xml)
{
    static const char *const signs[] = {"<server>",     "<server ",     "<proxy>", "<proxy ",
                                        "<properties>", "<properties ", "@"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (memmem(xml.bytes, xml.length, signs[i], strlen(signs[i])))
            return true;
    return false;
}

/* True if Maven's settings hold no log-in, and can be shown. Every Maven comes with that file, and
 * does not start if it is there but cannot be read. As it comes, all its passwords are examples in
 * comments. */
static bool are_plain_maven_settings(const char *path)
{
    enum { LONGEST = 1 << 16 };
    buffer contents = {0};
    bool is_plain = path_read_start(path, LONGEST, &contents) && contents.length < LONGEST &&
                    strlen(buffer_string(&contents)) == contents.length && !contents.failed;
    for (const char *at = buffer_string(&contents); is_plain && at;) {
        const char *comment = strstr(at, "<!--");
        is_plain = !names_a_login(comment ? span_between(at, comment) : span_of(at));
        at = comment ? strstr(comment, "-->") : NULL;
    }
    buffer_free(&contents);
    return is_plain;
}

/* Adds `file` with its folder resolved, since a lock is mounted on a path with no links before its
 * last step. */
static void remember(plan *reach, const char *file, name_list *found)
{
    path_text folder;
    fault ignored;
    if (path_resolve("/", path_parent(file).text, NULL, &folder, &ignored))
        plan_remember(reach, found, path_join(folder.text, file_base_name(file)).text);
}

void credentials_find(plan *reach, const char *folder, name_list *found)
{
    SCOPED_DESCRIPTOR opened = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (size_t i = 0; i < COUNT_OF(credential_files); i++) {
        if (!path_may_be_in(opened, credential_files[i]))
            continue;
        path_text file = path_join(folder, credential_files[i]);
        if (access(file.text, F_OK) == 0 && !(strcmp(credential_files[i], MAVEN_SETTINGS) == 0 &&
                                              are_plain_maven_settings(file.text)))
            remember(reach, file.text, found);
    }
}
