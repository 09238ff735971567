float3 addFog(float3 colour, float depth) {
    return lerp(0.625, colour, exp2(-depth));
}
