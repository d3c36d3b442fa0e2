// spvlower and another Rust library both work in one program.
#include <stdbool.h>

#include "test.h"

bool neighbour_catches_its_panic(void);

int main(void) {
  spvl_context *context = heap_context();
  EXPECT(spvl_module_word_count(compile(context, NULL)) && neighbour_catches_its_panic());
  spvl_context_destroy(context);
  return 0;
}
