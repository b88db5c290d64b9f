/* Which hosts and addresses an agent's `network` allows. Nothing here connects: they are only
 * text. */
#include "harness.h"

#include "base/macros.h"
#include "box/zones/hosts.h"

typedef struct {
    const char *host;
    bool is_allowed;
} example;

static void expect(bool (*allows)(const name_list *, const host_port *), const char *entry,
                   const example *examples, size_t count)
{
    arena pool = {0};
    name_list entries = {0};
    fault error;
    assert_true(hosts_check_entry(entry, &error));
    assert_true(names_add(&entries, &pool, entry));
    for (size_t i = 0; i < count; i++) {
        host_port host;
        assert_true(host_parse(span_of(examples[i].host), &host));
        if (allows(&entries, &host) != examples[i].is_allowed)
            fail_msg("%s under %s", examples[i].host, entry);
    }
    arena_free(&pool);
}

#define EXPECT(allows, entry, ...)                                                                 \
    expect(allows, entry, (const example[]){__VA_ARGS__}, COUNT_OF(((example[]){__VA_ARGS__})))

static void names_match_whole_and_by_port(void **state)
{
    (void)state;
    EXPECT(hosts_allow, "Example.org", {"example.org:443", true}, {"EXAMPLE.ORG.:80", true},
           {"example.org:8443", false}, {"a.example.org:443", false}, {"myexample.org:443", false},
           {"example.org.test:443", false});
    EXPECT(hosts_allow, "*.example.org:8443", {"a.example.org:8443", true},
           {"a.b.example.org:8443", true}, {"a.example.org:443", false},
           {"example.org:8443", false}, {"myexample.org:8443", false});
    EXPECT(hosts_allow, "[2001:DB8:0::1]", {"[2001:db8::1]:443", true},
           {"[2001:db8::2]:443", false});
}

static void a_name_may_lead_only_to_a_public_address(void **state)
{
    (void)state;
    EXPECT(hosts_allow_address, "example.org", {"0.0.0.0:80", false}, {"9.255.255.255:80", true},
           {"10.0.0.0:80", false}, {"10.255.255.255:80", false}, {"11.0.0.0:80", true},
           {"100.63.255.255:80", true}, {"100.64.0.0:80", false}, {"100.128.0.0:80", true},
           {"127.8.8.8:80", false}, {"169.254.0.7:80", false}, {"172.15.255.255:80", true},
           {"172.16.0.0:80", false}, {"172.31.255.255:80", false}, {"172.32.0.0:80", true},
           {"192.168.1.1:80", false}, {"224.0.0.1:80", false}, {"255.255.255.255:80", false});
    EXPECT(hosts_allow_address, "example.org", {"[2001:db8::1]:80", true}, {"[::]:80", false},
           {"[::1]:80", false}, {"[fe80::1]:80", false}, {"[fd00::1]:80", false},
           {"[ff02::1]:80", false}, {"[::ffff:10.0.0.1]:80", false}, {"[::ffff:11.0.0.1]:80", true},
           {"[64:ff9b::a00:1]:80", false}, {"[2002:7f00:1::]:80", false}, {"[2001::1]:80", false});
}

static void unless_that_address_is_listed_itself(void **state)
{
    (void)state;
    EXPECT(hosts_allow_address, "10.0.0.1:8080", {"10.0.0.1:8080", true}, {"10.0.0.1:80", false},
           {"10.0.0.2:8080", false});
    EXPECT(hosts_allow_address, "*.0.0.1", {"10.0.0.1:80", false});
}

static void a_range_holds_addresses_and_no_names(void **state)
{
    (void)state;
    EXPECT(hosts_allow, "10.2.0.0/15", {"10.2.0.0:80", true}, {"10.3.255.255:443", true},
           {"10.4.0.0:80", false}, {"10.1.255.255:80", false}, {"10.2.0.1:22", false},
           {"10.2.0.1.example.org:80", false}, {"10.2.1:80", false},
           {"[::ffff:10.2.0.1]:80", false});
    EXPECT(hosts_allow, "fd00::/8:5432", {"[fdff::1]:5432", true}, {"[fe00::1]:5432", false},
           {"[fd00::1]:443", false}, {"253.0.0.0:5432", false});
    EXPECT(hosts_allow, "0.0.0.0/0", {"192.0.2.1:80", true}, {"example.org:80", false});
    EXPECT(hosts_allow_address, "10.2.0.0/16", {"10.2.0.1:22", true}, {"10.3.0.1:22", false});
    EXPECT(hosts_allow_address, "[fd00::]/8:22", {"[fd00::1]:22", true}, {"[fd00::1]:23", false});
}

static void no_proxy_is_read_as_other_programs_read_it(void **state)
{
    (void)state;
    const char *list = "corp.test, .a.test,*.B.test port.test:8080,10.2.0.0/16,fd00::1,0.1,<local>";
    static const example examples[] = {
        {"corp.test:1", true},    {"x.corp.test:1", true}, {"mycorp.test:1", false},
        {"a.test:1", true},       {"x.y.b.test:1", true},  {"port.test:8080", true},
        {"port.test:443", false}, {"10.2.3.4:1", true},    {"10.3.0.1:1", false},
        {"[fd00::1]:1", true},    {"other.test:1", false},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        host_port host;
        assert_true(host_parse(span_of(examples[i].host), &host));
        if (hosts_bypass(list, &host) != examples[i].is_allowed)
            fail_msg("%s", examples[i].host);
    }
}

static void malformed_entries_are_refused(void **state)
{
    (void)state;
    const char *const entries[] = {"",     "*",   "*.",  "a.*.org", "a..org",        "a.org..",
                                   "a b",  "a:",  "a:0", "a:65536", "a:1:2",         "::1",
                                   "[::1", "[a]", "a/b", "u@a",     "bücher.example"};
    fault error;
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (hosts_check_entry(entries[i], &error))
            fail_msg("%s was taken", entries[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_match_whole_and_by_port),
        cmocka_unit_test(a_name_may_lead_only_to_a_public_address),
        cmocka_unit_test(unless_that_address_is_listed_itself),
        cmocka_unit_test(a_range_holds_addresses_and_no_names),
        cmocka_unit_test(no_proxy_is_read_as_other_programs_read_it),
        cmocka_unit_test(malformed_entries_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
