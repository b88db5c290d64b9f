/* The certificates that the caller trusts. Behind a company's proxy they include the company's own,
 * which pip, Node.js and Java would not find by themselves. */
#pragma once

#include "box/zones/sandbox.h"

/* The variables in which programs look for a file of certificates. The list ends with NULL. The
 * first CERTIFICATE_VARIABLES_FOR_SYSTEM are read by programs that bring a list of their own in
 * place of the system's. */
extern const char *const certificate_variables[];
enum { CERTIFICATE_VARIABLES_FOR_SYSTEM = 4 };

/* The system's file of certificates, or NULL. */
const char *certificates_of_system(void);

/* Who will trust the certificates: the box's programs, or the proxy when it sends a secret's
 * key. */
typedef enum { TRUST_FOR_BOX, TRUST_FOR_KEYS } trust_purpose;

/* Adds the certificates that the caller's variables name, and then the system's. Returns false, and
 * adds nothing, if they name none but the system's. Nothing else in those files is copied, since
 * one may hold a private key too. For keys, no file counts that an agent could have changed. */
bool certificates_gather(const sandbox *zones, trust_purpose purpose, buffer *out);

/* Adds what certificates_gather() gave, as a key store of Java's own format, JKS. */
void certificates_add_for_java(buffer *out, span gathered);
