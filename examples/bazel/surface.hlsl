#include "fog.hlsli"

float4 main(float3 colour : COLOR, float depth : DEPTH) : SV_Target {
    colour = round(colour * BANDS) / BANDS;
#ifdef FOG
    colour = addFog(colour, depth);
#endif
    return float4(colour, 1);
}
