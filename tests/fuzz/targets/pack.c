// What libFuzzer calls for packs. Its own mutations suit them, as the property repairs the checksums.
#include <stdlib.h>

#include "tests/pack/property.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!pack_holds(data, size))
        abort();
    return 0;
}
