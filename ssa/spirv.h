// SPIR-V's enumerants. The IR uses them as they are wherever it has nothing of its own to say.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

// Newer than the oldest SPIRV-Headers that we build with. As macros they also stand beside newer headers.
#define SpvExecutionModeMaximallyReconvergesKHR ((SpvExecutionMode)6023)
#define SpvExecutionModeRequireFullQuadsKHR ((SpvExecutionMode)5089)
#define SpvCapabilityQuadControlKHR ((SpvCapability)5087)
#define SpvOpGroupNonUniformQuadAllKHR ((SpvOp)5110)
#define SpvOpGroupNonUniformQuadAnyKHR ((SpvOp)5111)
#define SpvCapabilityCooperativeMatrixKHR ((SpvCapability)6022)
#define SpvOpTypeCooperativeMatrixKHR ((SpvOp)4456)
#define SpvOpCooperativeMatrixLoadKHR ((SpvOp)4457)
#define SpvOpCooperativeMatrixStoreKHR ((SpvOp)4458)
#define SpvOpCooperativeMatrixLengthKHR ((SpvOp)4460)
#define SpvCapabilityUntypedPointersKHR ((SpvCapability)4473)
#define SpvCapabilityDescriptorHeapEXT ((SpvCapability)5128)
#define SpvOpTypeUntypedPointerKHR ((SpvOp)4417)
#define SpvOpUntypedVariableKHR ((SpvOp)4418)
#define SpvOpUntypedAccessChainKHR ((SpvOp)4419)
#define SpvOpTypeBufferEXT ((SpvOp)5115)
#define SpvOpBufferPointerEXT ((SpvOp)5119)
#define SpvOpUntypedImageTexelPointerEXT ((SpvOp)5126)
#define SpvOpConstantSizeOfEXT ((SpvOp)5129)
#define SpvBuiltInSamplerHeapEXT ((SpvBuiltIn)5122)
#define SpvBuiltInResourceHeapEXT ((SpvBuiltIn)5123)
#define SpvDecorationArrayStrideIdEXT ((SpvDecoration)5124)
