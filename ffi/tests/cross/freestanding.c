// A program that needs no C library's headers, for systems whose SDK is missing.
#include <spvlower.h>

int main(void) { return spvl_version() != SPVL_VERSION; }
