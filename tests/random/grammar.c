// The productions. `$X` stands for the symbol X, and `@N` repeats the text of the Nth `$`. Where nesting must end, a
// small letter takes the place of its capital.
//
// A, a  a statement            N  a declaration          X  an exit, or nothing
// U, u  a uint                 W  a wave operation       C, c  a bool
// D     a uint that is dynamically uniform               K  a constant from 0 to 3, once calls and [unroll] are undone
// I     an index of descriptors      T  a texture        G  a read of a gate: memory that another wave clears
// F, f  a float of the current type  i  one from the inputs      M  a float3x3       O  the observation of a uint
//
// derive.c writes the rest:
//
// B  a block       b  one without wave operations        e  a block to be echoed     r  its echo, with other literals
// s, 2, 3, 4  an F of so many lanes     w  an F of two to four, alike in one production       h  of the other precision
// t, y  the current type and its scalar        l, m, p  a swizzle for it: of four lanes, of three, the first ones
// n  a literal from 0 to 3      k  a literal float       o  a slot for a result      R  the function's result
// +X  a new variable of the sort X, visible after `$;` or the production         =X  a variable to assign to
// .X  a variable to read        (X  a call. Either of these falls back on a literal
#include "tests/random/grammar.h"

#define LOOP (MAY_BREAK | MAY_CONTINUE)

const Prelude preludes[] = {
    {0, "static uint lane;\n"
        "[[vk::binding(0)]] RWStructuredBuffer<uint> sums;\n"
        "[[vk::binding(4)]] StructuredBuffer<uint4> numbers;\n"
        "[[vk::binding(5)]] cbuffer Uniforms { uint4 uniforms; uint is_bound, closed_gate; };\n"},
    {REALS, "[[vk::binding(1)]] RWStructuredBuffer<float4> reals;\n"
            "[[vk::binding(2)]] RWStructuredBuffer<float4> exact;\n"
            // The fourth lanes of `padded`, and the fourth row and column of `part`, hold NaNs.
            "struct Input { float4 v[4], padded[2]; float4x4 whole, part; };\n"
            "[[vk::binding(6)]] StructuredBuffer<Input> inputs;\n"},
    {DESCRIPTORS, "[[vk::binding(3)]] RWStructuredBuffer<uint> tallies[4];\n"
                  "[[vk::binding(7)]] Texture2D<float> textures[4];\n"
                  "[[vk::binding(8)]] Texture2D<float> fixed_textures[4];\n"
                  "[[vk::binding(9)]] StructuredBuffer<uint> buffers[];\n"
                  "[[vk::binding(10)]] StructuredBuffer<uint> fixed_buffers[4];\n"
                  "[[vk::binding(11)]] StructuredBuffer<uint> absent;\n"
                  "[[vk::binding(0, 1)]] SamplerState nearest;\n"
                  "struct Push { uint values[4]; }; [[vk::push_constant]] Push push;\n"
                  // Too long to be inlined.
                  "uint total(Texture2D<float> t, uint x) { uint sum = 0;"
                  " for (uint i = 0; i <= x % 3; i++) sum += (uint)t[uint2((x + i) % 8, 0)]; return sum; }\n"
                  "uint advance(uint k, out uint next, uint x) { next = (k + 1) % 4; return total(textures[0], x) * x "
                  "/ (k + 1); }\n"},
    {WAITS, "[[vk::binding(12)]] globallycoherent RWStructuredBuffer<uint> gates;\n"
            "[[vk::binding(13)]] globallycoherent RWByteAddressBuffer raw_gates;\n"
            "[[vk::binding(14)]] globallycoherent RWBuffer<uint> typed_gates;\n"
            "[[vk::binding(15)]] globallycoherent RWTexture2D<uint> image_gates;\n"
            "groupshared uint shared_gates[32];\n"
            "[noinline] uint peek(uint i) { return gates[i]; }\n"
            "[noinline] uint peek_shared(uint i) { return shared_gates[i]; }\n"
            "[noinline] uint peek_at(globallycoherent RWBuffer<uint> b, uint i) { return b[i]; }\n"
            "void await(uint i) { while (gates[i] != 0) {} }\n"
            "void await_at(globallycoherent RWTexture2D<uint> t, uint i) { while (t[uint2(i, 0)] != 0) {} }\n"},
};

