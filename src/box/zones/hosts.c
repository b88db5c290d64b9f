#include "box/zones/hosts.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <sys/socket.h>

enum { HTTP_PORT = 80, HTTPS_PORT = 443, HIGHEST_PORT = 65535 };

static bool parse_port(span text, unsigned *port)
{
    if (text.length == 0)
        return true;
    bool has_digits = text.bytes[0] == ':' && text.length > 1 && text.length <= strlen(":65535");
    int64_t number = has_digits ? ascii_fixed_number(text.bytes + 1, (int)text.length - 1, 10) : 0;
    *port = (unsigned)number;
    return number > 0 && number <= HIGHEST_PORT;
}

static bool copy_name(span name, const char *also_allowed, host_port *host)
{
    if (name.length == 0 || name.length >= sizeof host->name)
        return false;
    for (size_t i = 0; i < name.length; i++) {
        char byte = host->name[i] = ascii_lower(name.bytes[i]);
        if (!ascii_is_letter(byte) && !ascii_is_digit(byte) &&
            !(byte && strchr(also_allowed, byte)))
            return false;
    }
    return true;
}

static bool parse_bracketed(span text, host_port *host)
{
    const char *end = memchr(text.bytes, ']', text.length);
    struct in6_addr address;
    return end && copy_name(span_between(text.bytes + 1, end), ":.", host) &&
           inet_pton(AF_INET6, host->name, &address) == 1 &&
           inet_ntop(AF_INET6, &address, host->name, sizeof host->name) &&
           parse_port(span_between(end + 1, text.bytes + text.length), &host->port);
}

bool host_parse(span text, host_port *host)
{
    *host = (host_port){0};
    if (span_starts_with(text, SPAN("[")))
        return parse_bracketed(text, host);
    const char *end = text.bytes + text.length;
    const char *colon = memchr(text.bytes, ':', text.length);
    span name = span_between(text.bytes, colon ? colon : end);
    if (name.length && name.bytes[name.length - 1] == '.')
        name.length--;
    return copy_name(name, ".-_", host) && host->name[0] != '.' && !strstr(host->name, "..") &&
           host->name[name.length - 1] != '.' &&
           parse_port(span_between(colon ? colon : end, end), &host->port);
}

static bool is_wildcard(const char *entry)
{
    return span_starts_with(span_of(entry), SPAN("*."));
}

static bool parse_entry(const char *entry, host_port *host)
{
    return host_parse(span_of(entry + (is_wildcard(entry) ? 2 : 0)), host);
}

bool hosts_check_entry(const char *entry, fault *error)
{
    host_port host;
    if (strcmp(entry, "none") == 0 || strcmp(entry, "host") == 0)
        return fault_set(error, "the network \"%s\" stands alone, not in a list of hosts", entry);
    if (strstr(entry, "://"))
        return fault_set(error, "network takes hosts such as \"example.org:8443\", not addresses "
                                "of pages; leave out the scheme and the path");
    return parse_entry(entry, &host) ||
           fault_set(error,
                     "%s is no host; write example.org, *.example.org, 192.0.2.1 or [2001:db8::1], "
                     "in ASCII, and then :PORT unless it is 80 or 443",
                     text_quote(span_of(entry)).text);
}

static bool is_beneath(const char *name, const char *domain)
{
    size_t extra = strlen(name) - strlen(domain);
    return strlen(name) > strlen(domain) && name[extra - 1] == '.' &&
           strcmp(name + extra, domain) == 0;
}

static bool find_entry(const name_list *entries, const host_port *wanted, bool takes_wildcards)
{
    for (size_t i = 0; i < entries->count; i++) {
        host_port listed;
        if (!parse_entry(entries->each[i], &listed))
            continue;
        bool has_name = is_wildcard(entries->each[i])
                            ? takes_wildcards && is_beneath(wanted->name, listed.name)
                            : strcmp(wanted->name, listed.name) == 0;
        if (has_name && (listed.port ? wanted->port == listed.port
                                     : wanted->port == HTTP_PORT || wanted->port == HTTPS_PORT))
            return true;
    }
    return false;
}

bool hosts_allow(const name_list *entries, const host_port *wanted)
{
    return find_entry(entries, wanted, true);
}

static bool is_public_ipv4(const unsigned char *bytes)
{
    static const struct {
        uint32_t start;
        int prefix;
    } reserved[] = {
        {0x00000000, 8},  /* this machine */
        {0x0a000000, 8},  /* private */
        {0x64400000, 10}, /* behind a carrier, and some VPNs */
        {0x7f000000, 8},  /* loopback */
        {0xa9fe0000, 16}, /* link-local, where clouds keep their metadata */
        {0xac100000, 12}, /* private */
        {0xc0000000, 24}, /* protocols' own */
        {0xc0a80000, 16}, /* private */
        {0xc6120000, 15}, /* benchmarks */
        {0xe0000000, 3},  /* multicast, and the rest */
    };
    uint32_t address;
    memcpy(&address, bytes, sizeof address);
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if ((ntohl(address) ^ reserved[i].start) >> (32 - reserved[i].prefix) == 0)
            return false;
    return true;
}

static bool is_public_ipv6(const unsigned char *bytes)
{
    static const unsigned char mapped[12] = {[10] = 0xff, [11] = 0xff};
    static const unsigned char translated[12] = {0x00, 0x64, 0xff, 0x9b};
    static const unsigned char six_to_four[2] = {0x20, 0x02};
    static const unsigned char teredo[4] = {0x20, 0x01};
    if (memcmp(bytes, mapped, sizeof mapped) == 0 ||
        memcmp(bytes, translated, sizeof translated) == 0)
        return is_public_ipv4(bytes + sizeof mapped);
    if (memcmp(bytes, six_to_four, sizeof six_to_four) == 0)
        return is_public_ipv4(bytes + sizeof six_to_four);
    bool is_global_unicast = bytes[0] >> 5 == 1;
    return is_global_unicast && memcmp(bytes, teredo, sizeof teredo) != 0;
}

bool hosts_allow_address(const name_list *entries, const host_port *address)
{
    unsigned char bytes[sizeof(struct in6_addr)];
    return (inet_pton(AF_INET, address->name, bytes) == 1 && is_public_ipv4(bytes)) ||
           (inet_pton(AF_INET6, address->name, bytes) == 1 && is_public_ipv6(bytes)) ||
           find_entry(entries, address, false);
}

bool host_is_loopback(const host_port *host)
{
    unsigned char bytes[sizeof(struct in_addr)];
    return strcmp(host->name, "localhost") == 0 || strcmp(host->name, "::1") == 0 ||
           (inet_pton(AF_INET, host->name, bytes) == 1 && bytes[0] == 127);
}

bool hosts_have_loopback(const name_list *entries)
{
    for (size_t i = 0; i < entries->count; i++) {
        host_port listed;
        if (parse_entry(entries->each[i], &listed) && host_is_loopback(&listed))
            return true;
    }
    return false;
}
