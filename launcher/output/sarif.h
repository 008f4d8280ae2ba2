/* The merged findings as a SARIF 2.1.0 log, for CI services and editors. */
#ifndef OUTPUT_SARIF_H
#define OUTPUT_SARIF_H

#include "logs/merged_findings.h"

/* file may be "-", and source_root NULL for the current folder. False, after saying why, on failure. */
bool sarif_write(const char *file, const struct merged_findings *merged, const char *source_root);

/* Exits with a message if writing to the file would overwrite a JSON log. */
void sarif_check_target(const char *file);

#endif