const uint32_t prelude_count = COUNT_OF(preludes);

// clang-format off
const Production productions[] = {
    // ---- Statements
    {'a', 8, INTEGERS | EFFECTS, .text = "$O"},
    {'a', 1, EFFECTS, .text = "$O"},
    {'a', 4, INTEGERS, .text = "$=U = @1 * 5 + $U;"},
    {'a', 2, INTEGERS, .text = "$=U = $U;"},
    {'a', 2, INTEGERS, .text = "$=U = $(U;"},
    {'a', 1, WAITS, .text = "$(U;"},
    {'a', 4, WAVES | EFFECTS, .text = "sums[lane] += $W;"},
    {'a', 2, WAVES, .text = "$=U += $W;"},
    {'a', 2, DESCRIPTORS | EFFECTS, .text = "tallies[$I][lane] += $U;"},
    {'a', 1, DESCRIPTORS, .text = "{ uint stride; if (is_bound) absent.GetDimensions($=U, stride); }"},
    {'a', 2, DESCRIPTORS, .text = "{ Texture2D<float> $+T = textures[$n]; if ($C) @1 = textures[$I]; $;$=U += (uint)@1[uint2(lane, 0)]; }"},
    {'a', 1, DESCRIPTORS, .text = "{ uint next; $=U += advance($K, next, $u); @1 += fixed_buffers[next][lane]; }"},
    {'a', 3, WAITS, .text = "while ($G != 0) {}"},
    {'a', 1, WAITS, .text = "for (;;) { if ($G == 0) break; }"},
    {'a', 1, WAITS, .text = "{ uint seen; do seen = $G; while (seen != 0); $=U += seen; }"},
    {'a', 1, WAITS, .text = "await(lane * 4 + $n);"},
    {'a', 1, WAITS, .text = "await_at(image_gates, lane * 4 + $n);"},
    {'a', 16, REALS | EFFECTS, .text = "reals[lane * 32 + $o].$p = $F;"},
    {'a', 5, REALS, .text = "$=F = $F;"},
    {'a', 2, REALS, .text = "$=F += $F;"},
    {'a', 1, REALS, .text = "$=F *= $F;"},
    {'a', 8, PRECISE | EFFECTS, .text = "{ precise $t $+F = $F; exact[lane * 32 + $o].$p = @2; }"},
    {'a', 1, REALS | EFFECTS, .text = "{ $t a = $i, b = $i; exact[lane * 32 + $o].$p = mad(a, b, -(a * b)); }"},
    {'a', 1, REALS | EFFECTS, .text = "exact[lane * 32 + $o].$p = mad($i, $i, $i);"},
    {'O', 1, 0, .text = "sums[lane] = sums[lane] * 31 + $U;"},

    {'A', 24, REALS, .text = "$a"},
    {'A', 12, 0, .text = "$a"},
    {'A', 4, 0, .text = "if ($C) $B"},
    {'A', 3, 0, .text = "if ($C) $B else $B"},
    {'A', 1, 0, .text = "[branch] if ($C) $B else $B"},
    {'A', 1, 0, .text = "[flatten] if ($C) $B else $B"},
    {'A', 3, 0, .text = "if ($C) $e else $r"},
    {'A', 2, 0, .text = "{ $e $r $r }"},
    {'A', 2, INTEGERS, .text = "{ uint $+U = $U % 7; $;if (@1 == 0) $B else if (@1 == 1) $B else if (@1 == 2) $B else $B }"},
    {'A', 1, INTEGERS, .text = "{ uint $+U = $U % 5; $;if (@1 == $n || @1 == 4) $B else $B }"},
    {'A', 2, DESCRIPTORS, .text = "if ($C) $=U = total($T, $u); else @2 = total($T, @4);"},
    {'A', 1, DESCRIPTORS, .text = "if ($c) $=U += total(textures[$D % 4], lane); else @2 += total(textures[$D % 4], lane);"},
    {'A', 1, DESCRIPTORS, .text = "if ($c) sums[lane] += buffers[$D % 4][lane]; else sums[lane] += buffers[$D % 4][lane];"},
    {'A', 1, WAVES, .text = "{ uint $+U = $W; $;if ($C) { $=U += @2 + @1; $B } }"},
    // Only the lanes of a case with one label, which nothing falls into, are surely together.
    {'A', 2, INTEGERS, .text = "switch ($U % 5) { case 0: $B break; case 1: $B case 2: $b break; case 3: $B break; default: $b }",
     .adds = MAY_BREAK},
    {'A', 1, INTEGERS, .text = "switch ($U % 5) { case 0: $e break; case 1: $r break; default: $r }", .adds = MAY_BREAK, .removes = WAVES},
    {'A', 2, 0, .text = "for (uint $+D = 0, @1_end = $U % 4; @1 < @1_end; @1++) $;$B", .adds = LOOP},
    {'A', 1, 0, .text = "for (uint $+D = 0; @1 < $n; @1++) $;$B", .adds = LOOP},
    {'A', 1, 0, .text = "{ uint $+D = 0; $;[loop] do $B while (++@1 < 3 && $C); }", .adds = LOOP},
    {'A', 1, INTEGERS, .text = "for (uint $+D = 0; ; @1++) { $;if (@1 >= 3 || $C) { $a break; } $B }", .adds = LOOP},
    // DXC unrolls only a loop that has no other exit.
    {'A', 1, 0, .text = "[unroll] for (uint $+K = 0; @1 <= $n; @1++) $;$B", .removes = LOOP | MAY_RETURN},
    {'A', 3, DESCRIPTORS, .text = "[unroll] for (uint $+K = 0; @1 < 4; @1++) $;{ $a $a }"},

    {'N', 2, INTEGERS, .text = "uint $+U = $U;"},
    {'N', 1, DESCRIPTORS, .text = "uint $+D = $D;"},
    {'N', 1, DESCRIPTORS, .text = "Texture2D<float> $+T = $T;"},
    {'N', 6, REALS, .text = "$t $+F = $F;"},

    {'X', 8, 0, .text = ""},
    {'X', 2, MAY_BREAK, .text = "break;"},
    {'X', 2, MAY_CONTINUE, .text = "continue;"},
    {'X', 1, MAY_RETURN, .text = "return $R;"},

    // ---- Integers and bools
    {'u', 5, 0, .text = "$.U"},
    {'u', 2, 0, .text = "lane"},
    {'u', 3, 0, .text = "numbers[lane][$n]"},
    {'u', 1, 0, .text = "$D"},
    {'U', 4, 0, .text = "$u"},
    {'U', 2, 0, .text = "($U + $U)"},
    {'U', 1, 0, .text = "($U * $U)"},
    {'U', 1, 0, .text = "($U ^ $U)"},
    {'U', 1, 0, .text = "($U >> $n)"},
    {'U', 1, 0, .text = "($C ? $U : $U)"},
    {'U', 3, 0, .text = "$(U"},
    {'U', 4, WAVES, .text = "$W"},
    {'U', 4, DESCRIPTORS, .text = "((uint)$T[uint2($U % 8, 0)])"},
    {'U', 2, DESCRIPTORS, .text = "((uint)$T.SampleLevel(nearest, float2($U % 8 * 0.125, 0), 0))"},
    {'U', 1, DESCRIPTORS, .text = "total($T, $U)"},
    {'U', 2, DESCRIPTORS, .text = "buffers[$I][$U % 8]"},
    {'U', 2, DESCRIPTORS, .text = "fixed_buffers[$K][$U % 8]"},
    {'U', 2, DESCRIPTORS, .text = "push.values[$K]"},
    {'U', 2, VARYING_PUSH_INDICES, .text = "push.values[$D % 4]"},
    {'U', 1, DESCRIPTORS, .text = "(is_bound ? absent[$n] : $U)"},
    {'U', 3, REALS, .text = "((uint)min(max($s, 0), 1000))"},
    {'U', 3, REALS, .text = "((uint)$C)"},

    {'W', 3, 0, .text = "WaveActiveSum($U)"},
    {'W', 1, 0, .text = "WavePrefixSum($U)"},
    {'W', 1, 0, .text = "WaveActiveMax($U)"},
    {'W', 1, 0, .text = "WaveActiveBitXor($U)"},
    {'W', 1, 0, .text = "WaveReadLaneFirst($U)"},
    {'W', 1, 0, .text = "WaveActiveBallot($C).x"},
    {'W', 1, 0, .text = "WaveActiveCountBits(true)"},
    {'W', 1, 0, .text = "WavePrefixCountBits($C)"},

    {'c', 2, 0, .text = "(($u & 1) != 0)"},
    {'c', 2, 0, .text = "($u == $n)"},
    {'c', 1, 0, .text = "($u != $n)"},
    {'c', 1, 0, .text = "($u < 3)"},
    {'C', 6, INTEGERS, .text = "$c"},
    {'C', 2, 0, .text = "($U % 4 <= $n)"},
    {'C', 1, 0, .text = "($C && $C)"},
    {'C', 1, 0, .text = "($C || $C)"},
    {'C', 1, 0, .text = "(!$C)"},
    {'C', 1, WAVES, .text = "WaveIsFirstLane()"},
    {'C', 1, WAVES, .text = "WaveActiveAnyTrue($C)"},
    {'C', 1, WAVES, .text = "WaveActiveAllTrue($C)"},
    {'C', 2, REALS, .text = "($s < $s)"},
    {'C', 1, REALS, .text = "($s >= $s)"},
    {'C', 1, REALS, .text = "($s - $s < 0)"},
    {'C', 1, REALS, .text = "($s == $s)"},
    {'C', 1, REALS, .text = "($s != @1)"},
    {'C', 1, REALS, .text = "any($w > $w)"},
    {'C', 1, REALS, .text = "isnan($s)"},
    {'C', 1, REALS, .text = "isinf($s)"},
    {'C', 1, REALS, .text = "all(isfinite($w))"},
    {'C', 1, REALS, .text = "isnan($s * 0 + $s)"},
    {'C', 1, REALS, .text = "any(isnan(mul(($y4x4)inputs[lane].whole, $y4($3, 0))))"},
    {'C', 1, REALS, .text = "(($w * 0).x + (@1 - @1).y == 0)"},

    // ---- Descriptors and gates
    {'K', 6, 0, .text = "$.K"},
    {'K', 2, 0, .text = "$nu"},
    {'K', 1, 0, .text = "(($.K + $n) % 4)"},
    {'D', 2, 0, .text = "$.D"},
    {'D', 2, 0, .text = "uniforms[$n]"},
    {'D', 1, 0, .text = "($.D + $K)"},
    {'I', 2, 0, .text = "$K"},
    {'I', 3, 0, .text = "$D % 4"},
    {'I', 2, 0, .text = "NonUniformResourceIndex($u % 4)"},
    {'I', 1, 0, .text = "NonUniformResourceIndex($u) % 4"},
    {'I', 1, 0, .text = "numbers[NonUniformResourceIndex(lane)].x % 4"},
    {'T', 4, 0, .text = "$.T"},
    {'T', 4, 0, .text = "fixed_textures[$K]"},
    {'T', 3, 0, .text = "textures[$I]"},
    {'T', 1, 0, .text = "($c ? textures[$n] : textures[$I])"},
    {'G', 2, 0, .text = "gates[lane * 4 + $n]"},
    {'G', 1, 0, .text = "raw_gates.Load(lane * 16 + $n * 4)"},
    {'G', 2, 0, .text = "typed_gates[lane * 4 + $n]"},
    {'G', 2, 0, .text = "image_gates[uint2(lane * 4 + $n, 0)]"},
    {'G', 2, 0, .text = "shared_gates[lane * 4 + $n]"},
    {'G', 1, 0, .text = "peek(lane * 4 + $n)"},
    {'G', 1, 0, .text = "peek_shared(lane * 4 + $n)"},
    {'G', 1, 0, .text = "peek_at(typed_gates, lane * 4 + $n)"},

    // ---- Floats
    {'i', 4, 0, .text = "(($t)inputs[lane].v[$n].$l)"},
    {'i', 1, 0, .text = "(($t)inputs[lane].padded[$n / 2].$m)"},
    {'f', 6, 0, .text = "$i"},
    {'f', 6, 0, .text = "$.F"},
    {'f', 1, 0, .text = "(($t)$k)"},
    {'f', 1, TWO_LANES, .text = "$t($k, $k)"},
    {'f', 1, THREE_LANES, .text = "$t($k, $k, $k)"},
    {'f', 1, FOUR_LANES, .text = "$t($k, $k, $k, $k)"},
    {'M', 2, 0, .text = "(($y3x3)inputs[lane].part)"},
    {'M', 1, 0, .text = "(($y3x3)inputs[lane].whole)"},
    {'M', 1, 0, .text = "transpose(($y3x3)inputs[lane].part)"},
    {'M', 1, 0, .text = "$y3x3($3, $3, $3)"},

    {'F', 20, 0, .text = "$f"},
    {'F', 8, 0, .text = "($F + $F)"},
    {'F', 8, 0, .text = "($F - $F)"},
    {'F', 8, 0, .text = "($F * $F)"},
    {'F', 3, 0, .text = "($F / $F)"},
    {'F', 4, 0, .text = "(-$F)"},
    {'F', 3, 0, .text = "($F + $k)"},
    {'F', 2, 0, .text = "($k - $F)"},
    {'F', 5, 0, .text = "($F * $k)"},
    {'F', 3, 0, .text = "($F / $k)"},
    {'F', 3, 0, .text = "($F * $s)"},
    {'F', 1, 0, .text = "($F / $s)"},
    {'F', 3, 0, .text = "mad($F, $F, $F)"},
    {'F', 2, 0, .text = "lerp($F, $F, $F)"},
    {'F', 1, 0, .text = "min($F, $F)"},
    {'F', 1, 0, .text = "max($F, $F)"},
    {'F', 1, 0, .text = "min(max($F, $k), $k)"},
    {'F', 1, 0, .text = "saturate($F)"},
    {'F', 1, 0, .text = "abs($F)"},
    {'F', 1, 0, .text = "floor($F)"},
    {'F', 1, 0, .text = "frac($F)"},
    {'F', 1, 0, .text = "step($F, $F)"},
    {'F', 1, 0, .text = "sqrt(abs($F))"},
    {'F', 1, 0, .text = "rsqrt(abs($F))"},
    {'F', 1, 0, .text = "sin($F)"},
    {'F', 1, 0, .text = "pow(abs($F), $k)"},
    {'F', 1, 0, .text = "smoothstep(0.25, 3, $F)"},
    {'F', 1, 0, .text = "atan2($F, $F)"},
    {'F', 2, 0, .text = "($C ? $F : $F)"},
    {'F', 1, 0, .text = "select($F < $F, @1, @2)"},
    {'F', 1, 0, .text = "select($F < 0, -@1, @1)"},
    {'F', 1, 0, .text = "(($t)$U)"},
    {'F', 5, 0, .text = "$(F"},
    {'F', 3, 0, .text = "($4.$l)"},
    {'F', 4, HALVES, .text = "(($t)$h)"},
    {'F', 2, SCALAR, .text = "dot($w, $w)"},
    {'F', 1, SCALAR, .text = "length($w)"},
    {'F', 1, SCALAR, .text = "distance($w, $w)"},
    {'F', 1, VECTOR, .text = "normalize($F)"},
    {'F', 1, TWO_LANES, .text = "$t($s, $s)"},
    {'F', 1, THREE_LANES, .text = "$t($2, $s)"},
    {'F', 1, THREE_LANES, .text = "cross($F, $F)"},
    {'F', 3, THREE_LANES, .text = "mul($M, $F)"},
    {'F', 3, THREE_LANES, .text = "mul($F, $M)"},
    {'F', 2, FOUR_LANES, .text = "$t($3, $k)"},
    {'F', 2, FOUR_LANES, .text = "mul(($y4x4)inputs[lane].whole, $F)"},
    // What invites a rewrite, allowed or not
    {'F', 3, 0, .text = "($F * $F + $F)"},
    {'F', 1, 0, .text = "($F - $F * $k)"},
    {'F', 2, 0, .text = "(($F - $s) + $s)"},
    {'F', 1, 0, .text = "(($F + $k) + $k)"},
    {'F', 1, 0, .text = "($F * $k * $k)"},
    {'F', 1, 0, .text = "($F * $s * $s)"},
    {'F', 1, 0, .text = "(($F - $k) * $k)"},
    {'F', 1, 0, .text = "($F * $k + $F * $k + $F * @2)"},
    {'F', 1, 0, .text = "($f * $F + @1 * $F)"},
    {'F', 1, 0, .text = "(-($f - $f))"},
    {'F', 1, 0, .text = "($f - @1)"},
    {'F', 1, 0, .text = "($F * 0)"},
    {'F', 1, 0, .text = "($F + 0)"},
    {'F', 1, 0, .text = "($f + ($F - @1) * $s)"},
    {'F', 1, 0, .text = "($F * (1 - $f) + $F * @2)"},
    {'F', 1, 0, .text = "($F / sqrt(abs($F)))"},
    {'F', 1, 0, .text = "(1 / sqrt(abs($F)))"},
    {'F', 1, 0, .text = "($f - floor(@1))"},
    {'F', 1, 0, .text = "($f - $f * floor(@1 / @2))"},
    {'F', 1, 0, .text = "pow(2, $F)"},
    {'F', 1, 0, .text = "(saturate($f) * saturate(@1) * (3 - 2 * saturate(@1)))"},
    {'F', 1, FOUR_LANES, .text = "($t((uint4)($u * 0x9E3779B9) >> uint4(0, 8, 16, 24) & 255) / 255)"},
    {'F', 1, VECTOR, .text = "($f - 2 * dot($f, @1) * @2)"},
    {'F', 1, VECTOR, .text = "normalize($F * $k)"},
    {'F', 1, VECTOR, .text = "($f / length(@1))"},
    {'F', 1, VECTOR, .text = "($f * rsqrt(dot(@1, @1)))"},
    {'F', 1, VECTOR, .text = "($f * $3.x + $f * @2.y + $f * @2.z)"},
    {'F', 1, FOUR_LANES, .text = "mul($t($3, 0), ($y4x4)inputs[lane].whole)"},
    {'F', 1, SCALAR, .text = "sqrt(dot($w, @1))"},
    {'F', 1, SCALAR, .text = "length($w - $w)"},
    {'F', 1, SCALAR, .text = "dot($w * $k, $w)"},
    {'F', 1, SCALAR, .text = "($3.x * $3.x + @1.y * @2.y + @1.z * @2.z)"},
    {'F', 1, SCALAR, .text = "($3.z * $3.z + @1.x * @2.x + @1.y * @2.y)"},
    {'F', 1, SCALAR, .text = "($4.x + @1.y + (@1.z + @1.w))"},
    {'F', 1, SCALAR, .text = "($2.x * $2.y - @1.y * @2.x)"},
    {'F', 1, TWO_LANES, .text = "$t(dot($w, $w), dot($w, @3))"},
    {'F', 1, TWO_LANES, .text = "$t($2.x * $k - $k, $k - @2.y * $k)"},
    {'F', 1, TWO_LANES, .text = "$t($2.x, @2.y * $k + $k)"},
};
// clang-format on

const uint32_t production_count = COUNT_OF(productions);
