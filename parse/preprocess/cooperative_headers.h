// The text of vk/opcode_selector.h and of vk/khr/cooperative_matrix.h.
#pragma once

extern const char opcode_selector_header[], cooperative_matrix_header[];
