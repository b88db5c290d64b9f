#include "box/zones/hosts.h"

#include "base/pieces.h"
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

void host_add_text(buffer *out, const host_port *host)
{
    buffer_printf(out, strchr(host->name, ':') ? "[%s]:%u" : "%s:%u", host->name, host->port);
}

typedef struct {
    int bits; /* 32 or 128; 0 if the text was no address */
    unsigned char bytes[sizeof(struct in6_addr)];
} ip_address;

static ip_address read_address(const char *text)
{
    ip_address address = {0};
    if (inet_pton(AF_INET, text, address.bytes) == 1)
        address.bits = 32;
    else if (inet_pton(AF_INET6, text, address.bytes) == 1)
        address.bits = 128;
    return address;
}

static ip_address first_of_range(ip_address address, int prefix)
{
    for (int bit = prefix; bit < address.bits; bit++)
        address.bytes[bit / 8] &= (unsigned char)~(0x80U >> bit % 8);
    return address;
}

static bool is_same_address(ip_address a, ip_address b)
{
    return a.bits == b.bits && memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

/* One entry of `network`, parsed. */
typedef struct {
    enum { ONE_HOST, NAMES_BENEATH, RANGE } kind;
    host_port host;
    int prefix; /* of a range: how many of the leading bits must match */
} listed_hosts;

/* Reads ADDRESS/PREFIX, and any port. An IPv6 address needs no brackets here, since the slash ends
 * it. */
static bool parse_range(span text, listed_hosts *listed)
{
    span base = span_take_until(&text, '/');
    int64_t prefix;
    bool ok = (span_first(base) == '[' ? parse_bracketed(base, &listed->host)
                                       : copy_name(base, ":.", &listed->host)) &&
              !listed->host.port && span_take_number(&text, &prefix) &&
              parse_port(text, &listed->host.port);
    int bits = read_address(listed->host.name).bits;
    listed->kind = RANGE;
    listed->prefix = ok ? (int)prefix : 0;
    return ok && bits && prefix <= bits;
}

static bool parse_entry(span text, listed_hosts *listed)
{
    *listed = (listed_hosts){0};
    if (span_holds(text, SPAN("/")))
        return parse_range(text, listed);
    listed->kind = span_take(&text, "*.") ? NAMES_BENEATH : ONE_HOST;
    return host_parse(text, &listed->host);
}

/* Refuses a range that does not start at its first address. `10.2.3.0/16` may be a slip for /24,
 * and would open far more than was meant. */
static bool check_range(const char *entry, const listed_hosts *listed, fault *error)
{
    ip_address written = read_address(listed->host.name);
    ip_address first = first_of_range(written, listed->prefix);
    char text[INET6_ADDRSTRLEN] = "";
    inet_ntop(first.bits == 32 ? AF_INET : AF_INET6, first.bytes, text, sizeof text);
    return is_same_address(written, first) ||
           fault_set(error, "the range %s starts at %s; write that address, or a longer prefix",
                     entry, text);
}

bool hosts_check_entry(const char *entry, fault *error)
{
    listed_hosts listed;
    if (strcmp(entry, "none") == 0 || strcmp(entry, "host") == 0)
        return fault_set(error, "the network \"%s\" stands alone, not in a list of hosts", entry);
    if (strstr(entry, "://"))
        return fault_set(error, "network takes hosts such as \"example.org:8443\", not addresses "
                                "of pages; leave out the scheme and the path");
    if (!parse_entry(span_of(entry), &listed))
        return fault_set(error,
                         "%s is no host; write example.org, *.example.org, 192.0.2.1, "
                         "[2001:db8::1] or 10.2.0.0/16, in ASCII, and then :PORT unless it is 80 "
                         "or 443",
                         text_quote(span_of(entry)).text);
    return listed.kind != RANGE || check_range(entry, &listed, error);
}

static bool is_beneath(const char *name, const char *domain)
{
    size_t extra = strlen(name) - strlen(domain);
    return strlen(name) > strlen(domain) && name[extra - 1] == '.' &&
           strcmp(name + extra, domain) == 0;
}

static bool covers_name(const listed_hosts *listed, const char *name)
{
    if (listed->kind == RANGE)
        return is_same_address(first_of_range(read_address(name), listed->prefix),
                               first_of_range(read_address(listed->host.name), listed->prefix));
    return listed->kind == NAMES_BENEATH ? is_beneath(name, listed->host.name)
                                         : strcmp(name, listed->host.name) == 0;
}

static bool covers_port(const listed_hosts *listed, unsigned port)
{
    return listed->host.port ? port == listed->host.port : port == HTTP_PORT || port == HTTPS_PORT;
}

static bool find_entry(const name_list *entries, const host_port *wanted, bool is_resolved)
{
    for (size_t i = 0; i < entries->count; i++) {
        listed_hosts listed;
        if (!parse_entry(span_of(entries->each[i]), &listed) ||
            (is_resolved && listed.kind == NAMES_BENEATH) || !covers_name(&listed, wanted->name))
            continue;
        if (covers_port(&listed, wanted->port) ||
            (is_resolved && listed.kind == RANGE && !listed.host.port))
            return true;
    }
    return false;
}

bool hosts_allow(const name_list *entries, const host_port *wanted)
{
    return find_entry(entries, wanted, false);
}

static bool bypasses(span entry, const host_port *wanted)
{
    listed_hosts listed;
    if (span_is(entry, "*") || span_equals_ignoring_case(entry, span_of(wanted->name)))
        return true;
    span_take(&entry, "*");
    span_take(&entry, ".");
    return parse_entry(entry, &listed) && (!listed.host.port || listed.host.port == wanted->port) &&
           (covers_name(&listed, wanted->name) ||
            (!read_address(wanted->name).bits && is_beneath(wanted->name, listed.host.name)));
}

bool hosts_bypass(const char *list, const host_port *wanted)
{
    for (size_t length; list && *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, ", ");
        if (length && bypasses((span){list, length}, wanted))
            return true;
    }
    return false;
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
           find_entry(entries, address, true);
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
        listed_hosts listed;
        if (parse_entry(span_of(entries->each[i]), &listed) && host_is_loopback(&listed.host))
            return true;
    }
    return false;
}

bool hosts_entry_is_loopback_address(const char *entry, host_port *address)
{
    return host_parse(span_of(entry), address) && host_is_loopback(address) &&
           read_address(address->name).bits;
}

bool published_port_parse(const char *entry, published_port *ports, fault *error)
{
    span rest = span_of(entry);
    int64_t on_host;
    bool ok = span_take_number(&rest, &on_host) && on_host > 0 && on_host <= HIGHEST_PORT;
    ports->on_host = ports->in_box = (unsigned)on_host;
    return (ok && parse_port(rest, &ports->in_box)) ||
           fault_set(error,
                     "%s is no port to publish; write 3000, or \"8080:3000\" for the host's 8080 "
                     "and the box's 3000. It is always on the host's loopback",
                     text_quote(span_of(entry)).text);
}
