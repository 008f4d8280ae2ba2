/* The table of passes. */
#ifndef REWRITER_PASSES_TABLE_H
#define REWRITER_PASSES_TABLE_H

/* Enables those whose bit of enum protocol_check is set. */
void table_enable_passes(unsigned checks);

#endif
