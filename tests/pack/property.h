// What must hold of any bytes, for the fuzzer and for the tests.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Sets the checksums of what looks like a pack, so that a change to it gets as far as a hostile pack's would.
void seal_pack(uint8_t *bytes, size_t size);

// Bytes that start as a pack does are sealed and read: that may fail, but must not depend on what the scratch memory
// held. Any others are packed, beside a near twin, and must come back as they were.
bool pack_holds(const uint8_t *bytes, size_t size);
