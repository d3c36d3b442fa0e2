// How the C examples stop on a failure.
#ifndef CHECK_H
#define CHECK_H

#include <spvlower.h>
#include <stdio.h>

// The context may be null.
static inline void check(const spvl_context *context, spvl_status status) {
  if (status == SPVL_OK) return;
  fprintf(stderr, "spvlower failed with status %u\n%s", (unsigned)status, spvl_context_diagnostic_text(context).data);
  exit(1);
}

#endif
