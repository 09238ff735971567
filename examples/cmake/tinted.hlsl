#include "tint.hlsli"

float4 main(float3 colour : COLOR) : SV_Target {
    return float4(colour * tint, OPACITY);
}
